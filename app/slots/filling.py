"""From a model's findings in sentences to the answers to queries (Roth et al. 2012)."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import starmap
from pathlib import Path

from relsift.core import Corpus
from relsift.core.data.columns import Bools
from relsift.core.model.extractions import Extraction, extractions_of
from relsift.core.model.model import Model
from relsift.plugins.shared.names import name_key
from relsift.slots.aliases import Alias, AliasTable
from relsift.slots.queries import Query

_TAC_SINGLE = {
    "per": "age date_of_birth date_of_death cause_of_death religion city_of_birth city_of_death "
    "country_of_birth country_of_death stateorprovince_of_birth stateorprovince_of_death",
    "org": "founded date_founded dissolved date_dissolved website city_of_headquarters "
    "country_of_headquarters stateorprovince_of_headquarters number_of_employees/members "
    "number_of_employees_members",
}
SINGLE_VALUED = {f"{kind}:{slot}" for kind, slots in _TAC_SINGLE.items() for slot in slots.split()}
# Any other dot belongs to the id, as in AFP_ENG_20070104.0533.LDC2009T13.
_ENDING = re.compile(r"(\.(te?xt|sgml?|xml|md|rst))?(\.gz)?$", re.IGNORECASE)

Expansion = Callable[[str], list[str]]
"""From a name to the other names of its entity."""


@dataclass
class Fill:
    query: Query
    evidence: Extraction  # the best mention
    mentions: int = 0

    @property
    def slot(self) -> str:
        return self.evidence.relation

    @property
    def filler(self) -> str:
        return self.evidence.tail.name or self.evidence.tail.text

    @property
    def document(self) -> str:
        """TAC's name for it: a text file's stem, or else the id of the document or sentence."""
        source, sentence = self.evidence.source, self.evidence.sentence_id
        if not source:
            return sentence
        name = Path(source).name
        return _ENDING.sub("", name) if sentence.startswith(name) else source


class SlotFiller:
    """Reads corpora, and gathers what they say about the queries' entities."""

    def __init__(self, model: Model, queries: Sequence[Query], aliases: Expansion) -> None:
        self.model, self.queries, self._aliases = model, queries, aliases
        self._asking: dict[str, list[Query]] = defaultdict(list)
        self._fills: dict[tuple[Query, str, str], Fill] = {}
        self.spellings: list[str] = []
        """What a document must contain to be worth reading."""
        for query in queries:
            spellings = self._expand(query.name)
            self.spellings += spellings
            for key in set(map(name_key, spellings)):
                self._asking[key].append(query)

    def read(self, corpus: Corpus) -> Corpus:
        """Take in a corpus as a reader gives it, and return it as the model prepared it."""
        prepared = self.model.prepare(corpus)
        asked = prepared.candidates[self._asked(prepared)[prepared.candidates.head]]
        corpus = replace(prepared, candidates=asked).take(prepared.mentions.sentence[asked.head])
        for findings in self.model.predict_in_parts(corpus) if len(corpus) else ():
            for extraction in extractions_of(findings):
                self._add(extraction)
        return prepared

    def fills(self, single: Collection[str] = ()) -> list[Fill]:
        """By query and slot, the best first. A single-valued slot keeps only its best."""
        place = {query: number for number, query in enumerate(self.queries)}

        def rank(fill: Fill) -> tuple[int, str, float, int, str]:
            return place[fill.query], fill.slot, -fill.evidence.score, -fill.mentions, fill.filler

        kept: dict[object, Fill] = {}
        for number, fill in enumerate(sorted(self._fills.values(), key=rank)):
            alone = fill.slot in single or fill.slot in SINGLE_VALUED
            kept.setdefault((fill.query, fill.slot) if alone else number, fill)
        return list(kept.values())

    def _expand(self, name: str) -> list[str]:
        listed = _listed_aliases(self.model)
        names = [name, *self._aliases(name)]
        return list(dict.fromkeys(names + [other for each in names for other in listed(each)]))

    def _asked(self, corpus: Corpus) -> Bools:
        """[mentions]: whether a query may be about it, by its entity's name or its own words."""
        asked = corpus.names.test(lambda name: name_key(name) in self._asking)
        if corpus.mentions.name is not None:
            asked |= corpus.spellings.test(lambda name: name_key(name) in self._asking)
        return asked

    def _add(self, found: Extraction) -> None:
        head, tail = found.head, found.tail
        filler = name_key(
            min(self._aliases(tail.name or tail.text), default=tail.name or tail.text)
        )
        keys = {name_key(head.text), name_key(head.name or head.text)}
        for query in {query for key in keys for query in self._asking.get(key, ())}:
            if query.fits(head.type) and query.asks(found.relation):
                fill = self._fills.setdefault((query, found.relation, filler), Fill(query, found))
                fill.mentions += 1
                if found.score > fill.evidence.score:
                    fill.evidence = found


@lru_cache(maxsize=2)
def _listed_aliases(model: Model) -> AliasTable:
    pairs = list(model.preparer.knowledge().aliases)
    return AliasTable(dict.fromkeys(starmap(Alias, [*((name, name) for _, name in pairs), *pairs])))
