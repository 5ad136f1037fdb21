import random
import re
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

from relsift.core import BadPattern, Mention, Sentence, Symbols, corpus_of, sentences_of
from relsift.plugins.patterns.explain import _fits, explain
from relsift.plugins.patterns.matcher import TrieMatcher
from relsift.plugins.patterns.symbols import SymbolTable
from relsift.plugins.patterns.syntax import SHAPES, formula_safe, literal, parse

WORDS = ["a", "b", "ab", "ba", "Ab", "7"]
# Elements, with their regular expressions for text such as "a «1PER:ab ba » 7 «2ORG:b » ".
TOKEN = r"\w+ "
CLASSES = {"{like:a}": ["a", "ab"], "{like:ab}": ["ab", "ba"]}
ELEMENTS = {
    "a": "a ",
    "b": "b ",
    "AB": "[aA]b ",
    "a~": r"[aA]\w* ",
    "~a": r"\w*a ",
    "~b~": r"\w*b\w* ",
    "b|{number}": "(b|7) ",
    "{capitalised}": "Ab ",
    "{like:a}": "(a|[aA]b) ",
    "7|{like:ab}": "(7|[aA]b|ba) ",
    "*": f"({TOKEN}){{1,4}}",
    "**": f"({TOKEN})*",
    "*{2}": f"({TOKEN}){{2}}",
    "*{0,1}": f"({TOKEN})?",
    "*{3,}": f"({TOKEN}){{3,}}",
}


def random_sentence(rng, mentions=3):
    forms = rng.choices(WORDS, k=rng.randint(2, 12))
    starts = [rng.randrange(len(forms)) for _ in range(mentions)]
    spans = [(start, min(start + rng.randint(1, 3), len(forms))) for start in starts]
    return Sentence(forms, [Mention(*span, rng.choice(["PER", "ORG"])) for span in spans])


def random_pattern(rng, elements):
    """A pattern, and its regular expression for a sentence spelled by `spell`."""

    def run(choices, most):
        pieces = rng.choices(choices, k=rng.randint(0, most))
        return pieces, "".join(ELEMENTS.get(piece, "") for piece in pieces)

    def anchored(pieces, expression, chance):
        start, end = rng.random() < chance, rng.random() < chance
        free = r"[^«»]*(?<![^ :])"
        expression = ("" if start else free) + expression + ("" if end else "[^«»]*")
        return " ".join(["{start}"] * start + pieces + ["{end}"] * end), expression

    def argument(number):
        kind = rng.choice(["", "", "", "PER"])
        words, inside = run(list(ELEMENTS), 2) if rng.random() < 0.3 else ([], "")
        text, inside = anchored(words, inside, 0.3 * bool(words))
        piece = f"${number}" + f":{kind}" * bool(kind) + f"[{text}]" * bool(words)
        return [piece], f"«{number}{kind or '...'}:{inside}» "

    first, second = rng.sample([1, 2], 2)
    parts = run(elements, 1), argument(first), run(elements, 3), argument(second), run(elements, 1)
    pieces = [piece for part, _ in parts for piece in part]
    return anchored(pieces, "".join(expression for _, expression in parts), 0.1)


def spell(sentence, head, tail):
    pieces = [form + " " for form in sentence.forms]
    for number, mention in ((1, sentence.mentions[head]), (2, sentence.mentions[tail])):
        pieces[mention.start] = f"«{number}{mention.type}:{pieces[mention.start]}"
        pieces[mention.end - 1] += "» "
    return "".join(pieces)


def candidates_of(corpus):
    return [(each, *pair) for each in sentences_of(corpus) for pair in each.candidates]


def matches(pattern, text, mentions=((0, 1), (-1, None))):
    """Whether the pattern matches the first two mentions, by default the outermost tokens."""
    forms = text.split(" ") if isinstance(text, str) else text
    spans = [(range(len(forms))[start:end], kind) for start, end, *kind in mentions]
    marked = [Mention(span.start, span.stop, *kind) for span, kind in spans]
    sentence = Sentence(forms, marked, candidates=[(0, 1)])
    found = bool(TrieMatcher([pattern])(corpus_of([sentence])).nnz)
    assert found == isinstance(explain(pattern, sentence, 0, 1), list)
    return found


def test_agrees_with_regular_expressions_on_random_patterns():
    rng = random.Random(0)
    corpus = corpus_of(random_sentence(rng) for _ in range(150))
    patterns = [random_pattern(rng, [*ELEMENTS, "*", "**", "**"]) for _ in range(500)]
    expressions = [re.compile(expression) for _, expression in patterns]
    expected = [
        [bool(expression.fullmatch(spelled)) for expression in expressions]
        for spelled in (spell(*candidate) for candidate in candidates_of(corpus))
    ]
    found = TrieMatcher([pattern for pattern, _ in patterns], CLASSES)(corpus)
    assert found.toarray().tolist() == expected
    assert found.nnz == sum(map(sum, expected)) > 2000


def test_agrees_with_explain_on_entities_among_nested_mentions():
    rng = random.Random(1)
    corpus = corpus_of(random_sentence(rng, mentions=5) for _ in range(30))
    elements = ["a~", "*", "**", "**", "<*>", "<PER>", "<org>"]
    patterns = [random_pattern(rng, elements)[0] for _ in range(150)]
    expected = [
        [isinstance(explain(pattern, *candidate, CLASSES), list) for pattern in patterns]
        for candidate in candidates_of(corpus)
    ]
    found = TrieMatcher(patterns, CLASSES)(corpus)
    assert found.toarray().tolist() == expected
    assert found.nnz == sum(map(sum, expected))
    assert found[:, ["<" in pattern for pattern in patterns]].nnz > 100


@pytest.mark.parametrize(("tokens", "expected"), [(0, False), (1, True), (4, True), (5, False)])
def test_a_star_is_one_to_four_tokens(tokens, expected):
    assert matches("$1 * $2", ["A", *["x"] * tokens, "B"]) == expected


def test_an_entity_is_a_whole_mention():
    mentions = (0, 1), (5, 6), (2, 4, "PER")
    assert matches("$1 , <PER> , $2", "A , Ada Byron , B", mentions)
    assert not matches("$1 , <LOC> , $2", "A , Ada Byron , B", mentions)
    assert not matches("$1 , <PER> byron , $2", "A , Ada Byron , B", mentions)


def test_either_order():
    for text, head, tail in (("in Rome lives Ada", 3, 1), ("Ada lives in Rome", 0, 3)):
        assert matches("$1 && in $2[rome]", text, [(head, head + 1), (tail, tail + 1)])
        assert not matches("$2 && in $1", text, [(head, head + 1), (tail, tail + 1)])


def test_case_accents_and_spaces_do_not_matter():
    decomposed = unicodedata.normalize("NFD", "NÉ")
    assert matches(f"  $1   {decomposed}\u00a0à  $2 ", "A né À B")
    assert matches("$1 né STRASSE $2", f"A {decomposed} Straße B")


ODD = ["*", "**", "$1", "$2:X", "$100", "a b", "", " ", "\u2028", "\t", "\n", "\\", "\\s", "~"]
ODD += ["a~", "a|b", "<-", "->", "&&", "<PER>", "{end}", "{year}", "[", "]", "=1+1", '"', "'s"]


def test_any_token_has_a_literal_that_matches_it_alone():
    tokens = [*ODD, "a", "s", "e", "1999"]
    corpus = corpus_of(
        Sentence([token, token, "B"], [Mention(1, 2), Mention(2, 3)], candidates=[(0, 1)])
        for token in tokens
    )
    patterns = [formula_safe(f"{literal(token)} $1[{literal(token)}] $2") for token in tokens]
    rows, columns = TrieMatcher(patterns)(corpus).nonzero()
    assert rows.tolist() == columns.tolist() == list(range(len(tokens)))
    assert all(pattern.isprintable() and pattern[0] not in "=+-@'\"" for pattern in patterns)


@pytest.mark.parametrize("token", ["$", "<", ">", "&", "|", "~", "[", "]", "{", "?", "<>", "US$"])
def test_lone_signs_are_literals(token):
    assert matches(f"$1 {token} $2", ["A", token, "B"])
    assert not matches(f"$1 {token} $2", "A x B")


@pytest.mark.parametrize("gap", ["*", "**"])
def test_fifty_gaps_do_not_blow_up(gap):
    corpus = corpus_of([Sentence(["a"] * 200, [Mention(0, 1), Mention(199, 200)])])
    patterns = [f"$1 {f'{gap} a ' * 50}{last} $2" for last in ("a", "b")]
    assert TrieMatcher(patterns)(corpus).toarray().tolist() == [[True, False], [False, False]]


def test_buffers_grow_for_a_candidate_with_very_many_states():
    corpus = corpus_of([Sentence(["a"] * 500, [Mention(0, 1), Mention(499, 500)])] * 3)
    patterns = [f"$1 *{{{least},}} a a $2" for least in range(400)]
    assert TrieMatcher(patterns)(corpus).sum(axis=1).tolist() == [400, 0] * 3


def test_threads_and_batches_give_the_same_matches():
    rng = random.Random(2)
    corpus = corpus_of([random_sentence(rng) for _ in range(100)] * 40)
    matcher = TrieMatcher([random_pattern(rng, list(ELEMENTS))[0] for _ in range(200)], CLASSES)
    with ThreadPoolExecutor(4) as pool:
        parts = pool.map(matcher, [corpus.take(slice(n, n + 1000)) for n in range(0, 4000, 1000)])
    assert [n for part in parts for n in part.indices] == matcher(corpus).indices.tolist()


def test_nothing_to_match():
    corpus = corpus_of([Sentence(["A", "B"], [Mention(0, 1), Mention(1, 2)])])
    assert TrieMatcher([])(corpus).shape == (2, 0)
    assert TrieMatcher(["$1 $2"])(corpus_of([])).shape == (0, 1)
    assert TrieMatcher(["$1 $2", "$1  $2"])(corpus).sum() == 2


@pytest.mark.parametrize(
    ("pattern", "said"),
    [
        ("", "once each"),
        ("$1 founded", "once each"),
        ("$1 $1 $2", "once each"),
        ("$1 $3 $2", "$3"),
        ("$1, $2", "spaces"),
        ("$ARG1 of $ARG2", "$1 and $2"),
        ("$1 <- founded -> $2", "graph"),
        ("$1 *** $2", "gaps"),
        ("$1 *{4,2} $2", "smaller"),
        ("$1 {nuber} $2", "{number}"),
        ("$1[a $2", "spaces"),
        ("$1[] $2", "empty"),
        ("$1[<PER>] $2", "entity"),
        ("$1 in| $2", "alternative"),
        ("$1 in|* $2", "gaps"),
        ("$1 {start} $2", "first"),
        ("$1 $2 && a", "each side"),
        ("$1 $2 a\\", "backslash"),
    ],
)
def test_a_bad_pattern_is_named_with_a_remedy(pattern, said):
    with pytest.raises(BadPattern) as caught:
        TrieMatcher(["$1 $2", pattern])
    assert caught.value.index == 1
    assert said in caught.value.problem + caught.value.remedy


def test_agrees_with_explain_where_a_sentence_has_over_64_candidates():
    rng = random.Random(3)

    def crowded(count):  # Each pair of the first sentence has types of its own.
        forms = rng.choices(WORDS, k=count + 4)
        kinds = ["PER", "ORG", *map(str, range(count - 2))] if count == 9 else ["PER", "ORG"] * 9
        starts = rng.sample(range(len(forms)), count)
        return Sentence(forms, [Mention(x, x + 1, kinds[n]) for n, x in enumerate(starts)])

    corpus = corpus_of(map(crowded, (9, 2, 13, 3)))
    elements = ["a~", "b", "*", "**", "**", "<*>", "<PER>"]
    patterns = [*(random_pattern(rng, elements)[0] for _ in range(40)), "$1:3 && $2:ORG"]
    expected = [
        [isinstance(explain(pattern, *candidate, CLASSES), list) for pattern in patterns]
        for candidate in candidates_of(corpus)
    ]
    found = TrieMatcher(patterns, CLASSES)(corpus)
    assert found.toarray().tolist() == expected
    assert found.nnz == sum(map(sum, expected)) > 200


def test_the_longest_and_most_crowded_sentence():
    mentions = [Mention(5 * n, 5 * n + 5, f"T{n}") for n in range(100)]
    corpus = corpus_of([Sentence(["a"] * 500, mentions)])
    patterns = ["$1 && $2", "$1 <*> $2", "{start} $1 *{490} $2 {end}", "a $1:T99 && $2:T1[a~] a"]
    assert TrieMatcher(patterns)(corpus).sum(axis=0).tolist() == [9900, 98, 1, 1]


@pytest.mark.parametrize("span", [(1, 4), (-1, 1), (1, 1)])
def test_a_mention_outside_its_sentence_never_reaches_the_kernel(span):
    corpus = corpus_of([Sentence(["a", "b", "c"], [Mention(0, 1), Mention(1, 2)])] * 2)
    corpus.mentions.start[1], corpus.mentions.end[1] = span  # as a faulty annotator might
    with pytest.raises(ValueError, match="outside its sentence"):
        TrieMatcher(["$1 ** $2"])(corpus)


@pytest.mark.parametrize("copies", [1, 40])  # With many words, shapes are tested another way.
def test_each_form_has_the_symbols_of_the_elements_that_it_fits(copies):
    rng, letters = random.Random(4), "abAB19é٣.-'\U0001d49c"
    forms = ["".join(rng.choices(letters, k=rng.randint(0, 5))) for _ in range(20 * copies)]
    forms = Symbols.of([*forms, "1999", "2100", "\0->a"])
    pieces = [*"ab", "é", r"\e", "a~", "~a", "~b~", "ab~", "~1.", "a|a~|{year}", "{like:ab}"]
    elements = parse(" ".join(["$1 $2", *pieces, *(f"{{{name}}}" for name in SHAPES)]))[2:]
    table = SymbolTable({element: n for n, element in enumerate(elements)}, CLASSES)
    symbols, offsets = table.of_forms(forms[:3])
    assert [sorted(symbols[start:end]) for start, end in pairwise(offsets)] == [
        [n for n, element in enumerate(elements) if _fits(element, form, CLASSES)]
        for form in forms.names
    ]
