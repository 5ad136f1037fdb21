"""relsift."""
