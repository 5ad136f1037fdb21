import random
import re
from pathlib import Path

import pytest

from relsift.core import Mention, Relation, Sentence, Status, UserError, corpus_of, installed
from relsift.plugins.annotators.tokens.words import split

STATED, DENIED, UNCERTAIN = Status.STATED, Status.DENIED, Status.UNCERTAIN
KINDS = {"stated": STATED, "denied": DENIED, "uncertain": UNCERTAIN, "someone else": UNCERTAIN}


def corpus(texts, relation="r"):
    def sentence(text):
        tokens, mentions = [], []
        for place, part in enumerate(re.split(r"[\[\]]", text)):
            words = [token for chunk in part.split() for token in split(chunk)]
            mentions += [Mention(len(tokens), len(tokens) + len(words))] * (place % 2)
            tokens += words
        return Sentence(tokens, mentions, [Relation(0, 1, relation)])

    return corpus_of(list(map(sentence, texts)))


def judge(**settings):
    return installed().choose("status", {"name": "cues", **settings}).create()


def statuses(texts, **settings):
    return judge(**settings).annotate(corpus(texts)).relations.status.tolist()


def suite():
    text = Path(__file__).with_name("sentences.txt").read_text("utf-8")
    sections = (section.splitlines() for section in text.split("\n\n")[1:])
    return {title.rstrip(":"): lines for title, *lines in sections}


def test_the_suite_is_nine_tenths_right():
    wrong, sections = [], suite()
    for kind, texts in sections.items():
        found = zip(texts, statuses(texts), strict=True)
        missed = [text for text, status in found if status != KINDS[kind]]
        assert len(missed) <= len(texts) // 5, missed
        wrong += missed
    total = sum(map(len, sections.values()))
    assert total >= 150 and len(wrong) <= total // 10, wrong


@pytest.mark.parametrize(
    "language, stated, denied, uncertain",
    [
        ("de", "wurde in", "wurde nicht in", "wurde angeblich in"),
        ("fr", "est née à", "n'est pas née à", "est peut-être née à"),
        ("es", "nació en", "no nació en", "quizás nació en"),
        ("pt", "nasceu em", "não nasceu em", "talvez tenha nascido em"),
        ("it", "è nata a", "non è nata a", "forse è nata a"),
        ("nl", "is geboren in", "is niet geboren in", "is misschien geboren in"),
        ("ru", "родилась в", "не родилась в", "якобы родилась в"),
    ],
)
def test_other_languages(language, stated, denied, uncertain):
    texts = [f"[Curie] {words} [Paris]." for words in (stated, denied, uncertain)]
    assert statuses(texts, language=language) == [STATED, DENIED, UNCERTAIN]


def test_labels_overrule_a_cue_for_their_relation_alone():
    texts = [f"[{name}] no longer works for [Acme]." for name in ("Ada", "Bo", "Cy")]
    learned = judge()
    learned.fit(corpus(texts, "left"), 0)
    assert learned.annotate(corpus(texts, "left")).relations.status.tolist() == [STATED] * 3
    assert learned.annotate(corpus(texts, "works_for")).relations.status.tolist() == [DENIED] * 3


def test_a_file_of_ones_own(tmp_path):
    (file := tmp_path / "cues.txt").write_text("Denies: scarcely, in no sense\n")
    texts = ["[Ada] in no sense founded [Acme].", "[Ada] never founded [Acme]."]
    assert statuses(texts, file=str(file)) == [DENIED, STATED]
    file.write_text("# mine\nnegation: not\n")
    with pytest.raises(UserError, match=r"cues.txt.*2.*'negation' is not the role"):
        statuses(texts, file=str(file))

    file.write_text("")
    with pytest.raises(UserError, match="holds no cues"):
        statuses(texts, file=str(file))


@pytest.mark.parametrize(
    "line", ["denies\tscarcely", "denies:\tscarcely", "denies : scarcely", "denies: no,\tscarcely"]
)
def test_tabs_and_spaces_lose_no_cue(sheet, line):
    assert statuses(["[Ada] scarcely founded [Acme]."], file=str(sheet(line))) == [DENIED]


def test_any_file_of_cues_is_used_or_refused(sheet):
    chance, outcomes = random.Random(0), set()
    pieces = [*":,,\t #?.()'é中\u200b\u0301\x85", "not", "Ada", "\ndenies:", "\nof\t", "\nand:"]
    for _ in range(200):
        file = sheet("doubts" + "".join(chance.choices(pieces, k=chance.randint(0, 8))))
        try:
            outcomes.update(statuses(["[Ada] is not (yet) in [Oslo]."], file=str(file)))
        except UserError as error:
            assert re.search("not the role|no cues", str(error))
            outcomes.add(None)
    assert outcomes >= {STATED, DENIED, None}
