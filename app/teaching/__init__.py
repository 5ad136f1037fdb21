"""Learning from little: a description, a few facts, and the answers of a teacher or a person."""
