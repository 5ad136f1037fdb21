"""The dependency model with valence (Klein and Manning 2004)."""
