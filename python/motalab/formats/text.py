"""Users' text: reading it from a file, and showing it in a message."""

from pathlib import Path

from motalab.game import BadInputError

MAX_BYTES = 8 * 2**20
"""The largest file that is read."""


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    """The text of a UTF-8 file. Raises BadInputError if it is unreadable or too large."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise BadInputError(str(path), f"it cannot be read: {error.strerror}") from None
    if len(data) > limit:
        raise BadInputError(str(path), f"it is larger than the limit of {limit >> 20} MB")
    return data.decode("utf-8-sig", errors="replace")


def printable(text: str) -> str:
    """`text` on one line, without the control characters that a terminal would obey."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def quoted(value: object) -> str:
    """A value from a file, short and safe enough for a message."""
    text = repr(value)
    return text if len(text) <= 40 else text[:37] + "..."
