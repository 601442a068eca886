"""Where things are."""

from typing import NamedTuple


class Pos(NamedTuple):
    """A cell: all from 0, with x the column and y the row from the top left."""

    floor: int
    x: int
    y: int

    def __str__(self) -> str:
        return f"({self.floor},{self.x},{self.y})"
