"""What a game's map and scripts can bring into play."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

from motalab.game import Floor, Game, Way
from motalab.game.script import Effect, End, Expr, If, Put, Set, effects


def tile_counts(floors: Iterable[Floor]) -> Counter[str]:
    """How often each tile id stands on the map, in reading order."""
    return Counter(chain.from_iterable(row for floor in floors for row in floor.rows))


def live_tiles(game: Game) -> list[str]:
    """The ids of the legend's tiles that stand on the map, or that a script can put there."""
    live = {tile: None for tile in tile_counts(game.floors) if tile in game.legend}
    ways = [*game.anywhere, *(way for tile in live for way in game.legend[tile].ways)]
    for way in ways:  # the list grows as tiles come into play
        for effect in effects(way.script) if way.script else ():
            if isinstance(effect, Put) and effect.tile not in live and effect.tile in game.legend:
                live[effect.tile] = None
                ways += game.legend[effect.tile].ways
    return list(live)


def live_ways(game: Game) -> list[Way]:
    """The ways that play can meet."""
    return [*game.anywhere, *(way for tile in live_tiles(game) for way in game.legend[tile].ways)]


def all_effects(ways: Iterable[Way]) -> Iterator[Effect]:
    """Every effect of the ways' scripts."""
    return chain.from_iterable(effects(way.script) for way in ways if way.script)


def endings(ways: Iterable[Way]) -> set[str]:
    """The endings that the ways can lead to."""
    ways = list(ways)
    scripted = {effect.ending for effect in all_effects(ways) if isinstance(effect, End)}
    return scripted | {way.ending for way in ways if way.ending}


def expressions(way: Way) -> Iterator[Expr]:
    """The way's condition, and each expression of its script."""
    yield way.needs
    for effect in effects(way.script):
        if isinstance(effect, If):
            yield effect.condition
        elif isinstance(effect, Set):
            yield effect.value
