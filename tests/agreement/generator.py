"""Seeded random games over everything that the TOML format and `--goal` allow.

Each game switches on only a few `FEATURES` (swarm testing: Groce et al., 2012). A game with all of
them would never meet the premises of a shortcut, and so would never test one.
"""

from random import Random

import tomli_w
from motalab.game import KEYS, STATS, Kind, Look
from motalab.game.script import OPERATORS

FEATURES = {
    # The chance that a game has each.
    "floors": 0.35,
    "portals": 0.15,
    "passages": 0.25,
    "specials": 0.5,
    "shops": 0.35,
    "market": 0.06,
    "curses": 0.05,
    "tools": 0.15,
    "ways": 0.45,
    "conditions": 0.3,
    "anywhere": 0.2,
    "play_on": 0.25,
    "endings": 0.2,
    "flags": 0.3,
    "stat_scripts": 0.3,
    "puts": 0.3,
    "travel": 0.2,
    "rewrites": 0.12,
    "goal": 0.35,
    "partial": 0.01,
    "lava": 0.1,
    "one_way": 0.1,
    "threats": 0.16,
    "auras": 0.08,
    "hp_max": 0.1,
    "levels": 0.09,
    "negative_damage": 0.06,
    "formulas": 0.11,
    "numbers": 0.1,
    "flight": 0.05,
    "bag": 0.07,
    "equipment": 0.05,
    "large": 0.04,
    "debts": 0.05,
}
SPECIALS = {
    **dict.fromkeys(("first_strike", "magic", "solid", "break_armour"), (True,)),
    **dict.fromkeys(("counter", "purify", "mimic"), (True,)),
    "blows": (2, 3),
    "drain": ("1/4", "1/2", 0.1),
    "fixed": (1, 6),
}
PARTS = ("attack", "armour", "hit", "rounds", "blow", "reply", "opening", "total", "damage")
SIDES = ("up", "down", "left", "right")
LARGE = 2**40 + 1
"""In a game of large numbers, the unit of HP and of whatever is weighed against it."""
FLAGS = ("flag.a", "flag.b", 'flag."c d"')
SCRIPTS = ("flags", "stat_scripts", "puts", "travel", "rewrites", "endings")


class Generator:
    """Draws the TOML data of one game, with about `objects` tiles that can be used."""

    def __init__(self, seed, objects=None):
        self.random = random = Random(seed)
        self.objects = objects or random.randint(4, 9)
        self.has = {name for name, chance in FEATURES.items() if random.random() < chance}
        floors = 1 + self.objects // 30 + ("floors" in self.has) * random.choice((1, 1, 2))
        area = self.objects * random.uniform(1.4, 2.4) / floors
        self.height = random.choice((1, 2, 2, 3, 3)) if area < 25 else round(area**0.5)
        self.width = max(2, round(area / self.height))
        self.cells = [
            (f, x, y) for f in range(floors) for y in range(self.height) for x in range(self.width)
        ]
        walls = random.choice((0.1, 0.3, 0.6))
        self.map = {cell: "#" if self.chance(walls) else "." for cell in self.cells}
        self.unit = LARGE if "large" in self.has else 1
        self.own = ["mana", "Cap"][: random.randint(1, 2) * ("numbers" in self.has)]
        self.currencies = [random.choice(KEYS), "gold", random.choice(self.own or STATS[1:])]
        self.monsters = {f"k{n}": self.monster() for n in range(2 + self.objects // 6)}
        self.symbols = [f"t{n}" for n in range(self.objects)]
        self.legend = {}

    def chance(self, probability):
        return self.random.random() < probability

    def uses(self, feature, probability):
        return feature in self.has and self.chance(probability)

    def data(self):
        """The game as TOML data. It may be one that the reader refuses."""
        random = self.random
        start, *places = random.sample(self.cells, min(len(self.cells), self.objects + 1))
        self.map |= {start: ".", **dict(zip(places, self.symbols, strict=False))}
        self.legend = {symbol: self.tile() for symbol in self.symbols}
        self.legend |= {"t0": self.finish()} | self.market() | self.curse() | self.debt()
        for cell in places[1:]:
            if self.chance(0.25):
                self.map[cell] = self.stock_symbol()
        self.add_hazards(start)
        data = {"version": 1, "hero": self.hero(), "monsters": self.monsters, "legend": self.legend}
        data |= self.links(start) | self.rules() | self.growth(data["hero"]) | self.bag()
        if self.chance(0.1):
            self.legend["s"] = self.tile(passable=True)
            self.map[start] = "s" if self.legend["s"].get("passable") else "."
            data["start"] = list(start)
        else:
            self.map[start] = "@"
        floors = range(self.cells[-1][0] + 1)
        return data | {"floors": [self.floor(number) for number in floors]}

    def goal(self):
        """What `--goal` is given: None, an ending, a floor or a cell."""
        if "goal" not in self.has:
            return None
        goals = [self.cell(), *["other"] * ("endings" in self.has)]
        return self.random.choice(goals + [self.cells[-1][0]] * 2 * (self.cells[-1][0] > 0))

    def floor(self, f):
        rows = ([self.map[f, x, y] for x in range(self.width)] for y in range(self.height))
        name = {"name": f"Floor {f}"} if self.chance(0.1) else {}
        return {"map": "\n".join(map(" ".join, rows)), **name}

    def cell(self, floor=None):
        return self.random.choice([cell for cell in self.cells if floor in (None, cell[0])])

    def hero(self):
        random = self.random
        hero = {"hp": random.randint(5, 18) * self.objects, "atk": random.choice((8, 9, 10, 19))}
        hero |= {"def": random.randint(3, 7), "mdef": random.choice((0, 0, 2, 5))}
        hero |= {stat: random.choice((0, 0, 1, 2)) for stat in self.currencies if stat not in hero}
        if "shops" in self.has or "market" in self.has:
            hero |= {"gold": random.randint(0, 9), "purchases": random.choice((0, 0, 1))}
        return self.scaled(hero)

    def scaled(self, numbers, names=("hp", "def", "mdef")):
        return {key: n * self.unit if key in names else n for key, n in numbers.items()}

    def rules(self):
        rules = {"name": "random"} if self.chance(0.1) else {}
        if "play_on" in self.has:
            rules["play_on"] = True
        if "partial" in self.has:
            rules["partial"] = "some moves"
        if self.uses("endings", 0.2):
            rules["goal"] = "other"
        if self.uses("flags", 0.3):
            rules["flags"] = {"a": self.random.randint(-1, 2)}
        if "anywhere" in self.has:
            rules["anywhere"] = [way | self.where(0.3) for way in self.ways(stays=True)]
        if "flight" in self.has:
            rules["anywhere"] = [*rules.get("anywhere", ()), self.flight("one"), self.flight("two")]
        if self.own:
            rules["numbers"] = self.own
        if self.uses("negative_damage", 0.5):
            rules["negative_damage"] = True
        if self.uses("formulas", 0.4):
            rules["formula"] = self.formula()
        return rules

    def growth(self, hero):
        """The cap on HP and the level-ups. It adds what they need to `hero`."""
        random, rules = self.random, {}
        if "hp_max" in self.has:
            rules["hp_max"] = max(1, hero["hp"] + random.randint(-8, 16) * self.unit)
            if self.own and self.chance(0.7):
                hero[self.own[-1]], rules["hp_max"] = rules["hp_max"], self.own[-1]
        if "levels" in self.has:
            steps = sorted(random.choices(range(9), k=random.randint(1, 3)))
            steps = steps[::-1] if self.chance(0.1) else steps
            rules["levels"] = [{"exp": exp, "gain": self.gain()} for exp in steps]
        if "negative_damage" in self.has:
            hero["mdef"] = random.randint(3, 14) * self.unit
        return rules

    # Ways that belong to no tile

    def where(self, probability):
        places = [self.cell()[0], list(self.cell()), list(self.cell())]
        chosen = self.random.sample(places, self.random.randint(1, 2))
        return {"where": chosen} if self.chance(probability) else {}

    def flight(self, option):
        way = {"kind": "fly", "option": option, "stays": True} | self.where(0.6)
        way |= {"needs": self.test()} if self.chance(0.4) else {}
        return way | {"script": "travel({}, {}, {})".format(*self.cell())}

    def bag(self):
        random, bag = self.random, {}
        if "bag" in self.has:
            removes = random.sample(["#", *self.symbols[1:], self.currencies[0][0].upper()], 2)
            tool = {
                "name": "quake",
                "removes": removes,
                "cost": {random.choice(self.currencies): 1},
            }
            bag["tools"] = [tool | ({"needs": self.test()} if self.chance(0.3) else {})]
        if "equipment" in self.has:
            bag["equipment"] = [self.piece(name) for name in "ab"[: random.randint(1, 2)]]
        return bag

    def piece(self, name):
        gain = self.amounts(["atk", "atk", "def", "mdef", self.currencies[0], *self.own])
        gain |= {"def": -2} if self.chance(0.2) else {}
        piece = {"name": name, "slot": self.random.choice(("hand", "hand", "head")), "gain": gain}
        return piece | ({"needs": self.test()} if self.chance(0.6) else {})

    # Hazards

    def toll(self):
        """The damage of one step. It is high, as each step that can be afforded is a position."""
        return self.random.randint(self.objects, 5 * self.objects) * self.unit

    def ground(self):
        tile = {"walk_damage": self.toll()} if self.uses("lava", 0.8) else {}
        for key in ("no_entry", "no_exit"):
            if self.uses("one_way", 0.6):
                tile[key] = self.random.sample(SIDES, self.random.randint(1, 3))
        return tile

    def add_hazards(self, start):
        random = self.random
        if not self.has.isdisjoint(("lava", "one_way")):
            plain = [cell for cell, symbol in self.map.items() if symbol in ".#"]
            for n, cell in enumerate(random.sample(plain, min(len(plain), random.randint(1, 3)))):
                self.legend[f"z{n}"] = self.ground() or {"look": "road", "passable": True}
                self.map[cell] = f"z{n}"
                self.symbols.append(f"z{n}")
        if self.uses("threats", 0.4):
            f, x, y = self.cell()
            pair = random.choice(([(f, x, y), (f, x + 2, y)], [(f, x, y), (f, x, y + 2)]))
            self.monsters["k0"]["flank"] = True
            self.legend["f"] = {"monster": "k0"}
            free = [cell for cell in pair if cell != start and self.map.get(cell, "t0") != "t0"]
            self.map |= dict.fromkeys(free, "f")

    def threat(self):
        """The specials of one monster that act on the map."""
        random, specials = self.random, {}
        if self.uses("threats", 0.35):
            specials[random.choice(("zone", "zone", "laser"))] = self.toll()
            specials |= {"zone_range": 2} if self.chance(0.2) else {}
            specials |= {"zone_square": True} if self.chance(0.3) else {}
        if self.uses("threats", 0.2):
            specials["flank"] = True
        while self.uses("auras", 0.4):
            specials[f"aura_{random.choice(('hp', 'atk', 'def'))}"] = random.choice((15, 30, 100))
        return specials

    # Formulas

    def formula(self):
        parts = self.random.sample(PARTS, self.random.choice((1, 1, 2)))
        return {part: self.part(part) for part in parts}

    def part(self, part):
        """Most often a small change to the usual value, so that fights can still be won."""
        random, usual = self.random, f"fight.{part}"
        leaves = [f"fight.{earlier}" for earlier in PARTS[: PARTS.index(part) + 1]]
        leaves += [f"monster.{number}" for number in ("hp", "atk", "def", "gold", "exp")]
        leaves += [self.stat() for _ in range(6)] + [str(random.randint(-2, 9)) for _ in range(4)]
        other = self.expression(random.randint(0, 2), lambda: random.choice(leaves))
        changes = [f"{usual} + {other}", f"{usual} - {other} // 3", f"max(0, {usual} - {other})"]
        return random.choice([*changes, f"min({usual}, {other})", f"{usual} * 3 // 2", other])

    # How floors and cells are joined

    def links(self, start):
        links = {"portals": [], "passages": []}
        for floor in range(self.cells[-1][0]):
            below, above = self.cell(floor), self.cell(floor + 1)
            if self.uses("passages", 0.7):
                links["passages"] += self.round_trip(below, above)
            elif self.uses("travel", 0.7):
                self.stairs(below, above, start, f"u{floor}")
                self.stairs(above, below, start, f"v{floor}")
            elif "portals" in self.has or start in (below, above):
                links["portals"].append([list(below), list(above)])
            else:
                self.map |= {below: "<", above: ">"}
        if "portals" in self.has:
            links["portals"].append([list(self.cell()), list(self.cell())])
        while self.uses("passages", 0.55):
            links["passages"] += self.round_trip(self.cell(), self.cell())[self.chance(0.3) :]
        return {key: value for key, value in links.items() if value}

    def near(self, cell):
        f, x, y = cell
        sides = [(f, x - 1, y), (f, x + 1, y), (f, x, y - 1), (f, x, y + 1)]
        return self.random.choice([side for side in sides if side in self.map])

    def landing(self, cell):
        """A cell beside a stair, which is most often open."""
        side = self.near(cell)
        if self.map[side] == "#":
            self.map[side] = "."
        return side

    def round_trip(self, one, other):
        trips = [(one, self.landing(other)), (other, self.landing(one))]
        return [
            {"from": list(source), "to": list(target)}
            | ({"needs": self.test(stats=False)} if self.chance(0.35) else {})
            for source, target in trips
        ]

    def stairs(self, cell, other, start, symbol):
        script = "travel({}, {}, {})".format(*self.landing(other))
        script += "\n" + self.effect(0) if self.chance(0.2) else ""
        self.legend[symbol] = {"ways": [{"kind": "stairs", "stays": True, "script": script}]}
        if cell != start:
            self.map[cell] = symbol

    # Tiles

    def stock_symbol(self):
        key = self.currencies[0][0]
        tools = "%%potF" if "tools" in self.has else ""
        return self.random.choice([key, key.upper(), *tools, *self.symbols[1:3]])

    def amounts(self, stats, most=2):
        chosen = self.random.sample(stats, self.random.choice((1, 1, most)))
        return self.scaled({s: self.random.randint(1, 25 if s == "hp" else 3) for s in chosen})

    def gain(self):
        return self.amounts(["hp", "hp", "atk", "atk", "def", "mdef", *self.currencies, *self.own])

    def monster(self):
        random = self.random
        monster = {"hp": random.randint(1, 30), "atk": random.randint(2, 13)}
        monster |= {"def": random.choice((0, 2, 4, 5, 6, 7, 9))}
        monster |= {loot: random.randint(1, 4) for loot in ("gold", "exp") if self.chance(0.3)}
        while self.uses("specials", 0.45):
            special = random.choice(list(SPECIALS))
            monster[special] = random.choice(SPECIALS[special])
        if self.uses("levels", 0.7):
            monster["exp"] = random.randint(1, 5)
        if self.uses("negative_damage", 0.5):
            monster["negative_damage"] = self.chance(0.8)
        if self.uses("formulas", 0.4):
            monster["formula"] = self.formula()
        return self.scaled(monster, ("atk", "fixed")) | self.threat()

    def fighter(self):
        kind = {"monster": self.random.choice(list(self.monsters))}
        tile = kind if self.chance(0.7) else self.monster()
        return tile | ({"bombable": True} if self.uses("tools", 0.6) else {})

    def market(self):
        """Two shops with the same goods, at a rising and a fixed price, so that a mix is best."""
        if "market" not in self.has:
            return {}
        sells = self.amounts(["hp", "hp", "atk"], most=1)
        rising = {"price": 1, "step": self.random.randint(1, 2), "sells": sells}
        return {"t1": rising, "t2": {"price": self.random.randint(2, 3), "sells": sells}}

    def curse(self):
        """An event that takes a stat below 0, where a special that reads it lowers the damage."""
        if "curses" not in self.has:
            return {}
        stat, special = self.random.choice([("def", "break_armour"), ("mdef", "purify")])
        for monster in self.monsters.values():
            monster |= {special: True, "magic": True}
        script = f"{stat} -= {self.random.choice((9, 20, 60)) * self.unit}"
        return {"t3": {"ways": [{"kind": "item", "script": script}]}}

    def debt(self):
        """An event that takes a currency below 0, a door that costs it, and a first price of 0."""
        if "debts" not in self.has:
            return {}
        currency = self.random.choice(self.currencies)
        door = {"kind": "door", "cost": {currency: 1}}
        event = {"kind": "item", "gain": self.gain(), "script": f"{currency} -= 3"}
        shop = {"price": 0, "step": 1, "sells": self.amounts(["hp", "atk"], most=1)}
        tiles = {"t1": {"ways": [door]}, "t2": {"ways": [event]}}
        return tiles | ({"t3": shop} if self.chance(0.4) else {})

    def finish(self):
        if self.uses("ways", 0.4):
            ways = self.ways()
            ways[0]["ending"] = "win"
            return {"ways": ways}
        return self.fighter() | {"boss": True}

    def tile(self, passable=False):
        random = self.random
        scripted = not self.has.isdisjoint(SCRIPTS)
        if passable or self.chance(0.3 * ("ways" in self.has) + 0.25 * scripted):
            tile = {"ways": self.ways()} if self.chance(0.9) else {}
            tile |= {"look": random.choice(list(Look)).value}
            if passable or self.chance(0.15):
                tile |= {"passable": True} | (self.ground() if self.chance(0.5) else {})
            return tile
        if self.uses("shops", 0.3):
            shop = {"price": random.randint(1, 4), "step": random.choice((0, 0, 1, 2))}
            doubles = {"doubles": True} if self.uses("tools", 0.5) else {}
            return shop | doubles | {"sells": self.amounts(["hp", "hp", "atk", "def", "mdef"])}
        if self.uses("tools", 0.2):
            return {"choice": self.amounts(["atk", "def", "mdef"], 3), "name": "white gem"}
        if self.chance(0.5):
            named = {"id": f"item {random.getrandbits(32)}"} if self.chance(0.05) else {}
            return {"gain": self.gain()} | named
        return self.fighter()

    def ways(self, stays=None):
        kinds = [kind.value for kind in Kind if kind is not Kind.WALK]
        kind = self.random.choice(kinds)
        options = self.random.sample(["", "hp", "atk", "ATK"], self.random.choice((1, 1, 1, 2)))
        return [
            {"kind": kind if self.chance(0.7) else self.random.choice(kinds), "option": option}
            | self.way(self.chance(0.25) if stays is None else stays)
            for option in options
        ]

    def way(self, stays):
        random, way = self.random, {}
        scripted = not self.has.isdisjoint(SCRIPTS) and self.chance(min(0.75, 12 / self.objects))
        if self.uses("conditions", 0.5):
            way["needs"] = self.test()
        if (stays and not scripted) or self.chance(0.2):
            way["cost"] = self.amounts(self.currencies)
        if self.uses("shops", 0.3):
            way["price_step"] = random.randint(1, 2)
        if self.chance(0.1 if stays else 0.35):
            way["monster"] = random.choice(list(self.monsters))
        if self.chance(0.15 if scripted else 0.7):
            way["gain"] = self.gain()
            way |= {"doubles": True} if self.uses("tools", 0.3) else {}
        if self.uses("endings", 0.15) or self.chance(0.04):
            way["ending"] = self.ending()
        if scripted:
            way["script"] = self.script()
        if stays and scripted and self.chance(0.6):
            once = f"flag.once{random.randint(1, 3)}"
            way["needs"] = f"not {once} and ({way.get('needs', 1)})"
            way["script"] = f"{once} = 1\n{way['script']}"
        return way | ({"stays": True} if stays else {})

    def ending(self):
        return self.random.choice(["win", *["other", "lose"] * ("endings" in self.has)])

    # Scripts

    def script(self, depth=2):
        return "\n".join(self.effect(depth) for _ in range(self.random.choice((1, 1, 2, 3))))

    def effect(self, depth):
        random = self.random
        if depth and self.chance(0.22):
            otherwise = f" else {{ {self.script(depth - 1)} }}" if self.chance(0.3) else ""
            return f"if {self.test()} {{ {self.script(depth - 1)} }}{otherwise}"
        match random.choice([name for name in SCRIPTS if name in self.has]):
            case "flags":
                value = random.choice(("= 1", "= 1", "= 1", "= 0", "+= 1", f"= {self.test()}"))
                return f"{random.choice(FLAGS)} {value}"
            case "stat_scripts":
                return self.assignment()
            case "puts":
                tile = random.choice([".", ".", "#", random.choice(self.symbols)])
                return 'put({}, {}, {}, "{}")'.format(*self.cell(), tile)
            case "travel":
                return "travel({}, {}, {})".format(*self.cell())
            case "rewrites":
                number = random.choice(("hp", "atk", "def", "gold", "exp"))
                kind = random.choice(list(self.monsters))
                return f'rewrite("{kind}", {number}, {random.randint(1, 12)})'
        return f'end("{self.ending()}")'

    def stat(self):
        return self.random.choice(["hp", "hp", "atk", "def", "mdef", *self.currencies, *self.own])

    def assignment(self):
        stat, n = self.stat(), self.random.choice((1, 2, 3, 5, 12, 40))
        forms = [f"+= {n}", f"-= {n}", "*= 2", f"= {stat} * 4 // 3", f"= {stat} // 2", f"= {n}"]
        return f"{stat} {self.random.choice([*forms, f'+= {self.stat()}', f'= {self.term(2)}'])}"

    def holds(self):
        cell = self.cell()
        tile = self.random.choice([self.map[cell], ".", self.random.choice(self.symbols)])
        return 'holds({}, {}, {}, "{}")'.format(*cell, tile)

    def test(self, stats=True):
        random = self.random
        tests = [random.choice(FLAGS), random.choice(FLAGS), self.holds(), self.term(2, stats)]
        if stats:
            stat = self.stat()
            level = {"hp": 9 * self.objects, "atk": 11, "def": 7}.get(stat, 2)
            compare = random.choice((">=", ">=", ">", "<", "<=", "==", "!="))
            tests += [f"{stat} {compare} {level + random.randint(-1, 1)}"] * 2
        return "not " * self.chance(0.25) + random.choice(tests)

    def term(self, depth, stats=True):
        def leaf():
            leaves = [str(self.random.randint(-2, 9)), self.random.choice(FLAGS), self.holds()]
            return self.random.choice(leaves + [self.stat(), self.random.choice(STATS)] * stats)

        return self.expression(depth, leaf)

    def expression(self, depth, leaf):
        if not (depth and self.chance(0.7)):
            return leaf()
        left, right = (self.expression(depth - 1, leaf) for _ in "lr")
        symbol = self.random.choice(list(OPERATORS))
        is_function = symbol in ("min", "max")
        return f"{symbol}({left}, {right})" if is_function else f"({left} {symbol} {right})"


def random_case(seed, objects=None):
    """The text of a game, and a goal for it."""
    generator = Generator(seed, objects)
    return tomli_w.dumps(generator.data(), multiline_strings=True), generator.goal()
