"""XML from anyone: no entity is expanded, and nothing that it points to is opened."""

from collections.abc import Iterator
from typing import IO, Any

from relsift.core import Source, Unreadable

MAX_DEPTH = 256  # libxml2's own


def elements(file: IO[bytes], source: Source, *tags: str) -> Iterator[Any]:
    """Each element with one of these tags, once it is whole. A tag may be `{*}name`."""
    from lxml import etree

    safe: Any = {"resolve_entities": False, "load_dtd": False, "no_network": True}
    try:
        for _, element in etree.iterparse(file, tag=tags, remove_comments=True, **safe):
            yield element
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg:
            problem = f"its XML is nested over {MAX_DEPTH} deep"
            raise Unreadable(problem, "Save it as plain text.", source.name) from None
        raise Unreadable(f"damaged XML ({error.msg})", "Save it again.", source.name) from None
