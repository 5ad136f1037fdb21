"""Slot filling as in TAC KBP: queries, their answers, and the scores of those."""
