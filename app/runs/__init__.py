"""Runs and grids: their data, their folders and their results."""
