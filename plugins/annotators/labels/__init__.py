"""Labels for the candidates."""
