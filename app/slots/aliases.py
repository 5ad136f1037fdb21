"""Other names of an entity: from a table, or from the link anchors of a MediaWiki dump."""

import bz2
import gzip
import html
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

from relsift.core import Source, UserError
from relsift.plugins.shared.names import name_key
from relsift.plugins.shared.tables import read_names
from relsift.slots.files import is_xml, reopenable

DOMINANCE = 0.9
"""An alias is ambiguous unless this share of its uses mean one entity."""

# A title has at most 255 bytes, and a longer anchor is no name.
_LINK = re.compile(r"\[\[([^\[\]|#:\n]{1,255})(?:\|([^\[\]|{}<>\n]{1,255}))?\]\]")
_QUALIFIER = re.compile(r" \([^()]*\)$")
_OPENERS: dict[str, Any] = {".bz2": bz2.open, ".gz": gzip.open}


class Alias(NamedTuple):
    spelling: str
    entity: str


def read_aliases(path: Path) -> tuple[list[Alias], int]:
    """Each entity's unambiguous names, its own among them, and how many others were dropped."""
    source = Source(path)
    is_dump = is_xml(source) or path.suffix == ".bz2"
    path = reopenable(source)
    uses = _anchors(path) if is_dump else Counter(_listed(path))
    meanings: dict[str, Counter[str]] = defaultdict(Counter)
    spelling: dict[str, str] = {}
    for alias, count in uses.items():
        key = name_key(alias.spelling)
        meanings[key][alias.entity] += count
        spelling.setdefault(key, alias.spelling)
    best = {key: entities.most_common(1)[0] for key, entities in meanings.items()}
    aliases = [
        Alias(spelling[key], entity)
        for key, (entity, count) in best.items()
        # An entity keeps its own name, whatever else is called so.
        if count >= DOMINANCE * meanings[key].total() or name_key(entity) == key
    ]
    return aliases, len(best) - len(aliases)


class AliasTable:
    def __init__(self, aliases: Iterable[Alias] = ()) -> None:
        self._entity: dict[str, str] = {}
        self._spellings: dict[str, list[str]] = defaultdict(list)
        for alias in aliases:
            self._entity[name_key(alias.spelling)] = alias.entity
            self._spellings[alias.entity].append(alias.spelling)

    def __call__(self, name: str) -> list[str]:
        """Every name of the entity that has this one."""
        entity = self._entity.get(name_key(name))
        return [] if entity is None else self._spellings[entity]


def _listed(path: Path) -> Iterator[Alias]:
    names = read_names(path)
    if all(name.spelling == name.entity for name in names):
        remedy = "Give a header such as name<TAB>alias, and a row for each alias."
        raise UserError("the table holds no aliases", remedy, path)
    return (Alias(name.spelling, name.entity) for name in dict.fromkeys(names))


def _anchors(path: Path) -> Counter[Alias]:
    links, redirects = Counter[tuple[str, str]](), {}
    for title, redirect, text in _articles(path):
        if redirect:
            redirects[_title(title)] = _title(redirect)
        else:
            links.update(_LINK.findall(text))
    uses = Counter[Alias]()
    for (target, anchor), count in links.items():
        title = _title(html.unescape(target))
        entity = redirects.get(title, title)
        shown = " ".join(html.unescape(anchor or target).replace("''", "").split())
        if entity and shown and not shown.islower():  # "his wife" is not a name.
            uses[Alias(shown, entity)] += count
            uses[Alias(_QUALIFIER.sub("", entity), entity)] += count
    uses.update(Alias(title, entity) for title, entity in redirects.items())
    if not uses:
        raise UserError("no article in it has a link", "Give a pages-articles dump.", path)
    return uses


def _articles(path: Path) -> Iterator[tuple[str, str, str]]:
    """The title, any redirect, and the text of each page of the main namespace."""
    try:
        with _OPENERS.get(path.suffix, open)(path, "rb") as stream:
            events = ElementTree.iterparse(stream, ("start", "end"))
            _, root = next(events)
            for event, page in events:
                if event == "end" and page.tag.endswith("page"):
                    if page.findtext("{*}ns", "0") == "0":
                        redirect = page.find("{*}redirect")
                        target = "" if redirect is None else redirect.get("title", "")
                        yield page.findtext("{*}title", ""), target, page.findtext(".//{*}text", "")
                    root.clear()
    except (ElementTree.ParseError, EOFError, OSError, zlib.error) as error:
        raise UserError(f"not a whole MediaWiki dump: {error}", "Get it again.", path) from None
    except (LookupError, ValueError) as error:  # from the XML declaration
        raise UserError(f"the dump cannot be read: {error}", "Save it as UTF-8.", path) from None


def _title(link: str) -> str:
    title = " ".join(link.replace("_", " ").split())
    return title[:1].upper() + title[1:]
