"""Files that hold either a format of their own or a table, as their first bytes tell."""

from pathlib import Path

from relsift.core import Source, UserError


def is_xml(source: Source) -> bool:
    """Whether it starts with a tag."""
    return source.head.lstrip().startswith(b"<")


def reopenable(source: Source) -> Path:
    """Close a source, and give the path at which another reader can start again."""
    source.close()
    if source.name == "<stdin>" or not source.path.is_file():  # What was read of it is gone.
        raise UserError("this cannot be read from a pipe", "Save it to a file.", source.name)
    return source.path
