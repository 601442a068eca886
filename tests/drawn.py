"""Tiny games drawn inside a test."""

from motalab.game import Floor, Game, Hero, Pos
from motalab.game import tiles as t

SYMBOLS = {
    ".": t.GROUND[t.ROAD],
    "#": t.GROUND[t.WALL],
    "a": t.item_tile("ATK gem", {"atk": 1}),
    "d": t.item_tile("DEF gem", {"def": 1}),
    "h": t.item_tile("potion", {"hp": 50}),
    "y": t.item_tile("yellow key", {"yellow": 1}),
    "Y": t.door_tile("yellow"),
}
HERO = Hero(100, 10, 10)


def drawn(*maps, hero=HERO, monsters=None, tiles=None, **fields):
    """A game with one map a floor. `@` is the hero, and the monster `B` the boss.

    `monsters` and `tiles` give meaning to further symbols.
    """
    monsters = monsters or {}
    legend = {**SYMBOLS, **(tiles or {})}
    for symbol, monster in monsters.items():
        legend.setdefault(symbol, t.monster_tile(symbol, monster.name, boss=symbol == "B"))
    ids = {".": t.ROAD, "@": t.ROAD, "#": t.WALL}
    grids = [text.split() for text in maps]
    (start,) = (
        Pos(f, row.index("@"), y)
        for f, g in enumerate(grids)
        for y, row in enumerate(g)
        if "@" in row
    )
    floors = tuple(Floor(tuple(tuple(ids.get(c, c) for c in row) for row in g)) for g in grids)
    legend = {ids.get(symbol, symbol): tile for symbol, tile in legend.items()}
    return Game("drawn", floors, legend, monsters, hero, start, **fields)
