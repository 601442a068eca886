"""Classes a game's stats and tiles by what the lemmas of docs/proofs.md may do with them."""

from collections.abc import Iterator
from dataclasses import fields
from functools import cached_property
from typing import NamedTuple

from motalab.game import Game, Kind, Monster, Pos, State, Tile, Way
from motalab.game.combat import MONSTER_NUMBERS, Fight, fight_of
from motalab.game.monotonicity import Interval, bounds, slope
from motalab.game.script import Expr, Holds, If, Op, Set, Term, effects, substitute, terms
from motalab.game.specials import SPECIALS
from motalab.game.terrain import terrain_of
from motalab.game.tiles import ROAD
from motalab.game.usage import Usage
from motalab.proof.stat_values import COMBAT, combat_values, gains, harmful_among, most_gain

# The rules that the lemmas are argued for. A game that uses any other is enumerated.
_KNOWN_FIELDS = {
    Game: "name floors legend monsters hero start portals passages anywhere flags goal play_on "
    "partial hp_max levels",
    Tile: "name look ways passable walk_damage no_entry no_exit",
    Way: "kind option needs cost price_step monster gain doubles stays ending script where",
}
_KNOWN_EFFECTS = {"Set", "Put", "Rewrite", "Travel", "End", "If"}
_KNOWN_ON_MAP = "zone zone_range zone_square laser flank aura_hp aura_atk aura_def"

# Rewrites and auras change a monster's numbers, so a formula is analysed for all of these.
_ANY_MONSTER = {Term(number): Interval(low=0) for number in MONSTER_NUMBERS} | {
    Term("hp"): Interval(low=1),
    Term("def_"): Interval(),
}


def lemmas_apply(game: Game) -> bool:
    """Whether the game has only rules that the lemmas are argued for, and no negative amount.

    >>> from motalab import load_game
    >>> lemmas_apply(load_game("one-key"))
    True
    """
    ways, rewrites = list(game.ways()), Usage.of(game.ways()).rewrites
    for kind, parts in ((Game, [game]), (Tile, game.legend.values()), (Way, ways)):
        unknown = [field for field in fields(kind) if field.name not in _KNOWN_FIELDS[kind].split()]
        if any(getattr(part, field.name) != field.default for field in unknown for part in parts):
            return False
    if {type(effect).__name__ for way in ways for effect in effects(way.script)} - _KNOWN_EFFECTS:
        return False
    amounts = [n for way in ways for _, n in (*way.cost, *way.gain, ("step", way.price_step))]
    amounts += [n for level in game.levels for _, n in level.gain]
    amounts += [tile.walk_damage for tile in game.legend.values()]
    amounts += [rewrite.value - (rewrite.number == "hp") for rewrite in rewrites]
    for monster in game.monsters.values():
        specials = monster.special_values()
        if any(not SPECIALS[key].parts and key not in _KNOWN_ON_MAP.split() for key in specials):
            return False
        amounts += [monster.hp - 1, monster.atk, monster.gold, monster.exp]
        amounts += [value.numerator for value in specials.values()]
    if any("hp" in dict(way.cost) or way.kind is Kind.WALK for way in ways):
        return False
    return min(amounts) >= 0 and game.hero.hp > 0 and all(way.stays for way in game.anywhere)


class _Flow(NamedTuple):
    """One more of the stat `source` adds at least `least` to `target`."""

    target: str  # a stat, a flag, or `_ALLOWED`
    source: str
    least: float


_ALLOWED = ""
"""The target of a condition that an action needs: more of it is better."""


class Premises:
    """The classes of one game's stats and tiles. `lemmas_apply` must hold for the game.

    With `coarse`, more stats are exact than need be, as version 1 of the certificate has it.

    >>> from motalab import load_game
    >>> premises = Premises(load_game("less-is-more"))
    >>> premises.read, premises.exact
    (['hp', 'atk', 'def', 'mdef', 'yellow'], ['atk', 'def', 'mdef'])
    """

    def __init__(self, game: Game, *, coarse: bool = False) -> None:
        self._game, self._coarse, self._terrain = game, coarse, terrain_of(game)
        self._usage = usage = Usage.of(game.ways(), (passage.needs for passage in game.passages))
        self._auras = [e for f in range(len(game.floors)) for e in self._terrain.auras(f).values()]
        self._fights = {kind: _any_fight(monster) for kind, monster in game.monsters.items()}
        self._fight_flows = {kind: self._flows_of_fight(kind) for kind in self._fought()}

        flows = [*self._flows(), *(flow for each in self._fight_flows.values() for flow in each)]
        exact = self._branched_on() | {flow.source for flow in flows if flow.least < 0}
        exact |= {name for name in usage.writes if not game.hero.has(name)}
        while more := {flow.source for flow in flows if flow.target in exact} - exact:
            exact |= more
        read = {"hp", *COMBAT, *exact, *self._spent()}
        read |= {flow.source for flow in flows if flow.source != flow.target}
        lossy = {flow.source for flow in flows if flow.source == flow.target and flow.least < 1}
        if coarse and exact & set(COMBAT):
            exact.add("tokens")

        self.read = [stat for stat in game.hero.as_dict() if stat in read]
        """The stats that can affect play. The others are ignored."""
        self.exact = [stat for stat in game.hero.as_dict() if stat in exact]
        """The stats of which more can be worse."""
        self.harmless = read - exact - lossy
        """The stats of which more is never worse, and of which no gain is ever lost."""
        afar = Usage.of((), [*self._terrain.hazards.values(), *self._auras]).tests
        self.watched = {*usage.tests, *usage.puts, *usage.landings, *afar}
        """The cells that a rule tests, replaces or travels to."""
        self.puts = usage.puts
        self.walks_freely = not (game.passages or self._terrain.hazards)
        """Whether the open area is simply the ground that is joined to the hero's cell."""
        only_opens = all(tile == ROAD for ids in usage.puts.values() for tile in ids)
        self.only_grows = self.walks_freely and only_opens and not usage.landings
        """Whether no action can take a cell out of the open area."""

    # Stats

    def _flows(self) -> Iterator[_Flow]:
        """How stats bear on each other and on conditions, apart from fights and fixed amounts."""
        game = self._game
        changes = list(self._usage.assignments)
        for way in game.ways():
            yield from self._flows_into(_ALLOWED, Op("!=", way.needs, 0))
            if way.doubles:
                yield from (_Flow(stat, "tokens", 0) for stat, _ in way.gain)
                yield _Flow(_ALLOWED, "tokens", 0)
        hazards = {self._terrain.damage(pos) for pos in self._terrain.hazards}
        changes += (Set("hp", Op("-", "hp", loss)) for loss in hazards)
        if game.hp_max is not None:
            changes.append(Set("hp", Op("min", "hp", game.hp_max)))
        for change in changes:
            yield from self._flows_into(change.name, change.value)

    def _flows_into(self, target: str, value: Expr) -> Iterator[_Flow]:
        for source in filter(self._game.hero.has, {target, *_names(value)}):
            yield _Flow(target, source, slope(value, source, _ANY_MONSTER).low)

    def _flows_of_fight(self, kind: str) -> list[_Flow]:
        """By the slopes of its formula. Where those leave doubt, by trying every value."""
        armour, loss = self._fights[kind]
        flows = [*self._flows_into("hp", Op("-", "hp", loss))]
        flows += self._flows_into(_ALLOWED, Op(">", "atk", armour))
        if all(flow.least >= 0 for flow in flows):
            return flows
        if self._combat_values and self._is_constant(kind) and self._reads(kind) <= set(COMBAT):
            harmful = harmful_among(self._game, self._game.monsters[kind], self._combat_values)
            return [_Flow("hp", stat, -(stat in harmful)) for stat in COMBAT]
        return [*flows, *(_Flow("hp", stat, -1) for stat in COMBAT if self._coarse)]

    @cached_property
    def _combat_values(self) -> list[range] | None:
        return combat_values(self._game)

    def _fought(self) -> set[str]:
        tiles = [tile for _, tile in State.start(self._game).remaining()]
        tiles += (self._game.legend[key] for ids in self._usage.puts.values() for key in ids)
        ways = (*self._game.anywhere, *(way for tile in tiles for way in tile.ways))
        return {way.monster for way in ways if way.monster is not None}

    def _branched_on(self) -> set[str]:
        """What decides a script's branch, a passage, a price or a level-up."""
        game = self._game
        every = (effect for way in game.ways() for effect in effects(way.script))
        tests = [effect.condition for effect in every if isinstance(effect, If)]
        tests += (passage.needs for passage in game.passages)
        names = {name for test in tests for name in _names(test)}
        names |= {"purchases" for way in game.ways() if way.price_step}
        return names | {"exp"} if game.levels else names

    def _spent(self) -> set[str]:
        return {stat for way in self._game.ways() for stat in _costs(way)}

    def _reads(self, kind: str) -> set[str]:
        return {name for part in self._fights[kind] for name in _names(part)}

    def _is_constant(self, kind: str) -> bool:
        return not self._auras and all(r.monster != kind for r in self._usage.rewrites)

    @cached_property
    def _never_falling(self) -> set[str]:
        """The stats that nothing lowers.

        If an assignment has a slope of at least 1 and does not lower a stat's starting value, then
        it lowers no higher value either.
        """
        start = self._game.hero.as_dict()
        falling = {"hp", *self._spent()}
        for change in self._usage.assignments:
            name, first = change.name, start.get(change.name, 0)
            lowest = bounds(substitute(change.value, {name: first})).low
            if slope(change.value, name).low < 1 or lowest < first:
                falling.add(name)
        return start.keys() - falling

    @cached_property
    def _overdrawn(self) -> set[str]:
        """What a script can take from 0 to below it, so that a cost is best paid before."""
        from_zero = (
            (it.name, substitute(it.value, {it.name: 0})) for it in self._usage.assignments
        )
        return {name for name, value in from_zero if bounds(value).low < 0}

    # Tiles

    def is_ordinary(self, pos: Pos, tile: Tile) -> bool:
        """Whether a state that has cleared this tile can cover one that has not."""
        if pos in self.watched or len({(way.stays, way.ending) for way in tile.ways}) > 1:
            return False
        return all(map(self._is_ordinary, tile.ways))

    def _is_ordinary(self, way: Way) -> bool:
        spent = _costs(way)
        if way.monster is not None:
            spent.add("hp")
            heals = bounds(self._fights[way.monster].damage, _ANY_MONSTER).low < 0
            rewritten = {r.number for r in self._usage.rewrites if r.monster == way.monster}
            if heals or rewritten & {"gold", "exp"}:
                return False
        given = gains(self._game, way).keys() & set(self.read)
        fixed = not (way.script or way.doubles or way.price_step)
        return fixed and given <= self.harmless and spent.isdisjoint(self.exact)

    def prize(self, tile: Tile) -> list[int]:
        """The most of each stat in `read` that an ordinary tile can give."""
        return [most_gain(self._game, tile, stat) for stat in self.read]

    def is_inert(self, tile: Tile) -> bool:
        """Whether an ordinary tile can be left until the hero has to walk over it."""
        return (
            self.walks_freely and not any(self.prize(tile)) and all(map(self._can_wait, tile.ways))
        )

    def _can_wait(self, way: Way) -> bool:
        payable = _costs(way) <= self.harmless - self._overdrawn
        if way.stays or way.ending or way.needs != 1 or not payable:
            return False
        if (kind := way.monster) is None:
            return True
        steady = self._is_constant(kind) and {"atk", *self._reads(kind)} <= self._never_falling
        return (
            steady and "hp" in self.harmless and all(f.least >= 0 for f in self._fight_flows[kind])
        )

    def may_be_free(self, tile: Tile, way: Way) -> bool:
        """Whether this way of an ordinary tile is free whenever it is legal and does no damage."""
        gain = gains(self._game, way)
        whole = [gain.get(stat, 0) for stat in self.read] == self.prize(tile)
        goes_on = way.ending is None or (self._game.play_on and way.ending == self._game.goal)
        return whole and goes_on and not (way.cost or way.stays or gain.keys() & set(self.exact))

    def inputs(self, way: Way) -> set[str] | None:
        """The stats that its condition and its fight read, if nothing else but the board counts.

        None if it has a script, or if it depends on HP or on which cells are cleared.
        """
        names = _names(way.needs)
        if way.monster is not None:
            names |= {"atk", *self._reads(way.monster)}
        tests = any(isinstance(term, Holds) for term in terms(way.needs))
        if way.script or tests or "hp" in names or (way.monster is not None and self._auras):
            return None
        return set(filter(self._game.hero.has, names))


def _any_fight(monster: Monster) -> Fight:
    return fight_of(monster, {number: Term(number) for number in MONSTER_NUMBERS})


def _names(expr: Expr) -> set[str]:
    return {term for term in terms(expr) if isinstance(term, str)}


def _costs(way: Way) -> set[str]:
    return {stat for stat, _ in way.cost} | ({"gold"} if way.price_step else set())
