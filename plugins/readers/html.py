"""Web pages: the article, without the scripts, menus and banners around it."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from relsift.core import Corpus, Reader, Source, Unreadable
from relsift.core.io.decoding import ENCODING, Utf8Stream
from relsift.plugins.readers import layout
from relsift.plugins.readers.text import paragraphs

LEFT_OUT = "parts of web pages outside the article, such as menus, scripts and hidden text"
MAX_DEPTH = 2048  # libxml2's own
_START = re.compile(
    rb"\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)*+<(!doctype\s+html|html|head|body)\b", re.I | re.S
)
_CHARSET = re.compile(rb"""<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\s*["']?([\w-]+)""", re.I)
_BLOCK = re.compile(
    "address|article|aside|blockquote|body|caption|center|d[dlt]|details|div|fig(caption|ure)"
    "|footer|form|h[1-6r]|header|legend|li|main|nav|[ou]l|p|pre|section|summary|table|t[dhr]"
)
# Not `head`: without a <body> tag, libxml2 leaves the elements of HTML5 in it.
_NO_TEXT = re.compile(
    "annotation|audio|button|canvas|dialog|iframe|ix:header|noscript|object|r[pt]|script|select"
    "|style|svg|template|textarea|title|video"
)
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_ROLES = re.compile("alertdialog|banner|complementary|contentinfo|dialog|menu.*|navigation|search")
_COMMENTS = re.compile(r"\b(comments?|commentlist|disqus|consent|cookies?|gdpr)\b")
_ASIDE = re.compile(r"\b(editsection|headerlink|noprint|skip|sr only|visually ?hidden)\b")
_FURNITURE = re.compile(
    rf"{_ASIDE.pattern}|\b(ads?|advert\w*|banner|breadcrumbs?|footer|hatnote|masthead|menu|modal"
    r"|nav(bar|box|igation)?|newsletter|pager|pagination|popup|promo|recommended|references|reflist"
    r"|related|share|sharing|sidebar|signup|social|sponsored|subscribe|toc|toolbar)\b"
)
_ENDS = re.compile(r"[.!?…。！？।؟]\S{0,8}$")  # perhaps with a footnote's mark
_MAIN = "//main | //*[@role='main']", "//article | //*[@itemprop='articleBody']"


class _Block(NamedTuple):
    text: str
    linked: int  # how many of its characters are in links
    element: Any  # the innermost that holds it


class HtmlReader(Reader):
    priority = -5
    of_documents = True

    def recognises(self, source: Source) -> bool:
        named = source.suffix in (".html", ".htm", ".xhtml")
        return named or (source.suffix != ".md" and bool(_START.match(source.head)))

    def read(self, source: Source) -> Iterator[Corpus]:
        root = _parsed(source)
        blocks, left_out = ([], 0) if root is None else _article(root)
        texts = [text for block in blocks for text in layout.unwrapped(block.text)]
        return paragraphs(source, texts, {LEFT_OUT: left_out})


def _parsed(source: Source) -> Any:
    from lxml import etree

    options: Any = {"remove_comments": True, "remove_pis": True, "huge_tree": True}
    parser = etree.HTMLParser(encoding="utf-8", no_network=True, **options)
    # A browser reads on past these end tags, and libxml2 does not.
    html = re.sub(rb"(?i)</(body|html)\s*>", b"", _as_utf8(source))
    root = etree.fromstring(html, parser)
    if any("depth" in error.message for error in parser.error_log):
        problem = f"its elements are nested over {MAX_DEPTH} deep"
        raise Unreadable(problem, "Save it as plain text.", source.name)
    return root


def _as_utf8(source: Source) -> bytes:
    """A page that is not UTF-8 may say what it is."""
    data = source.whole_binary()
    with suppress(UnicodeDecodeError):
        return data.decode("utf-8-sig").encode()
    if not ENCODING.get() and (declared := _CHARSET.search(data[:8192])):
        name = re.sub("(?i)^(iso-8859-1|latin-?1|us-ascii)$", "cp1252", declared[1].decode())
        with suppress(LookupError, UnicodeError):
            return data.decode(name).encode()
    return source.decode(Utf8Stream(io.BytesIO(data).read).readall()).encode()


def _article(root: Any) -> tuple[list[_Block], int]:
    """The article's blocks, and how many other parts of the page have text.

    An element that looks like furniture is kept only if it is a wrapper around most prose.
    """
    shown, unseen = _blocks(root, set())
    prose = _prose(root, shown)
    mains = _totals(root, Counter(root.xpath(f"{_MAIN[0]} | //*[@itemprop='articleBody'] | //h1")))
    wrappers = {outer for outer in mains if 10 * prose[outer] > prose[root]}
    furniture = {
        element
        for element in root.iter("*")
        if element not in wrappers and _is_furniture(element, prose[element] / (prose[root] or 1))
    }
    prose = _prose(root, blocks := _blocks(root, furniture)[0])
    for query in _MAIN:
        parts = set(root.xpath(query))
        outermost = [part for part in parts if parts.isdisjoint(part.iterancestors())]
        # Several articles may be mere teasers, and so must hold more of the prose than one.
        if (5 if len(outermost) == 1 else 2) * sum(map(prose.__getitem__, outermost)) > prose[root]:
            inside = {element for part in outermost for element in part.iter()}
            blocks = [b for b in blocks if b.element in inside or b.element.tag == "h1"]
    blocks = [block for block in blocks if not _is_menu(block)]
    return blocks, unseen + len(shown) - len(blocks)


def _blocks(root: Any, left_out: set[Any]) -> tuple[list[_Block], int]:
    """The blocks that are shown, and how many elements with text were passed over."""
    from lxml import etree

    blocks, pieces, linked, passed = list[_Block](), list[str](), 0, 0
    holders, inside = [root], Counter[str]()
    for event, element in (walk := etree.iterwalk(root, events=("start", "end"))):
        tag, starts = element.tag, event == "start"
        if _BLOCK.fullmatch(tag):
            if text := "".join(pieces).strip():
                blocks.append(_Block(text, linked, holders[-1]))
            pieces, linked = [], 0
            holders = [*holders, element] if starts else holders[:-1]
        inside[tag if tag != "a" or element.get("href") else ""] += 1 if starts else -1
        if starts and (element in left_out or _is_unseen(element)):
            passed += any(map(str.strip, element.itertext()))
            walk.skip_subtree()
            continue
        text = (element.text if starts else element.tail) or ""
        text = text if inside["pre"] else re.sub(r"\s+", " ", text)
        pieces.append(layout.raised(text) if inside["sup"] else text)
        pieces += "\n" * (starts and tag == "br")
        linked += len(text) * bool(inside["a"])
    return blocks, passed


def _prose(root: Any, blocks: list[_Block]) -> Counter[Any]:
    """For each element, the characters outside links of the sentences in it."""
    sizes = Counter[Any]()
    for text, linked, element in blocks:
        if len(text) > 80 or _ENDS.search(text[-20:]):
            sizes[element] += max(len(text) - linked, 0)
    return _totals(root, sizes)


def _totals(root: Any, counts: Counter[Any]) -> Counter[Any]:
    """Each element's count, with those of all the elements in it."""
    totals = counts.copy()
    for element in reversed(list(root.iterdescendants())):
        if element in totals:
            totals[element.getparent()] += totals[element]
    return totals


def _is_unseen(element: Any) -> bool:
    if element.tag in ("html", "body"):  # A script would show these.
        return False
    hidden = element.get("hidden") not in (None, "until-found")
    return bool(
        hidden or _NO_TEXT.fullmatch(element.tag) or _HIDDEN.search(element.get("style", ""))
    )


def _is_furniture(element: Any, share: float) -> bool:
    """`share` is how much of the page's prose the element holds."""
    names = re.sub(r"\b(tag|category|has|with|no)-\S+", "", element.get("class", ""))
    if not (re.fullmatch(r"h\d|section", element.tag) or "section" in names.split()):
        names += f" {element.get('id', '')}"  # A section's id is made of its heading.
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", names).lower()
    if not _BLOCK.fullmatch(element.tag):
        is_note = element.tag == "sup" and element.find(".//a") is not None
        return is_note or (share < 0.5 and bool(_ASIDE.search(words)))
    marked = element.tag in ("nav", "aside", "footer")
    marked |= bool(_ROLES.fullmatch(element.get("role", "")))
    if element.tag == "header":
        marked = next(element.iterancestors("article", "main", "section"), None) is None
    if marked or _COMMENTS.search(words):
        return share < 0.97
    return share < 0.5 and bool(_FURNITURE.search(words))


def _is_menu(block: _Block) -> bool:
    """Mostly links, and no sentence: "Ada founded Acme." may be little else."""
    sentence = layout.FINISHED.search(block.text[-20:]) and block.linked < len(block.text) - 2
    return 3 * block.linked > 2 * len(block.text) and not sentence
