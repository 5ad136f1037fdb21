import random
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from relsift.core import Symbols
from relsift.plugins.annotators.links.entities import (
    ORGANIZATION,
    OTHER,
    PERSON,
    PLACE,
    UNKNOWN,
    fullest,
    grouped,
)

WORDS = ["Ada", "Li", "Lee", "New", "Al", "AL", "ALL", "NL", "The", "Inc.", "Jr."]


def document_offsets(chance, rows):
    """Some of the documents are empty."""
    return np.array([0, *sorted(chance.choices(range(rows + 1), k=rows // 8)), rows])


@pytest.mark.parametrize("seed", range(3))
def test_an_entity_is_a_key_in_a_document_with_its_commonest_type(seed):
    chance = random.Random(seed)
    keys, types = chance.choices(range(4), k=300), chance.choices("abc", k=300)
    documents, members, offsets = document_offsets(chance, 300), [], [0]
    for start, stop in pairwise(documents):
        for key in dict.fromkeys(keys[start:stop]):
            members.append([row for row in range(start, stop) if keys[row] == key])
        offsets.append(len(members))

    entity, entities = grouped(np.array(keys), symbols := Symbols.of(types), documents)
    assert [np.flatnonzero(entity == each).tolist() for each in range(len(members))] == members
    assert entities.first.tolist() == [rows[0] for rows in members]
    assert entities.offsets.tolist() == offsets
    commonest = [Counter(types[row] for row in rows).most_common(1)[0][0] for rows in members]
    assert Symbols(entities.type, symbols.names).tolist() == commonest


def is_short_for(short, kind, listed, full, full_kind):
    own, words = (
        [word for word in name.removeprefix("The ").lower().split() if word not in ("inc.", "jr.")]
        for name in (short, full)
    )
    initials = "".join(word[0] for word in full.split())
    if not (own and words and " " in full and len(short) < len(full)):
        return False
    if short.removeprefix("The ") == initials:
        return True
    alike, ends = kind in (full_kind, UNKNOWN), words[-len(own) :] == own
    may_be_part = (alike or not listed) and "Jr." not in short
    if full_kind == PERSON:
        given_name = alike and own[0] == words[0] and (len(own) == 1 or own[-1] == words[-1])
        return may_be_part and len(own) < len(words) and (ends or given_name)
    if full_kind == UNKNOWN:
        return may_be_part and ends and len(own) == 1 and "New" not in full
    mistyped = kind in (OTHER, PERSON) and not listed
    return full_kind == ORGANIZATION and words[: len(own)] == own and (alike or mistyped)


@pytest.mark.parametrize("seed", range(3))
def test_the_fullest_name_is_the_one_that_a_plain_search_finds(seed):
    chance, count = random.Random(seed), 2000
    names = [" ".join(chance.choices(WORDS, k=chance.randint(1, 3))) for _ in range(count)]
    kinds = chance.choices([PERSON, ORGANIZATION, PLACE, OTHER, UNKNOWN], k=count)
    listed, documents = chance.choices([False, True], k=count), document_offsets(chance, count)

    def search(short, rows):
        for row in rows:
            if is_short_for(names[short], kinds[short], listed[short], names[row], kinds[row]):
                return search(row, rows)
        return short

    expected = [search(row, range(*ends)) for ends in pairwise(documents) for row in range(*ends)]
    found = fullest(Symbols.of(names), np.array(kinds), np.array(listed), documents)
    assert found.tolist() == expected != list(range(count))
