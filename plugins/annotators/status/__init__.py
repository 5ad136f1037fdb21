"""Whether a sentence states a fact, denies it, or leaves it uncertain."""
