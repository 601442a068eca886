"""Rebuilds a full route from the published solver's lines.

A line gives a tile of one corridor and the hero's figures after it. Between lines that solver
silently takes every item and free fight, and then buys all the ATK that it can. Several plays
can fit one line, so all of them are kept until a later line decides.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from motalab.formats.corridors import Corridors
from motalab.formats.playback import Flaw, Pickups, Playback, PlayedRoute, name_cell
from motalab.game import KEYS, Action, Kind, Pos, State

_FIGURES = ("hp", "atk", "def", "mdef", "gold", *KEYS)
_LABELS = ("HP", "ATK", "DEF", "MDEF", "gold", *(f"{colour} keys" for colour in KEYS))
_MOST_PLAYS = 256  # kept at one line; real print-outs need a handful


class Line(NamedTuple):
    """A line of the route."""

    number: int  # in the file
    pos: Pos
    figures: tuple[int, ...]  # in the order of `_FIGURES`


@dataclass(frozen=True, slots=True)
class _Play:
    """A state, and the chain of actions that led to it."""

    state: State
    before: "_Play | None" = None
    action: Action | None = None
    step: int = 0  # of the print-out, that `action` belongs to
    wrong: tuple[int, str] | None = None  # the first step with a wrong figure, and which
    locked: "tuple[_Play, Pos] | None" = None  # a door without a key, that cut a corridor short

    def then(self, action: Action, step: int) -> "_Play":
        return _Play(self.state.apply(action), self, action, step, self.wrong, self.locked)

    def errors(self, line: Line) -> list[tuple[str, int, int]]:
        """The label, the stated value and the true value of each wrong figure."""
        truth = map(self.state.hero.get, _FIGURES)
        return [row for row in zip(_LABELS, line.figures, truth, strict=True) if row[1] != row[2]]

    def misfit(self, line: Line) -> tuple[int, int]:
        """How badly the figures fit, but for green keys, which that solver never spends."""
        errors = [row for row in self.errors(line) if row[0] != _LABELS[-1]]
        return len(errors), sum(abs(stated - true) for _, stated, true in errors)

    def checked(self, line: Line, step: int, tile: str) -> "_Play":
        if self.wrong or not (errors := self.errors(line)):
            return self
        stated = ", ".join(f"{value} {label}" for label, value, _ in errors)
        true = ", ".join(f"{value} {label}" for label, _, value in errors)
        reason = f"line {line.number}, {tile}: it states {stated}, but the hero has {true}"
        return replace(self, wrong=(step, reason))


def rebuild(start: State, lines: list[Line]) -> PlayedRoute:
    """The play that fits `lines` best. The first line is the start, and the next is step 1."""
    rebuilder = _Rebuilder(start)
    plays = [_Play(start).checked(lines[0], 1, "the start")]
    for step, line in enumerate(lines[1:], 1):
        ready = [way for play in plays for way in rebuilder.settle(play, max(step - 1, 1))]
        moved = [way for play in ready for way in rebuilder.clear(play, line.pos, step)]
        best = min((play.misfit(line) for play in moved), default=None)
        if best != (0, 0) and (locked := plays[0].locked) and not plays[0].wrong:
            play, door = locked
            return _refused(start, play, door, lines[play.step], play.step, lines[-1])
        if best is None:
            play, pos = rebuilder.approach(ready[0], line.pos, step)
            return _refused(start, play, pos, line, step, lines[-1])
        tile = name_cell(start, line.pos)
        fitting = [play.checked(line, step, tile) for play in moved if play.misfit(line) == best]
        unique: dict[State, _Play] = {}
        for play in sorted(fitting, key=lambda play: bool(play.wrong)):
            unique.setdefault(play.state, play)
        plays = list(unique.values())[:_MOST_PLAYS]
    wins = [won for play in plays for won in rebuilder.finish(play, max(len(lines) - 1, 1))]
    last = max(wins or plays, key=lambda play: (not play.wrong, play.state.hero.hp))
    # The last figures are no claim on the score if a boss that cost nothing fell after them.
    claim = None if wins and not any(play.state.won for play in plays) else lines[-1].figures[0]
    return _playback(start, last).result(claimed_hp=claim, pickups=Pickups.AUTO)


def _playback(start: State, last: _Play) -> Playback:
    chain = []
    play: _Play | None = last
    while play and play.action:
        chain.append((play.step, play.action, play.state))
        play = play.before
    playback = Playback(start)
    for link in reversed(chain):
        playback.add(*link)
    if last.wrong:
        playback.misreport(*last.wrong)
    return playback


def _refused(start: State, play: _Play, pos: Pos, line: Line, step: int, last: Line) -> PlayedRoute:
    """The route that ends with the engine's refusal of the tile at `pos`."""
    playback = _playback(start, play)
    playback.take(step, pos)
    cause = playback.illegal.reason if playback.illegal else f"{pos} is no door and no monster"
    played = playback.result(claimed_hp=last.figures[0], pickups=Pickups.AUTO)
    return replace(played, illegal=Flaw(step, f"line {line.number}, {cause}"))


class _Rebuilder:
    """The plays that the published solver may have meant."""

    def __init__(self, start: State) -> None:
        self._corridors = Corridors(start)

    def settle(self, play: _Play, step: int) -> Iterator[_Play]:
        """The ways to take what is never listed."""
        for settled in islice(self._collect(play, step), _MOST_PLAYS):
            while purchase := _purchase(settled.state):
                settled = settled.then(purchase, step)
            yield settled

    def _collect(self, play: _Play, step: int) -> Iterator[_Play]:
        """The ways to take the items and the free fights, but for the boss.

        That solver leaves a free fight for later if its corridor costs something, or if it has
        first taken a gem that makes the fight cost. Where that could show, both are tried.
        """
        pending: list[tuple[_Play, frozenset[Pos]]] = [(play, frozenset())]
        while pending:
            play, left = pending.pop()
            while action := self._silent(play.state, left):
                if action.kind is Kind.FIGHT and self._may_wait(play.state, action):
                    pending.append((play, left | {action.pos}))
                play = play.then(action, step)
            yield play

    def _silent(self, state: State, left: frozenset[Pos]) -> Action | None:
        actions = [action for action in state.actions() if not action.way.ending]
        fights = (a for a in actions if a.pos not in left and _is_free(state, a.pos))
        items = (action for action in actions if action.kind is Kind.ITEM)
        return next(fights, None) or next(items, None)

    def _may_wait(self, state: State, fight: Action) -> bool:
        monster = state.monster(fight)
        assert monster is not None
        if monster.break_armour or monster.counter or monster.purify or monster.mimic:
            return True
        standing = (pos for pos in self._corridors.through(fight.pos)[0] if state.tile(pos).ways)
        return monster.gold > 0 and not all(_is_free(state, pos) for pos in standing)

    def clear(self, play: _Play, named: Pos, step: int) -> Iterator[_Play]:
        """The ways to clear a stretch of corridor that holds `named`, the longest first."""
        for stretch in self._stretches(play.state, named):
            plays: list[_Play] = []
            current = play
            for pos in stretch:
                action = _obstacle(current.state, pos)
                if action is None or current.state.refusal(action):
                    if plays and action and ("green", 1) in action.way.cost:
                        plays[-1] = replace(current, locked=(current, pos))
                    break
                current = current.then(action, step)
                if not current.state.tile(named).ways:
                    plays.append(current)
            yield from reversed(plays)
        if not play.state.tile(named).ways and self._taken_free(play, named):
            yield replace(play, step=step)

    def _taken_free(self, last: _Play, named: Pos) -> bool:
        """Whether `named` fell in a free fight, which that solver may list later."""
        play = last
        while play.before and play.action:
            if play.action.pos == named:
                return _is_free(play.before.state, named)
            play = play.before
        return False

    def _stretches(self, state: State, named: Pos) -> Iterator[list[Pos]]:
        """What still stands of the corridor through `named`, from each end that is in reach."""
        if not state.game.contains(named):
            return
        for run in self._corridors.through(named):
            standing = [pos for pos in run if state.tile(pos).ways]
            if standing and state.touches(standing[0]):
                yield standing

    def approach(self, play: _Play, named: Pos, step: int) -> tuple[_Play, Pos]:
        """How far the hero gets towards `named`, and the tile that stops it."""
        stretches = (run for run in self._stretches(play.state, named) if named in run)
        for pos in min(stretches, key=lambda run: run.index(named), default=()):
            action = _obstacle(play.state, pos)
            if action is None or play.state.refusal(action):
                return play, pos
            play = play.then(action, step)
        return play, named

    def finish(self, play: _Play, step: int) -> Iterator[_Play]:
        """The wins that need no further line: the boss has fallen, or falls for nothing."""
        if play.state.won:
            yield play
            return
        for last in islice(self._collect(play, step), _MOST_PLAYS):
            current: _Play | None = last
            while current and current is not play.before:
                for action in current.state.actions():
                    if action.way.ending and _is_free(current.state, action.pos):
                        yield current.then(action, step)
                current = current.before


def _obstacle(state: State, pos: Pos) -> Action | None:
    """The door or fight at `pos`, if it is in reach."""
    ways = state.tile(pos).ways
    if ways and ways[0].kind in (Kind.DOOR, Kind.FIGHT) and state.touches(pos) and not state.over:
        return Action(pos, ways[0])
    return None


def _is_free(state: State, pos: Pos) -> bool:
    ways = state.tile(pos).ways
    return bool(ways) and ways[0].kind is Kind.FIGHT and state.damage(Action(pos, ways[0])) == 0


def _purchase(state: State) -> Action | None:
    buys = (a for a in state.actions() if a.kind is Kind.BUY and state.cost(a.way))
    return next((action for action in buys if action.way.option == "atk"), None)
