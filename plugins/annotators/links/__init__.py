"""Links between the mentions of one entity within a document."""
