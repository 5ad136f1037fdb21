import random
import time

from relsift.plugins.shared.english.vocabulary import english_vocabulary
from relsift.plugins.shared.names import name_key


def test_ranks_agree_with_a_dictionary():
    vocabulary, rng = english_vocabulary(), random.Random(0)
    words = vocabulary.commonest(len(vocabulary))
    rank = {word: row for row, word in enumerate(words)}
    asked = [*words, "", "\n", "\0", "the\nof", "\ud83d"]
    for word in rng.sample(words, 5000):
        asked += word.upper(), word[::-1], word + rng.choice("sé\0")
    expected = [rank.get(word.lower(), len(words)) for word in asked]
    assert vocabulary.ranks(asked).tolist() == expected
    assert vocabulary.ranks([]).tolist() == []


def test_a_row_of_dots_in_a_name_takes_linear_time():
    started, name = time.process_time(), f"1{'.' * 40_000}2"
    assert name_key(name) == name and time.process_time() - started < 0.1
