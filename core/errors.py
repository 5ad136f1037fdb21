"""The errors that reach a user as one message, without a traceback."""

from os import PathLike


class UserError(Exception):
    """A mistake that the user can mend: what is wrong, what to do about it, and where.

    A `topic` lets a front end add how the remedy is spelled there.
    """

    def __init__(
        self,
        problem: str,
        remedy: str = "",
        file: str | PathLike[str] | None = None,
        line: int | None = None,
        topic: str = "",
    ) -> None:
        super().__init__(problem, remedy, file, line, topic)
        self.problem, self.remedy, self.file, self.line = problem, remedy, file, line
        self.topic = topic

    def __str__(self) -> str:
        place = "".join(f"{part}:" for part in (self.file, self.line) if part)
        return f"{place} {self.problem.rstrip('.')}. {self.remedy}".strip()


class Unreadable(UserError):
    """A document that cannot be read, such as a scanned PDF. It does not stop the others."""


class PluginError(UserError):
    """A plugin that cannot be loaded, or that broke its contract."""
