"""Rules, how they fire, the store, and extractions."""
