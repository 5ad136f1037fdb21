"""Facts as a graph: for NetworkX, and as RDF."""

import re
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import quote

from relsift.core.data.entity_types import broad_type
from relsift.core.io.outputs import output_stream
from relsift.core.io.sources import AnyPath
from relsift.core.model.extractions import Argument
from relsift.fact_table import Fact, cells_of, name_of

BASE = "urn:relsift:"
_DATES = {r"\d{4}-\d\d-\d\d": "date", r"\d{4}-\d\d": "gYearMonth", r"\d{4}": "gYear"}
_NUMBERS = {r"-?\d+": "integer", r"-?\d+\.\d+": "decimal"}


def to_networkx(facts: Sequence[Fact]) -> Any:
    """Nodes are names, with a `type`. An edge has the evidence, and its relation as its key."""
    import networkx as nx

    graph, entities = nx.MultiDiGraph(), _entities(facts)
    graph.add_nodes_from((name_of(each), {"type": each.type}) for each in entities.values())
    for fact in facts:
        best = fact.best
        key = best.relation if best.status == "stated" else f"{best.relation} ({best.status})"
        ends = name_of(entities[fact.head]), name_of(entities[fact.tail])
        graph.add_edge(*ends, key, relation=best.relation, **dict(_evidence(fact)))
    return graph


def write_turtle(facts: Sequence[Fact], path: AnyPath) -> None:
    """A triple for each stated fact, and for each fact an `rdf:Statement` with its evidence."""
    from rdflib import RDF, RDFS, XSD, BNode, Graph, Literal, URIRef

    graph, entities = Graph(), _entities(facts)
    for space in ("entity", "relation", "type", "evidence"):
        graph.bind(space, f"{BASE}{space}:")

    def named(space: str, name: str) -> URIRef:
        # Underscores stand for spaces, so a name's own are escaped where two could be confused.
        local = quote(name, safe=" ").replace("_", "%5F" if space == "entity" else "_")
        return URIRef(f"{BASE}{space}:{local.replace(' ', '_')}")

    def node(argument: Argument) -> URIRef | Literal:
        name = " ".join(name_of(argument).split())
        forms = {"date": _DATES, "number": _NUMBERS}.get(broad_type(argument.type), {})
        for form, kind in forms.items():
            if re.fullmatch(form, name, re.ASCII):
                return Literal(name, datatype=XSD[kind], normalize=False)
        return resource(argument)

    def resource(argument: Argument) -> URIRef:
        entity = named("entity", name := " ".join(name_of(argument).split()))
        graph.add((entity, RDFS.label, Literal(name)))
        graph.add((entity, RDF.type, named("type", argument.type)))
        return entity

    for number, fact in enumerate(facts):
        relation, statement = named("relation", fact.best.relation), BNode(f"f{number:09}")
        triple = resource(entities[fact.head]), relation, node(entities[fact.tail])
        graph.add((relation, RDFS.label, Literal(fact.best.relation)))
        if fact.best.status == "stated":
            graph.add(triple)
        graph.add((statement, RDF.type, RDF.Statement))
        for role, part in zip((RDF.subject, RDF.predicate, RDF.object), triple, strict=True):
            graph.add((statement, role, part))
        for name, value in [*_evidence(fact), ("known", fact.known)]:
            graph.add((statement, named("evidence", name), Literal(value)))
    with output_stream(path) as stream:
        graph.serialize(stream, format="turtle", encoding="utf-8")


def _entities(facts: Sequence[Fact]) -> dict[str, Argument]:
    """Each entity as its best fact names it."""
    entities = dict[str, Argument]()
    for fact in facts:
        entities.setdefault(fact.head, fact.best.head)
        entities.setdefault(fact.tail, fact.best.tail)
    return entities


def _evidence(fact: Fact) -> Iterator[tuple[str, object]]:
    for name, value in cells_of(fact).items():
        if value is not None and name not in ("head", "relation", "tail", "known"):
            yield name, value
