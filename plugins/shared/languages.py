"""The run's language, however the user spelled it."""


def is_english(language: str) -> bool:
    """Whether a language's name or code means English."""
    return code_of(language) in ("en", "eng", "english")


def code_of(language: str) -> str:
    """A language's code without its region: `pt` for `pt_BR`."""
    return language.lower().replace("_", "-").partition("-")[0]
