"""Multiword expressions: finding them, ranking them, and how compositional they are."""
