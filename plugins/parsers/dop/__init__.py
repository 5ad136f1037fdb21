"""Parsing with fragments of dependency trees (Gorla, Goyal and Sangal 2007, after Bod 2006)."""
