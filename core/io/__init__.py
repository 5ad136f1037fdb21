"""Sources of input, and outputs that appear whole or not at all."""
