"""Other uses of an induced grammar."""
