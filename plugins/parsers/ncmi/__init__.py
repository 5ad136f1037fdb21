"""Parsing by association at a distance (Gorla, Goyal and Sangal 2007)."""
