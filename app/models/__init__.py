"""Models as users have them: folders and pattern files."""
