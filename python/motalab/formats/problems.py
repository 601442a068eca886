"""Gathers what is wrong with a file, so that all of it is reported together."""

from typing import NoReturn

from motalab.formats.text import printable
from motalab.game import BadInputError

MAX_LISTED = 50
_HOPELESS = 5000


class Problems:
    """The causes found so far, each with its line if it has one."""

    def __init__(self, source: str) -> None:
        self.source = source
        self._found: dict[tuple[int, str], None] = {}

    def __bool__(self) -> bool:
        return bool(self._found)

    def add(self, line: int | None, cause: str) -> None:
        """Note a problem, once. A file with thousands is refused without reading on."""
        self._found[line or 0, cause] = None
        if len(self._found) >= _HOPELESS:
            self.refuse()

    def refuse(self) -> NoReturn:
        """Raise BadInputError with the problems in the order of the file."""
        found = sorted(self._found, key=lambda problem: (problem[0] == 0, problem[0]))
        listed = [
            printable(f"line {line}: {cause}" if line else cause)
            for line, cause in found[:MAX_LISTED]
        ]
        if len(found) > MAX_LISTED:
            listed.append(f"and at least {len(found) - MAX_LISTED:,} more problems")
        raise BadInputError(self.source, listed)
