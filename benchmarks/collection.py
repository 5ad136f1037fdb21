"""Collections of raw documents of any size, made from the public ones.

Past the end of the real text, it starts again with other names: each capitalised word that only
one document has is respelled, so that the vocabulary keeps growing as that of real text does.
"""

import json
import re
from collections import Counter
from itertools import count
from string import ascii_lowercase

from harness import DATA
from splice import FOLDER

from relsift.core import Source

KINDS = ("news", "wiki", "medline")
ARTICLE = 20  # sentences of news in a document
_NAME = re.compile(r"\b[A-Z][a-z]{4,}\b")


def real_texts(kind):
    """Each document's text. Those of news are runs of sentences from the New York Times."""
    if kind == "news":
        lines = [line.strip() for _, line in Source(DATA / "distant/nyt/text.txt.gz").lines()]
        return [" ".join(lines[at : at + ARTICLE]) for at in range(0, len(lines), ARTICLE)]
    files = (DATA / "documents" / kind / f"{split}.jsonl.gz" for split in ("test", "dev", "train"))
    return [json.loads(line)["text"] for file in files for _, line in Source(file).lines()]


def collection(kind, words=None, documents=None):
    """The path of JSON Lines with so many words or documents, and the number of its words."""
    path = FOLDER / f"{kind}-{words or documents}-{'words' if words else 'documents'}.jsonl"
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        with path.with_suffix(".draft").open("w", encoding="utf-8") as stream:
            written = 0
            for number, text in enumerate(_endless(real_texts(kind)), 1):
                print(json.dumps({"id": f"d{number}", "text": text}), file=stream)
                written += len(text.split())
                if written >= words if words else number == documents:
                    break
        path.with_suffix(".draft").replace(path)
    with path.open(encoding="utf-8") as stream:
        return path, sum(len(json.loads(line)["text"].split()) for line in stream)


def _endless(texts):
    documents = Counter(word for text in texts for word in set(_NAME.findall(text)))
    lower = {word for text in texts for word in text.split() if word.islower()}
    rare = {word for word, seen in documents.items() if seen == 1 and word.lower() not in lower}
    yield from texts
    for turn in count():
        letters = ascii_lowercase[turn % 26] + ascii_lowercase[turn // 26 % 26]
        new = {word: word[:2] + letters + word[4:] for word in rare}
        for text in texts:
            yield _NAME.sub(lambda found, new=new: new.get(found[0], found[0]), text)
