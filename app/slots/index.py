"""A full-text index in one SQLite file. It holds the input as read, so any model can use it."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import groupby, takewhile
from pathlib import Path

import msgspec
import numpy as np
import regex

from relsift.core import Corpus, Sentence, UserError, corpus_of, sentences_of
from relsift.core.data.text import fold
from relsift.core.io.outputs import clear_drafts, staged
from relsift.plugins.shared.inputs import INDEX_ID
from relsift.plugins.shared.normal_form import normal_form
from relsift.slots.aliases import Alias

APPLICATION_ID = int.from_bytes(INDEX_ID)
FORMAT = 1
BATCH = 8192  # passages that are read at a time, and the rest of the last one's document
JOURNALS = ("-wal", "-shm", "-journal")  # the endings of the files that SQLite keeps beside it

_SCHEMA = f"""
    PRAGMA application_id = {APPLICATION_ID};
    PRAGMA user_version = {FORMAT};
    CREATE TABLE files (path TEXT PRIMARY KEY, digest TEXT, first INTEGER, last INTEGER);
    CREATE TABLE passages (id INTEGER PRIMARY KEY AUTOINCREMENT, record BLOB);
    CREATE VIRTUAL TABLE terms USING fts5(text, content='', columnsize=0, tokenize='ascii');
    CREATE TABLE aliases (key TEXT PRIMARY KEY, spelling TEXT, entity TEXT) WITHOUT ROWID;
    CREATE INDEX aliases_by_entity ON aliases (entity)
"""
_ANY_TEXT = "0text0"  # A term of all unmarked text, where a name with no word in it may stand.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
WORD = regex.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+")
"""What passages are retrieved by. In scripts without spaces, each character."""
_WORD_OR_SIGN = regex.compile(rf"{WORD.pattern}|[^\s.]")
_BETWEEN_INITIALS = regex.compile(r"(?<=\b\p{L})[. ]+(?=\p{L}\b)")
_ACRONYM = regex.compile(r"\b\p{Lu}{2,5}\b")
_DECODER = msgspec.json.Decoder(Sentence)
_UNSTORED = ("relations", "candidates", "lemmas", "conllu")


class Index:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self.has_removed = False

    def __len__(self) -> int:
        return int(self._connection.execute("SELECT count(*) FROM passages").fetchone()[0])

    def files(self) -> dict[str, str]:
        """The digest that each file had when it was added, by its path."""
        return dict(self._connection.execute("SELECT path, digest FROM files"))

    def remove(self, path: str) -> int:
        """Take out a file's passages, and say how many they were."""
        execute, passages = self._connection.execute, 0
        for span in execute("SELECT first, last FROM files WHERE path = ?", [path]).fetchall():
            passages += execute("DELETE FROM passages WHERE id BETWEEN ? AND ?", span).rowcount
        execute("DELETE FROM files WHERE path = ?", [path])
        self.has_removed |= passages > 0
        return passages

    def drop_unused_terms(self) -> None:
        """With their positions, the terms of a removed passage would spell out its text."""
        execute = self._connection.execute
        # FTS5 must be told each term that is to go, and only it knows them for certain.
        execute("CREATE VIRTUAL TABLE temp.uses USING fts5vocab(main, terms, instance)")
        unused = execute(
            "SELECT doc, group_concat(term, ' ') FROM uses "
            "WHERE doc NOT IN (SELECT id + 0 FROM passages) GROUP BY doc"
        )
        delete = "INSERT INTO terms (terms, rowid, text) VALUES ('delete', ?, ?)"
        self._connection.executemany(delete, unused.fetchall())
        execute("INSERT INTO terms (terms) VALUES ('optimize')")  # Until now they are only marked.

    def add(self, path: str, digest: str, corpora: Iterable[Corpus]) -> int:
        """Put a file's passages in the place of any that it had, and say how many they are."""
        execute, many = self._connection.execute, self._connection.executemany
        (last,) = execute("SELECT coalesce(max(seq), 0) FROM sqlite_sequence").fetchone()
        first = last + 1
        self.remove(path)
        for corpus in corpora:
            # A document is numbered by its first passage, which no other document of the index has.
            starts = corpus.document_offsets
            document = np.repeat(starts[:-1] + last + 1, np.diff(starts))
            corpus = replace(corpus, sentences=replace(corpus.sentences, document=document))
            rows = list(enumerate(sentences_of(corpus), last + 1))
            many("INSERT INTO passages VALUES (?, ?)", ((n, _record(s)) for n, s in rows))
            many("INSERT INTO terms (rowid, text) VALUES (?, ?)", ((n, _terms(s)) for n, s in rows))
            last += len(rows)
        execute("REPLACE INTO files VALUES (?, ?, ?, ?)", [path, digest, first, last])
        return int(last - first + 1)

    def add_aliases(self, aliases: Iterable[Alias]) -> None:
        """Store aliases, in place of any that are spelled alike."""
        rows = ((_phrase(alias.spelling), *alias) for alias in aliases)
        self._connection.executemany("REPLACE INTO aliases VALUES (?, ?, ?)", rows)
        vars(self).pop("_has_aliases", None)

    def aliases(self, name: str) -> list[str]:
        """Every name of the entity that has this one."""
        if not self._has_aliases:
            return []
        sql = (
            "SELECT spelling FROM aliases WHERE entity = (SELECT entity FROM aliases WHERE key = ?)"
        )
        return [spelling for (spelling,) in self._connection.execute(sql, [_phrase(name)])]

    @cached_property
    def _has_aliases(self) -> bool:
        return self._connection.execute("SELECT 1 FROM aliases").fetchone() is not None

    def search(self, names: Sequence[str]) -> Iterator[Corpus]:
        """What holds any of the names, in the order in which it was added."""
        documents = self._documents(self._passages_with(names))
        for _, alike in groupby(documents, lambda document: _layers(document[0])):
            batch: list[Sentence] = []
            for document in alike:
                batch += document
                if len(batch) >= BATCH:
                    yield corpus_of(batch)
                    batch = []
            if batch:
                yield corpus_of(batch)

    def _passages_with(self, names: Sequence[str]) -> list[int]:
        execute, ids = self._connection.execute, set[int]()
        names = [spelling for name in names for spelling in _with_and_without_stops(name)]
        phrases = {" ".join(WORD.findall(fold(name))).strip(" _") or _ANY_TEXT for name in names}
        for phrase in phrases | set(map(_mention_term, names)):
            # A phrase holds only word characters, so nothing in a name is an operator.
            found = execute("SELECT rowid FROM terms WHERE terms MATCH ?", [f'"{phrase}"'])
            ids.update(id for (id,) in found)
        return sorted(ids)

    def _documents(self, ids: list[int]) -> Iterator[list[Sentence]]:
        """Unmarked text comes with its whole document, where a pronoun may stand for the name."""
        sql = "SELECT * FROM passages WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id"
        unread = 0
        for id, record in self._connection.execute(sql, [str(ids)]):
            if id < unread:
                continue
            passage = _DECODER.decode(record)
            if passage.mentions is None and isinstance(first := passage.document, int):
                document = self._document(first)
                unread = first + len(document)
                yield document
            else:
                yield [passage]

    def _document(self, first: int) -> list[Sentence]:
        sql = "SELECT record FROM passages WHERE id >= ? ORDER BY id"
        with closing(self._connection.execute(sql, [first])) as records:
            passages = (_DECODER.decode(record) for (record,) in records)
            return list(takewhile(lambda passage: passage.document == first, passages))


@contextmanager
def reading(path: Path) -> Iterator[Index]:
    """An index as it is at this moment."""
    if not path.is_file():
        raise UserError("no such index", "Build it with `relsift index`.", path)
    with _connected(path) as connection:
        connection.execute("BEGIN")  # One snapshot, though documents are being added.
        if not _is_index(connection, path):
            raise UserError("the index was never finished", "Run `relsift index` again.", path)
        yield Index(connection)


@contextmanager
def writing(path: Path) -> Iterator[Index]:
    """All changes are one transaction: after an error or a kill, the index is as it was."""
    if path.exists():
        clear_drafts(path.parent)
        with _transaction(path) as index:
            yield index
        return
    with staged(path) as draft:
        with _transaction(draft) as index:
            yield index
        if path.exists():
            raise UserError("another command has made this index", "Run this one again.", path)
        for end in JOURNALS:  # Those of a deleted index would be taken for this one's.
            Path(f"{path}{end}").unlink(missing_ok=True)


@contextmanager
def _transaction(path: Path) -> Iterator[Index]:
    with _connected(path) as connection:
        _is_index(connection, path)
        connection.execute("PRAGMA journal_mode = WAL")  # Queries go on meanwhile.
        connection.execute("PRAGMA cache_size = -65536")
        connection.execute("PRAGMA secure_delete = ON")
        connection.execute("BEGIN IMMEDIATE")
        if not _is_index(connection, path):
            for statement in _SCHEMA.split(";"):
                connection.execute(statement)
        yield (index := Index(connection))
        if index.has_removed:
            index.drop_unused_terms()
        connection.execute("COMMIT")
        if index.has_removed:
            connection.execute("VACUUM")  # Pages may hold copies of rows that once lay there.
        with suppress(sqlite3.OperationalError):  # A query is under way; WAL works as well.
            connection.execute("PRAGMA journal_mode = DELETE")  # It can be read-only, too.


@contextmanager
def _connected(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path, isolation_level=None)) as connection:
            yield connection
    except (sqlite3.Error, msgspec.DecodeError) as error:
        remedy = "Name a file that `relsift index` made, or a new one."
        if "locked" in str(error) or "full" in str(error):
            remedy = "Try again once that is over; the index is whole."
        raise UserError(f"the index cannot be used: {error}", remedy, path) from None


def _is_index(connection: sqlite3.Connection, path: Path) -> bool:
    """False for an empty database, and an error for any other."""
    if not connection.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
        return False
    if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise UserError("this database is not an index of relsift's", "Name another file.", path)
    if (version := connection.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
        problem = f"the index has format {version}, and this relsift reads up to {FORMAT}"
        raise UserError(problem, "Upgrade relsift.", path)
    return True


def _record(sentence: Sentence) -> bytes:
    record = {key: x for key, x in vars(sentence).items() if x is not None and key not in _UNSTORED}
    mentions = len(sentence.mentions or ())
    if len(sentence.candidates or ()) < mentions * (mentions - 1):
        record["candidates"] = sentence.candidates
    return msgspec.json.encode(record)


def _terms(sentence: Sentence) -> str:
    """Where the input marks the mentions, no model adds any, so only those are worth finding."""
    if sentence.mentions is None:
        written = sentence.text or ""
        spellings = dict.fromkeys([written, normal_form(written, english=False).text])
        text = " ".join([_ANY_TEXT, *spellings, *sentence.forms])
        # SQLite splits and folds ASCII as `WORD` and `fold` do.
        return text if text.isascii() else " ".join(WORD.findall(fold(text)))
    names = []
    for head in {head for head, _ in sentence.candidates or ()}:
        start, end, _, name = sentence.mentions[head]
        names += [" ".join(sentence.forms[start:end]), name]
        if sentence.text and sentence.spans:
            names.append(sentence.text[sentence.spans[start][0] : sentence.spans[end - 1][1]])
    return " ".join(map(_mention_term, filter(None, names)))


def _with_and_without_stops(name: str) -> set[str]:
    """`IBM` and `I.B.M.` are one name, but their terms differ."""
    spread = _ACRONYM.sub(lambda letters: ".".join(letters[0]), name)
    return {name, spread, _BETWEEN_INITIALS.sub("", name)}


@lru_cache(maxsize=1 << 16)
def _mention_term(name: str) -> str:
    return hashlib.blake2b(_phrase(name).encode(), digest_size=8).hexdigest()


def _phrase(name: str) -> str:
    """The words by which a mention or an alias is looked up. Stored indexes depend on them."""
    return " ".join(_WORD_OR_SIGN.findall(fold(name)))


def _layers(sentence: Sentence) -> tuple[bool, ...]:
    annotation = sentence.mentions is None, sentence.tags is None, sentence.heads is None
    return not sentence.forms, sentence.text is None, sentence.start_char is None, *annotation
