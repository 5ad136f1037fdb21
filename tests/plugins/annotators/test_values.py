import random

import pytest

from relsift.core import Mention, Sentence, Symbols, corpus_of
from relsift.plugins.annotators.labels.distant import DistantLabeller
from relsift.plugins.annotators.settings import DistantSettings
from relsift.plugins.annotators.values import Values, order_of


@pytest.mark.parametrize(
    "language, written, standard",
    [
        ("en", "10 December 1815", "1815-12-10"),
        ("en", "Dec. 10th, 1815", "1815-12-10"),
        ("en", "1815-12-10 00:00:00", "1815-12-10"),
        ("en", "December 1815", "1815-12"),
        ("en", "31/01/2024", "2024-01-31"),
        ("en", "30 February 1815", "30 February 1815"),
        ("en", "29 February", "--02-29"),
        ("en", "39 May", "39 May"),
        ("en", "1" + ",001" * 10, "1" + "001" * 10),
        ("de", "10. Dezember 1815", "1815-12-10"),
        ("pt", "10 de dezembro de 1815", "1815-12-10"),
        ("ru", "10 декабря 1815", "1815-12-10"),
        ("en", "1,250", "1250"),
        ("de", "1,250", "1.25"),
        ("de", "3,5 Millionen Euro", "3500000 EUR"),
        ("en", "$2 billion", "2000000000 USD"),
        ("en", "1.2.3", "1.2.3"),
    ],
)
def test_standard_forms(language, written, standard):
    assert Values(language).standard(written) == standard


@pytest.mark.parametrize("language", ["en", "de", "ja", "xx"])
def test_any_name_can_be_read_and_only_values_are_changed(language):
    pieces = "0 5 31 39 1815 0000 1815-12-10 99-Dec-2020 1/2/03 ٣ 3rd 1,5 1.5 , . - $ % of May Feb."
    pieces = [*pieces.split(), "million", "年", "月", "日", "²", "a.org", "9" * 5000, *" " * 9]
    chance, values, changed = random.Random(0), Values(language), 0
    for _ in range(3000):
        name = "".join(chance.choices(pieces, k=chance.randint(1, 4)))
        if values.standard(name) != name:
            changed += 1
            assert values.kind_of(name) in ("DATE", "NUMBER")
    assert changed > 100


def test_day_and_month_are_never_guessed():
    forms = [Values("en", order).standard("03/04/2020") for order in ("day_first", "month_first")]
    assert forms == ["2020-04-03", "2020-03-04"]
    assert Values().standard("03/04/2020") == "03/04/2020"
    dates = Symbols.of(["03/04/2020", "13/04/2020"])
    assert Values().are_ambiguous(dates).tolist() == [True, False]
    assert order_of(["03/04/2020", "25/04/2020"]) == "day_first"
    assert order_of(["04/25/2020", "25/04/2020"]) == "unknown"


@pytest.mark.parametrize("listed, labels", [("1815-12-10", 1), ("10/12/1815", 0)])
def test_a_tables_date_labels_another_spelling(sheet, caplog, listed, labels):
    words = ["Ada", "came", "10", "December", "1815"]
    corpus = corpus_of([Sentence(words, [Mention(0, 1), Mention(2, 5)], [])])
    labeller = DistantLabeller(DistantSettings(facts=sheet(f"Ada\tborn_on\t{listed}")))
    labeller.fit(corpus, 0)
    assert len(labeller.annotate(corpus).relations) == labels
    assert ("could be swapped" in caplog.text) == (not labels)
