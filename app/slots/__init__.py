"""Retrieval for slot filling, and the forms that its answers take."""
