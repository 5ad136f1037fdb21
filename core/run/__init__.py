"""The pipeline, its stages and their cache."""
