import random
import re

import numpy as np
import pytest

from relsift.core import Symbols
from relsift.core.data.text import fold
from relsift.core.io.packing import digest_of

LETTERS = [*"abzABZ059 .-’éÉß٣\0", "\U0001d49c", "\u200b"]


@pytest.fixture(params=[20, 600])  # From 200 names on, the work is done in other ways.
def values(request):
    rng = random.Random(request.param)
    return ["".join(rng.choices(LETTERS, k=rng.randint(0, 4))) for _ in range(request.param)]


def selections(values):
    """The whole column, and then parts that share what was worked out for it."""
    column, rows = Symbols.of(values), np.arange(len(values))[::-3]
    yield column, values
    yield column[rows], values[::-3]
    yield column[rows].compact(), values[::-3]
    yield column[:0], []
    yield column.map(str.swapcase), [value.swapcase() for value in values]


def test_among_and_encode_agree_with_a_list(values):
    for column, rows in selections(values):
        for listed in ([], ["unknown"], [*dict.fromkeys(["unknown", *values[5:15]])]):
            assert column.among(listed).tolist() == [row in listed for row in rows]
            expected = [listed.index(row) if row in listed else -7 for row in rows]
            assert column.encode(listed, missing=-7).tolist() == expected
            doubled = {name: 2 * place for place, name in enumerate(listed)}
            assert column.encode(doubled).tolist() == [doubled.get(row, -1) for row in rows]


def test_shapes_and_folding_agree_with_a_list(values):
    for column, rows in selections(values):
        for test in (str.islower, str.isupper, str.isdigit, re.compile(r"\w\W").search):
            assert column.test_shape(test).tolist() == [bool(test(row)) for row in rows]
        folded = column.folded()
        assert folded.tolist() == list(map(fold, rows))
        assert len(set(folded.names)) == len(folded.names)


def test_what_is_worked_out_does_not_change_the_digest():
    column = Symbols.of(map(str, range(300)))
    before = digest_of(column)
    column.folded(), column.among({"1"}), column.test_shape(str.isdigit)
    assert digest_of(column) == digest_of(column[:]) == before
