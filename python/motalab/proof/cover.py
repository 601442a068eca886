"""Finds whether some listed state covers another."""

from collections import defaultdict
from collections.abc import Hashable
from typing import NamedTuple

from motalab.game.grid import bits


class Profile(NamedTuple):
    """What is compared. A covers B if it has the same `key`, and at least B's `done` and totals."""

    key: Hashable
    done: int  # a set, as bits
    totals: tuple[int, ...]  # none is negative


class CoverIndex:
    """A set of profiles, which compares one with all of them at once."""

    def __init__(self) -> None:
        self._groups: dict[Hashable, _Group] = {}

    def add(self, profile: Profile) -> None:
        """List a profile."""
        if profile.key not in self._groups:
            self._groups[profile.key] = _Group(len(profile.totals))
        self._groups[profile.key].add(profile)

    def covers(self, profile: Profile) -> bool:
        """Whether a listed profile covers this one."""
        group = self._groups.get(profile.key)
        return group is not None and group.covers(profile)


class _Group:
    """Profiles of one key, stored by column: bit n of each integer speaks of the nth profile."""

    __slots__ = ("_all", "_digits", "_done")

    def __init__(self, totals: int) -> None:
        self._all = 0
        self._done: defaultdict[int, int] = defaultdict(int)  # by member of `done`
        self._digits: list[list[int]] = [[] for _ in range(totals)]  # by total and binary digit

    def add(self, profile: Profile) -> None:
        new = self._all + 1
        self._all |= new
        for member in bits(profile.done):
            self._done[member] |= new
        for digits, total in zip(self._digits, profile.totals, strict=True):
            digits += [0] * (total.bit_length() - len(digits))
            for digit in bits(total):
                digits[digit] |= new

    def covers(self, profile: Profile) -> bool:
        found = self._all
        for member in bits(profile.done):
            found &= self._done[member]
        for digits, total in zip(self._digits, profile.totals, strict=True):
            if not found or total >> len(digits):
                return False
            at_least = found  # in the digits so far, from the lowest
            for digit, ones in enumerate(digits):
                at_least = at_least & ones if total >> digit & 1 else at_least | ones
            found &= at_least
        return found != 0
