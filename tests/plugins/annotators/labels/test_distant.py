import pytest

from relsift.core import Mention, Sentence, UserError, corpus_of
from relsift.plugins.annotators.labels.distant import UNKNOWN, DistantLabeller
from relsift.plugins.annotators.settings import DistantSettings


def sentence(*names):
    words, types = zip(*(name.split("/") for name in names), strict=True)
    return Sentence(words, [Mention(n, n + 1, kind) for n, kind in enumerate(types)], [])


def label(sentences, **settings):
    corpus, labeller = corpus_of(sentences), DistantLabeller(DistantSettings(**settings))
    labeller.fit(corpus, 0)
    return labeller.annotate(corpus)


def facts_in(corpus):
    links = corpus.relations
    return list(zip(links.head.tolist(), links.type.tolist(), links.tail.tolist(), strict=True))


def test_each_occurrence_of_a_fact_is_labelled_and_counted(sheet):
    facts = sheet("Ada\tfounded\tAcme\nada\tfounded\tACME\nAda\tled\tAcme\nBo\tled\tAcme\n")
    corpus = label([sentence("Acme/ORG", "ADA/PER", "Ada/PER"), sentence("Bo/PER")], facts=facts)
    assert facts_in(corpus) == [(1, "founded", 0), (1, "led", 0), (2, "founded", 0), (2, "led", 0)]
    assert corpus.counts == {"facts in the table": 3, "facts found in the text": 2}
    assert corpus.distant


@pytest.mark.parametrize(("negatives", "pairs"), [("known", 2), ("listed", 6), ("all", 12)])
def test_pairs_with_a_strange_name_count_less_or_not_at_all(sheet, negatives, pairs):
    rows = [sentence("Ada/P", "Acme/O", "Bo/P", "Cy/P")]
    tables = {"facts": sheet("Ada\tled\tAcme"), "names": sheet("Bo\tPER", "names.tsv")}
    weights = label(rows, negatives=negatives, **tables).candidates.weight
    assert sorted(weights) == pytest.approx([0.3] * (12 - pairs) + [1] * pairs)
    corpus = label(rows, negatives=negatives, unknown_weight=0, **tables)
    assert (len(corpus.judged().candidates), corpus.skipped[UNKNOWN]) == (pairs, 12 - pairs)


def test_types_must_fit_in_both_directions_of_a_symmetric_relation(sheet):
    facts = sheet("head,relation,tail,head_type,tail_type\nFord,backs,Acme,PER,ORG\n")
    rows = [sentence("Ford/per", "Acme/ENTITY"), sentence("Ford/ORG", "Acme/ORG")]
    assert facts_in(label(rows, facts=facts)) == [(0, "backs", 1)]
    both = label(rows, facts=facts, symmetric=("Backs",))
    assert facts_in(both) == [(0, "backs", 1), (1, "backs", 0)]


def test_aliases_count_in_the_text_and_in_the_facts(sheet):
    tables = {"facts": sheet("Bo\tled\tBigBlue"), "names": sheet("IBM\tORG\tBigBlue\tCTR", "n.tsv")}
    assert facts_in(label([sentence("Bo/P", "CTR/O")], **tables)) == [(0, "led", 1)]


def test_a_misspelt_symmetric_relation_is_refused(sheet):
    with pytest.raises(UserError, match="Choose from: spouse"):
        label([sentence("A/P", "B/P")], facts=sheet("A\tspouse\tB"), symmetric=("spuose",))


def test_without_a_table_the_input_is_left_alone():
    corpus, labeller = corpus_of([sentence("A/P", "B/P")]), DistantLabeller(DistantSettings())
    labeller.fit(corpus, 0)
    assert labeller.annotate(corpus) is corpus
