import random
import time
import unicodedata

import pytest

from relsift.core import Sentence, corpus_of, sentences_of
from relsift.plugins.annotators.settings import TokenizerSettings
from relsift.plugins.annotators.tokens.tokenizer import Tokenizer
from relsift.plugins.annotators.tokens.words import split


def shown(corpus):
    return " | ".join(" ".join(sentence.forms) for sentence in sentences_of(corpus))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ada's firm didn't (then) pay.", "Ada 's firm did n't ( then ) pay ."),
        ("Dr. J. O'Neal left the U.S. He's back.", "Dr. J. O'Neal left the U.S. | He 's back ."),
        ("The U.S. Army paid $1,200.50 at 9:30.", "The U.S. Army paid $ 1,200.50 at 9:30 ."),
        ('"Go," he said. "Now!" Bo ran.', '" Go , " he said . | " Now ! " | Bo ran .'),
        ('"Why?" he asked.', '" Why ? " he asked .'),
        ("A Leeds-based co-founder of AT&T.", "A Leeds - based co-founder of AT&T ."),
        ("See https://a.org/b?c=1, or x@y.org.", "See https://a.org/b?c=1 , or x@y.org ."),
        ("He -LRB- Bo -RRB- is n't . '' So 's it", "He -LRB- Bo -RRB- is n't . '' | So 's it"),
        ("L'Italie et l’Espagne. Ankara'da.", "L' Italie et l’ Espagne . | Ankara 'da ."),
        ("it rains. we stay.", "it rains . | we stay ."),
        ("दिल्ली भारत की राजधानी है। यह बड़ी है।", "दिल्ली भारत की राजधानी है । | यह बड़ी है ।"),
        ("他在IBM工作。她说：“好！”我走了", "他 在 IBM 工 作 。 | 她 说 ： “ 好 ！ ” | 我 走 了"),
        ("ソニーは東京にある。", "ソニー は 東 京 に あ る 。"),
        ("One\u2028two\xa0three # four", "One two three # four"),
    ],
)
def test_tokens_and_sentences(tokenised, text, expected):
    assert shown(tokenised(text)) == expected
    decomposed = tokenised(unicodedata.normalize("NFD", text))
    assert unicodedata.normalize("NFC", shown(decomposed)) == unicodedata.normalize("NFC", expected)


def test_an_ordinal_ends_no_sentence_outside_english(tokenised):
    assert len(tokenised("Er kam am 3. Oktober an.", language="de")) == 1
    assert len(tokenised("He was 25. Bob was older.")) == 2


def test_abbreviations_are_learned_but_final_names_are_not(passages, reloaded):
    lines = [f"Er traf am Tag {n} den Hr. Weber{n} und fuhr dann nach Ulm.\n" for n in range(20)]
    fitted = Tokenizer(TokenizerSettings(language="de"))
    fitted.fit(passages("".join(lines)), 0)
    tokenizer = reloaded(fitted, Tokenizer(fitted.settings))
    found = tokenizer.annotate(passages("Wo ist Hr. Kurz? In Ulm. Anna weiß es."))
    assert shown(found) == "Wo ist Hr. Kurz ? | In Ulm . | Anna weiß es ."


def test_a_tokenised_corpus_teaches_its_abbreviations_and_is_left_alone(passages):
    corpus = corpus_of([Sentence(["We", "met", "Cdr.", f"B{n}", "today", "."]) for n in range(20)])
    tokenizer = Tokenizer(TokenizerSettings())
    tokenizer.fit(corpus, 0)
    assert tokenizer.annotate(corpus) is corpus
    assert shown(tokenizer.annotate(passages("Ask Cdr. Lee."))) == "Ask Cdr. Lee ."


def test_offsets_lead_back_into_the_document_and_nothing_is_lost(tokenised):
    pieces = [*"ab AB .,'\"?1 é中ソ😀\u0301\t\n", "\r\n", "\n\n", "n't", "Mr.", "\u2028"]
    generator = random.Random(0)
    for _ in range(200):
        text = "x" + "".join(generator.choices(pieces, k=60))
        spelled = ""
        for sentence in sentences_of(tokenised(text)):
            assert text[sentence.start_char :].startswith(sentence.text)
            assert [sentence.text[start:end] for start, end in sentence.spans] == sentence.forms
            spelled += "".join(sentence.forms)
        assert spelled == "".join(text.split())


def test_a_passage_is_cut_alike_in_any_company(tokenised):
    lines = ['" Go . ', "3", '. " and Mr.', "The end (really.)", ") so. it is"]
    alone = " | ".join(shown(tokenised(line, language="de")) for line in lines)
    assert shown(tokenised("\n\n".join(lines), language="de")) == alone


@pytest.mark.parametrize(("piece", "count"), [(".中", 10_000), ("🇩", 50_000), ("x-ed-", 80_000)])
def test_a_long_chunk_takes_no_quadratic_time(piece, count):
    chunk, start = piece * count + "z", time.process_time()
    assert "".join(split(chunk)) == chunk
    assert time.process_time() - start < 1
