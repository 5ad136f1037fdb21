"""Repairs of prepositions and word order, learned from clean text."""
