"""Typed routes: one `x,y` or `floor,x,y` a line."""

import re
import unicodedata

from motalab.formats.listed_route import Listed, play_listed
from motalab.formats.playback import Pickups, PlayedRoute
from motalab.formats.text import quoted
from motalab.game import BadInputError, Kind, State

_SEPARATORS = re.compile(r"""[\s,;|()\[\]"']+""")
_NUMBER = re.compile(r"-?[0-9]{1,9}")
_COLUMNS = {"floor": "floor", "x": "x", "col": "x", "column": "x", "y": "y", "row": "y"}
_KINDS = frozenset(Kind)
_SHAPE = "a step is x,y or floor,x,y"


def read_typed_route(start: State, text: str, source: str, pickups: Pickups | None) -> PlayedRoute:
    """Play a typed route.

    Words after the numbers choose among a tile's ways: "bomb", "atk", "buy def". `#` starts a
    comment. Lines above the first step are a title, or a header that gives the columns' order.
    """
    options = {way.option for way in start.game.ways()}
    steps: list[Listed] = []
    header: list[str] = []
    for number, line in enumerate(unicodedata.normalize("NFKC", text).splitlines(), 1):
        fields = [field for field in _SEPARATORS.split(line.partition("#")[0].lower()) if field]
        if not fields:
            continue
        if steps or not _is_title(fields):
            try:
                steps.append(_step(fields, header, options))
            except ValueError as error:
                raise BadInputError(source, f"line {number}: {quoted(line)}: {error}") from None
        elif (names := [_COLUMNS[f] for f in fields if f in _COLUMNS]) and fields[0] in _COLUMNS:
            header = names if sorted(names) in (["x", "y"], ["floor", "x", "y"]) else header
    if not steps:
        raise BadInputError(source, f"it holds no route in a known format; typed, {_SHAPE}")
    return play_listed(start, steps, pickups)


def _is_title(fields: list[str]) -> bool:
    """Whether a line cannot be a step, not even a mistyped one."""
    numbers = sum(bool(_NUMBER.fullmatch(field)) for field in fields)
    if not fields[0][0].isalpha():
        return not any(character.isdigit() for field in fields for character in field)
    return numbers == 0 or (numbers == 1 and len(fields[0]) > 1) or len(fields) - numbers > 2


def _step(fields: list[str], header: list[str], options: set[str]) -> Listed:
    count = next((n for n, field in enumerate(fields) if not _NUMBER.fullmatch(field)), len(fields))
    if header and count != len(header):
        raise ValueError(f"the header asks for {','.join(header)}")
    if count not in (2, 3):
        raise ValueError(_SHAPE)
    place = dict(zip(header or ("floor", "x", "y")[-count:], map(int, fields), strict=False))
    words = fields[count:]
    kind = words.pop(0) if words and words[0] in _KINDS else None
    option = " ".join(words)
    if option and option not in options:
        raise ValueError(f"{quoted(option)} is neither a kind of step nor on offer in this game")
    return Listed(place["x"], place["y"], place.get("floor"), kind, option or None)
