"""What is asked: an entity's name, and perhaps its type."""

from dataclasses import dataclass
from xml.etree import ElementTree

from relsift.core import Source, UserError
from relsift.core.data.entity_types import broad_type
from relsift.core.data.tables import UNTYPED
from relsift.core.data.text import fold
from relsift.core.io.sources import AnyPath
from relsift.plugins.shared.tables import read_names
from relsift.slots.files import is_xml, reopenable


@dataclass(frozen=True)
class Query:
    id: str
    name: str
    type: str = UNTYPED
    ignored: frozenset[str] = frozenset()  # slots that are not asked for

    def fits(self, entity_type: str) -> bool:
        """Whether an entity of this type may be the one asked about."""
        kinds = {broad_type(self.type), broad_type(entity_type)}
        return len(kinds) == 1 or fold(UNTYPED) in kinds

    def asks(self, slot: str) -> bool:
        """TAC's slots say which type they belong to: `per:spouse`."""
        owner = slot.partition(":")[0]
        return slot not in self.ignored and (owner not in ("per", "org") or self.fits(owner))


def read_queries(path: AnyPath) -> list[Query]:
    """TAC KBP's XML, or a list or table of names, perhaps with types."""
    source = Source(path)
    if is_xml(source):
        queries = _read_xml(source)
    else:
        listed = (name for name in read_names(reopenable(source)) if name.spelling == name.entity)
        queries = list({n.entity: Query(n.entity, n.entity, n.type) for n in listed}.values())
    if not queries:
        raise UserError("the file holds no queries", "Give a name on each line.", path)
    return queries


def _read_xml(source: Source) -> list[Query]:
    try:
        root = ElementTree.fromstring(source.text().lstrip())
    except ElementTree.ParseError as error:
        remedy = "In XML, write & as &amp; and close every tag."
        raise UserError(f"bad XML: {error}", remedy, source.name, error.position[0]) from None
    queries: dict[str, Query] = {}
    for number, node in enumerate(root.iter("query"), 1):
        id, name = node.get("id", ""), " ".join(node.findtext("name", "").split())
        if not (id and name) or id in queries:
            remedy = 'Write <query id="Q1"><name>…</name><enttype>PER</enttype></query>.'
            raise UserError(f"query {number} needs a name and its own id", remedy, source.name)
        kind = node.findtext("enttype", "").strip() or UNTYPED
        queries[id] = Query(id, name, kind, frozenset(node.findtext("ignore", "").split()))
    return list(queries.values())
