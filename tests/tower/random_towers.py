"""Seeded tiny games with events, small enough for brute force. Play never comes back to a state."""

import random
from fractions import Fraction

from motalab.game import Floor, Game, Hero, Kind, Look, Monster, Passage, Pos, Tile, Way
from motalab.game import tiles as t
from motalab.game.script import End, Holds, If, Op, Put, Rewrite, Set, Travel

WIDTH, HEIGHT = 4, 3
FLAGS = ("f", "g")


def random_tower(seed, objects=8):
    """Two or three floors, joined by stairs that may be one-way, with `objects` things on them."""
    return _Maker(random.Random(seed)).game(f"random-tower-{seed}", objects)


class _Maker:
    def __init__(self, rng):
        self.rng = rng
        self.floors = rng.choice((2, 2, 3))
        self.cells = {
            Pos(f, x, y): t.WALL if rng.random() < 0.2 else t.ROAD
            for f in range(self.floors)
            for y in range(HEIGHT)
            for x in range(WIDTH)
        }
        self.free = list(self.cells)
        rng.shuffle(self.free)
        self.legend = {**t.GROUND, "prize": t.item_tile("prize", {"hp": 35})}
        self.monsters = {name: self.monster(name) for name in ("m", "n", "boss")}
        self.passages = []
        self.spots = []

    def take(self, floor=None, tile=t.ROAD):
        pos = next(pos for pos in self.free if floor in (None, pos.floor))
        self.free.remove(pos)
        self.cells[pos] = tile
        return pos

    def put(self, pos, look, *ways):
        self.cells[pos] = name = f"{look.value} {len(self.legend)}"
        self.legend[name] = Tile(name, look, ways)

    def monster(self, name):
        rng = self.rng
        special = rng.choice(({}, {}, {}, {"drain": Fraction(1, 4)}, {"fixed": 7}, {"magic": True}))
        numbers = rng.randint(10, 40), rng.randint(8, 18), rng.randint(0, 9)
        return Monster(name, *numbers, rng.randint(0, 6), rng.randint(0, 4), **special)

    def game(self, name, objects):
        rng = self.rng
        start = self.take(0)
        for floor in range(self.floors - 1):
            self.stairs(floor)
        boss = self.take(self.floors - 1)
        self.spots = [self.take() for _ in range(objects)]
        ending = If(self.condition(), (End("other"),), (End(t.WIN),))
        finish = rng.choice(({"ending": t.WIN}, {"ending": t.WIN}, {"script": (ending,)}))
        self.put(boss, Look.MONSTER, Way(Kind.FIGHT, monster="boss", **finish))
        kinds = (self.item, self.item, self.fight, self.fight, self.door, self.event, self.event)
        for pos in self.spots:
            rng.choice((*kinds, self.event, self.shop, self.menu))(pos)
        floors = tuple(
            Floor(
                tuple(tuple(self.cells[Pos(f, x, y)] for x in range(WIDTH)) for y in range(HEIGHT))
            )
            for f in range(self.floors)
        )
        hero = Hero(rng.randint(60, 160), 10, 6, gold=rng.randint(0, 6), yellow=rng.randint(0, 1))
        passages = tuple(self.passages)
        return Game(name, floors, self.legend, self.monsters, hero, start, passages=passages)

    def stairs(self, floor):
        """A stair up. The way back is a stair beside the landing, or missing."""
        up, below = self.pair(floor)
        down, above = self.pair(floor + 1)
        visited = f"visited {floor + 1}"
        arrival = If(Op("==", visited, 0), (Set(visited, 1), *self.script(self.rng.randint(0, 1))))
        self.put(up, Look.UP, Way(Kind.STAIRS, stays=True, script=(Travel(above), arrival)))
        self.passages.append(Passage(up, above, visited))
        if self.rng.random() < 0.7:
            # It only joins areas: as an action it could lead round in a circle.
            self.put(down, Look.DOWN)
            self.passages.append(Passage(down, below))

    def pair(self, floor):
        one, other = next(
            (pos, side)
            for pos in self.free
            if pos.floor == floor and (side := pos._replace(x=pos.x + 1)) in self.free
        )
        for pos in (one, other):
            self.free.remove(pos)
            self.cells[pos] = t.ROAD
        return one, other

    def gain(self):
        return (self.rng.choice((("hp", 30), ("atk", 3), ("def", 3), ("yellow", 1), ("gold", 5))),)

    def condition(self):
        rng = self.rng
        flag = rng.choice(FLAGS)
        tests = [flag, Op("==", flag, 0), Op(">=", "gold", 5), Op("<", "hp", 90)]
        return rng.choice(tests + [Holds(pos, t.ROAD) for pos in self.spots[:1]])

    def script(self, length, nested=False):
        return tuple(self.effect(nested) for _ in range(length))

    def effect(self, nested):
        rng = self.rng
        stat = rng.choice(("hp", "hp", "atk", "def"))
        options = [
            Set(rng.choice(FLAGS), rng.choice((0, 1, 1))),
            Set(stat, Op("//", Op("*", stat, rng.choice((4, 6))), 3)),
            Set(stat, Op("+", stat, rng.choice((-2, 4)) * (10 if stat == "hp" else 1))),
            Rewrite(
                rng.choice(list(self.monsters)), rng.choice(("atk", "gold")), rng.randint(5, 22)
            ),
        ]
        if self.spots:
            options += [Put(rng.choice(self.spots), rng.choice((t.ROAD, t.WALL, "prize")))] * 2
        if not nested:
            options.append(If(self.condition(), self.script(1, True), self.script(1, True)))
        return rng.choice(options)

    def item(self, pos):
        self.put(pos, Look.ITEM, Way(Kind.ITEM, gain=self.gain()))

    def door(self, pos):
        self.put(pos, Look.DOOR, Way(Kind.DOOR, cost=(("yellow", 1),)))

    def fight(self, pos):
        script = self.script(self.rng.choice((0, 0, 1)))
        self.put(pos, Look.MONSTER, Way(Kind.FIGHT, monster=self.rng.choice("mn"), script=script))

    def event(self, pos):
        """It happens once: the tile goes, or a flag of its own says that it is done."""
        rng = self.rng
        script = self.script(rng.randint(1, 2))
        if rng.random() < 0.15:
            script += (Travel(self.take()),)
        if rng.random() < 0.6:
            needs = rng.choice((1, 1, self.condition()))
            self.put(pos, Look.PERSON, Way(Kind.TALK, needs=needs, script=script))
        else:
            done = f"done {pos}"
            once = If(done, (), (Set(done, 1), *script))
            self.put(pos, Look.PERSON, Way(Kind.TALK, stays=True, script=(once,)))

    def shop(self, pos):
        cost = (self.rng.choice((("gold", 7), ("exp", 4))),)
        offers = self.rng.sample([("hp", 25), ("atk", 2), ("def", 2), ("yellow", 1)], 2)
        ways = (Way(Kind.BUY, stat, cost=cost, gain=((stat, n),), stays=True) for stat, n in offers)
        self.put(pos, Look.SHOP, *ways)

    def menu(self, pos):
        one, other = (
            Way(Kind.TALK, "a", gain=self.gain()),
            Way(Kind.TALK, "b", script=self.script(1)),
        )
        self.put(pos, Look.PERSON, one, other)
