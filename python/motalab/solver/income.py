"""The most that a game's ways can still give: how often each can be played, and for what."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import inf

from motalab.game import STATS, Game, Pos, State, Way
from motalab.game.hero import Amounts
from motalab.game.script import (
    OPERATORS,
    End,
    Expr,
    If,
    Op,
    Put,
    Rewrite,
    Script,
    Set,
    Travel,
    effects,
)

MAX_PATHS = 256
"""The most paths through one script that are told apart."""
_ROUNDS = 32

Ticket = str | Op
"""What a move uses up: a tile of that id, or the truth of a test of a flag against a number."""


class TooTangledError(Exception):
    """A script with too many paths."""


@dataclass(frozen=True, slots=True, eq=False)
class Move:
    """One path through one way. It leaves each stat at most `factors` × (stat + `gain`)."""

    tile: str | None  # None if it is on offer anywhere
    way: Way
    script: Script  # with no branch
    tickets: tuple[Ticket, ...]
    gain: dict[str, Fraction]  # without a monster's loot
    factors: dict[str, Fraction]
    wild: frozenset[str]  # stats that it may set to anything

    @property
    def cost(self) -> Amounts:
        """The least that it costs."""
        return self.way.cost

    @property
    def ending(self) -> str | None:
        """The ending that it reaches."""
        last = self.script[-1] if self.script else None
        return last.ending if isinstance(last, End) else self.way.ending


@lru_cache(maxsize=16)
def game_moves(game: Game) -> tuple[Move, ...]:
    """The moves of every way. Raises TooTangledError."""
    homes: dict[str, set[Pos]] = defaultdict(set)
    for pos, tile_id in game.cells():
        homes[tile_id].add(pos)
    for way in game.ways():
        for put in (effect for effect in effects(way.script) if isinstance(effect, Put)):
            homes[put.tile].add(put.pos)
    owned: list[tuple[str | None, Way]] = [(None, way) for way in game.anywhere]
    owned += [(tile_id, way) for tile_id, tile in game.legend.items() for way in tile.ways]
    return tuple(
        _move(tile_id, homes[tile_id or ""], way, tests, script)
        for tile_id, way in owned
        for tests, script in _paths(way.script, [(tuple(_flag_tests(way.needs, True)), ())])
    )


_Path = tuple[tuple[Op, ...], Script]


def _paths(script: Script, paths: list[_Path]) -> list[_Path]:
    """Each path, with tests that must hold before the way for it to be taken."""
    for effect in script:
        longer: list[_Path] = []
        for tests, done in paths:
            if done and isinstance(done[-1], End):
                longer.append((tests, done))
            elif isinstance(effect, If):
                changed = {e.name for e in done if isinstance(e, Set)}
                for holds, arm in ((True, effect.then), (False, effect.otherwise)):
                    new = (t for t in _flag_tests(effect.condition, holds) if t.left not in changed)
                    longer += _paths(arm, [((*tests, *new), done)])
            else:
                longer.append((tests, (*done, effect)))
            if len(longer) > MAX_PATHS:
                raise TooTangledError
        paths = longer
    return paths


_OPPOSITES = {"<": ">=", ">=": "<", ">": "<=", "<=": ">", "==": "!=", "!=": "=="}


def _flag_tests(condition: Expr, holds: bool) -> Iterator[Op]:
    """Comparisons of a flag with a number that follow from a condition being true, or false."""
    match condition:
        case str(name) if name not in STATS:
            yield Op("!=" if holds else "==", name, 0)
        case Op(symbol, str(name), int(number)) if symbol in _OPPOSITES and name not in STATS:
            yield Op(symbol if holds else _OPPOSITES[symbol], name, number)
        case Op(symbol, left, right) if symbol == ("and" if holds else "or"):
            yield from _flag_tests(left, holds)
            yield from _flag_tests(right, holds)


def _may_pass(test: Op, script: Script) -> bool | None:
    """Whether the script may leave the flag passing the test; None if it leaves the flag alone."""
    values = [e.value for e in script if isinstance(e, Set) and e.name == test.left]
    if not values:
        return None
    if isinstance(values[-1], int) and isinstance(test.right, int):
        return bool(OPERATORS[test.symbol](values[-1], test.right))
    return True


def _move(
    tile: str | None, homes: set[Pos], way: Way, tests: tuple[Op, ...], script: Script
) -> Move:
    tickets: list[Ticket] = [test for test in tests if _may_pass(test, script) is False]
    replaced = {effect.pos for effect in script if isinstance(effect, Put)}
    if tile is not None and (not way.stays or homes <= replaced):
        tickets.append(tile)
    gain = {stat: Fraction(n) for stat, n in way.gain}
    factors: dict[str, Fraction] = {}
    wild = set(gain) if way.doubles else set()
    wild |= {"purchases"} if way.price_step else set()
    for effect in script:
        if isinstance(effect, Set) and effect.name in STATS:
            if (line := _line(effect.value, effect.name)) is None:
                wild.add(effect.name)
                continue
            factors[effect.name] = factors.get(effect.name, 1) * max(line[0], Fraction(1))
            gain[effect.name] = gain.get(effect.name, 0) + max(line[1], Fraction(0))
    return Move(tile, way, script, tuple(tickets), gain, factors, frozenset(wild))


def _line(expr: Expr, stat: str) -> tuple[Fraction, Fraction] | None:
    """m ≥ 0 and c such that `expr` is at most m × max(`stat`, 0) + c; None if none is seen."""
    match expr:
        case int(number):
            return Fraction(0), Fraction(number)
        case str(name):
            return (Fraction(1), Fraction(0)) if name == stat else None
        case Op("+", left, right):
            one, other = _line(left, stat), _line(right, stat)
            return one and other and (one[0] + other[0], one[1] + other[1])
        case Op("-", left, int(number)):
            return _line(Op("+", left, -number), stat)
        case Op("*" | "//" as symbol, inner, int(n)) | Op("*" as symbol, int(n), inner) if n > 0:
            line, scale = _line(inner, stat), Fraction(n) if symbol == "*" else Fraction(1, n)
            return line and (line[0] * scale, line[1] * scale)
        case Op("-" | "*" | "//"):
            return None
    return Fraction(0), Fraction(1)


def pools(state: State) -> list[tuple[float, list[Move]]]:
    """The moves that may still be played, in groups, each with the most plays that it has in all.

    A ticket's supply is what there is now, and what other moves can make. Every count starts at
    infinity and is lowered only by that rule, so it is an upper limit at every round.
    """
    moves = game_moves(state.game)
    tickets: set[Ticket] = {ticket for move in moves for ticket in move.tickets}
    tickets |= {move.tile for move in moves if move.tile is not None}
    now: Counter[Ticket] = Counter(_tiles_in_reach(state, moves))
    now.update(t for t in tickets if isinstance(t, Op) and state.scene().value(t))
    tests = [ticket for ticket in tickets if isinstance(ticket, Op)]
    makers: dict[Ticket, Counter[Move]] = defaultdict(Counter)
    for move in (move for move in moves if move.script):
        made: list[Ticket] = [effect.tile for effect in move.script if isinstance(effect, Put)]
        for ticket in made + [test for test in tests if _may_pass(test, move.script)]:
            makers[ticket][move] += 1
    supply: dict[Ticket, float] = {t: inf if t in makers else now[t] for t in tickets}

    def grouped(some: Iterable[Move]) -> list[tuple[float, list[Move]]]:
        groups: dict[Ticket | None, list[Move]] = defaultdict(list)
        for move in (move for move in some if move.tile is None or supply[move.tile]):
            groups[min(move.tickets, key=supply.__getitem__, default=None)].append(move)
        sized = ((inf if t is None else supply[t], group) for t, group in groups.items())
        return [(plays, group) for plays, group in sized if plays]

    for _ in range(_ROUNDS):
        before = dict(supply)
        for ticket in (ticket for ticket in makers if ticket in tickets):
            each = makers[ticket]
            more = sum(plays * max(each[move] for move in group) for plays, group in grouped(each))
            supply[ticket] = min(supply[ticket], now[ticket] + more)
        if supply == before:
            break
    return grouped(moves)


def _tiles_in_reach(state: State, moves: tuple[Move, ...]) -> list[str]:
    """The tiles that could be touched if nothing that can ever go stood in the way."""
    game, grid = state.game, state.game.grid
    tiles = [(grid.cell(pos), state.tile_id(pos)) for pos, _ in state.remaining()]
    unused: dict[str | None, list[Move]] = defaultdict(list)
    for move in moves:
        unused[move.tile].append(move)
    loose = state.board.passable | state.cleared | state.board.active
    area = state.area
    placed: list[tuple[int, str]] = []
    while True:
        grown = grid.flood(area, loose)
        near = grid.around(grown)
        touched = [None, *(tile_id for cell, tile_id in tiles + placed if near >> cell & 1)]
        played = [move for tile_id in touched for move in unused.pop(tile_id, ())]
        for move in (move for move in played if move.ending is None or game.play_on):
            for effect in move.script:
                if isinstance(effect, Put):
                    loose |= 1 << grid.cell(effect.pos)
                    placed.append((grid.cell(effect.pos), effect.tile))
                elif isinstance(effect, Travel):
                    grown |= 1 << grid.cell(effect.pos)
        grown |= grid.mask(
            grid.cell(p.target) for p in game.passages if near >> grid.cell(p.source) & 1
        )
        if grown == area and not played:
            return [tile_id for cell, tile_id in tiles if near >> cell & 1]
        area = grown


def monster_numbers(state: State, monster: str, number: str) -> list[int]:
    """Every value that one number of a kind of monster can have from now on."""
    return [getattr(state.board.monsters[monster], number), *_rewrites(state.game)[monster, number]]


@lru_cache(maxsize=16)
def _rewrites(game: Game) -> dict[tuple[str, str], list[int]]:
    found = defaultdict(list)
    for way in game.ways():
        for effect in effects(way.script):
            if isinstance(effect, Rewrite):
                found[effect.monster, effect.number].append(effect.value)
    return found
