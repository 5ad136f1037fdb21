from collections import defaultdict

from scipy.sparse import dok_array

from relsift.core import PatternType, Proposals, sentences_of
from relsift.core.columns import fold

MIN_SUPPORT = 3


def words_between(sentence, head, tail):
    left, right = sorted([sentence.mentions[head], sentence.mentions[tail]])
    return {fold(form) for form in sentence.forms[left.end : right.start] if form.isalpha()}


class Keywords(PatternType):
    """A pattern is one word, which must stand somewhere between the arguments."""

    needs = frozenset()  # No trees, so the pipeline neither tags nor parses.

    def propose(self, corpus, trees):
        relations, seen = corpus.relations.type.names, defaultdict(int)
        for sentence in sentences_of(corpus):
            for head, tail, relation in sentence.relations:
                for word in words_between(sentence, head, tail):
                    seen[word, relation] += 1
        frequent = {key: count for key, count in seen.items() if count >= MIN_SUPPORT}
        words = sorted({word for word, _ in frequent})
        support = dok_array((len(words), len(relations)), dtype=int)
        for (word, relation), count in frequent.items():
            support[words.index(word), relations.index(relation)] = count
        return Proposals(words, support.tocsr(), proposed=len({word for word, _ in seen}))

    def compile(self, patterns):
        column = {pattern: number for number, pattern in enumerate(patterns)}

        def match(corpus, trees):
            matches = dok_array((len(corpus.candidates), len(patterns)), dtype=bool)
            pairs = ((s, *pair) for s in sentences_of(corpus) for pair in s.candidates)
            for row, candidate in enumerate(pairs):
                for word in words_between(*candidate) & column.keys():
                    matches[row, column[word]] = True
            return matches.tocsr()

        return match
