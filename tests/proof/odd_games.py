"""Small games at the edge of what the lemmas allow: tiles that no format's own items resemble."""

from random import Random

from motalab.game import Hero, Kind, Look, Monster, Pos, Tile, Way
from motalab.game.hero import amounts
from motalab.game.tiles import WIN, shop_tile

from tests.drawn import drawn

GAINS = {"hp": 30, "atk": 4, "def": 3, "mdef": 4, "gold": 2, "exp": 2, "yellow": 1, "tokens": 2}
SPECIALS = ("counter", "purify", "mimic", "break_armour", "magic", "solid", "first_strike")


def odd_game(seed):
    """Six objects with up to two ways each. A way may cost, fight, give and win, all at once."""
    random = Random(seed)
    harmful = random.random() < 0.7
    monsters = {name: _monster(random, name, harmful) for name in "pqr"}
    tiles = {str(n): _tile(random, wins=n == 0 or random.random() < 0.1) for n in range(6)}
    offers = {stat: random.randint(1, GAINS[stat]) for stat in random.sample(list(GAINS)[:4], 2)}
    shop = shop_tile(random.randint(2, 3), random.randint(0, 2), offers, doubles=seed % 2 == 0)
    cells = [*tiles, "@", ".", "#", "#", "#", random.choice("$$.#")]
    random.shuffle(cells)
    width = random.choice((2, 3, 6))
    rows = " ".join("".join(cells[at : at + width]) for at in range(0, 12, width))
    return drawn(
        rows,
        hero=Hero(
            random.randint(30, 120),
            random.choice((8, 9, 18)),
            5,
            gold=random.randint(1, 4),
            yellow=1,
        ),
        monsters=monsters,
        tiles={**tiles, "$": shop},
        anywhere=shop.ways if random.random() < 0.2 else (),
        portals=((Pos(0, 0, 0), Pos(0, width - 1, 12 // width - 1)),) * (random.random() < 0.2),
        play_on=random.random() < 0.3,
    )


def _monster(random, name, harmful):
    specials = random.sample(SPECIALS[4:], random.randint(0, 1))
    specials += random.sample(SPECIALS[:4], harmful * random.randint(0, 2))
    numbers = (random.randint(5, 30), random.randint(4, 12), random.randint(0, 9))
    return Monster(name, *numbers, gold=random.choice((0, 0, 2)), **dict.fromkeys(specials, True))


def _tile(random, wins):
    generous = random.random() < 0.55
    ways = []
    for option in "ab"[: random.choice((1, 1, 2))]:
        stats = random.sample(list(GAINS), random.randint(1, 2) * generous)
        cost = {random.choice(("yellow", "gold", "exp")): 1} if random.random() < 0.25 else {}
        fights = random.random() < (0.3 if generous else 0.9)
        way = Way(
            Kind.FIGHT if fights else Kind.ITEM,
            option,
            cost=amounts(cost),
            monster=random.choice("pqr") if fights else None,
            gain=amounts({stat: random.randint(1, GAINS[stat]) for stat in stats}),
            ending=WIN if wins else None,
        )
        ways.append(way)
    return Tile("thing", Look.ITEM, tuple(ways), passable=random.random() < 0.1)
