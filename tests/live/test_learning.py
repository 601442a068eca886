"""What the search learns of a tower's rules. The unchanged tiny tower is won with 128 HP."""

import json

import pytest

from tests.live.towers import solved


def add_sage(tiny, x, y, script):
    """Put a person who runs `script` on the first floor."""
    event = json.dumps([{"type": "function", "function": script}])
    floor = "main.floors.F1"
    tiny.append("project/floors/F1.js", f'{floor}.events["{x},{y}"] = {event};')
    tiny.append("project/floors/F1.js", f"{floor}.map[{y}][{x}] = 9;")


@pytest.mark.parametrize(
    ("script", "hp"),
    [
        ("hero.hp *= 2", 2 * (100 - 18 + 50) - 84),  # so the tonic comes before
        ("hero.hp = 90", 90),  # so the golem comes before
        ("core.material.enemys.golem.atk = 0", 100 - 18 + 50 - 4),
    ],
)
def test_what_an_event_does_is_learned_by_trying_it(tiny, script, hp):
    once = f"hero.flags.met || (hero.flags.met = true, {script})"
    event = json.dumps([{"type": "function", "function": once}])
    tiny.append("project/floors/F2.js", f'main.floors.F2.events["1,0"] = {event};')
    assert solved(tiny.folder)["hp"] == hp


@pytest.mark.parametrize("mana", ["hero.mana", "hero.items.tools.mana"])
def test_a_fight_that_takes_what_the_hero_has_is_still_possible_without_it(tiny, mana):
    tiny.append("project/data.js", f"data_tiny.firstData.{mana} = 1;").append(
        "project/functions.js",
        f"""const after = functions_tiny.afterBattle;
        functions_tiny.afterBattle = (...all) => {{
          after(...all);
          if (core.status.{mana}) core.status.{mana} -= 1;
        }};""",
    )
    assert solved(tiny.folder)["hp"] == 128


def test_what_a_script_denies_to_a_poor_hero_is_tried_again_with_more_gold(tiny):
    sale = "void (hero.money >= 5 && !hero.flags.met && (hero.flags.met = true, hero.hp += 1000))"
    add_sage(tiny, 0, 1, sale)
    assert solved(tiny.folder)["hp"] == 1128


def test_a_forced_fight_that_kills_at_first_is_fought_once_the_hero_is_strong(tiny):
    tiny.append(
        "libs/events.js",
        """const fightTile = core.events.battle;
        core.events.battle = (foe) => {
          if (typeof foe !== "string") return fightTile(foe);
          core.status.hero.hp -= core.enemys.getDamage(core.material.enemys[foe], 0, 1);
          if (core.status.hero.hp <= 0) return core.events.lose("slain") ?? "stop";
        };
        core.events.commands.battle = (command) => {
          core.status.event.data.current = command;
          return core.events.battle(command.id);
        };""",
    ).append("project/data.js", "data_tiny.enemys.ogre = { hp: 15, atk: 119, def: 0 };")
    reward = {"type": "function", "function": "hero.flags.met = true, hero.atk += 100"}
    ambush = json.dumps([{"type": "battle", "id": "ogre"}, reward])
    add_sage(tiny, 0, 1, f"void (hero.flags.met || core.insertAction({ambush}))")
    tiny.append("project/data.js", "data_tiny.enemys.golem.def = 100;")
    # With the gem and 20 DEF the ogre costs 100, and the golem then 1.
    assert solved(tiny.folder)["hp"] == 100 - 18 + 50 - 100 - 1


def test_an_item_is_taken_that_appears_in_place_of_a_silent_person(tiny):
    add_sage(tiny, 2, 0, "void 0")
    tiny.append("project/floors/F1.js", 'main.floors.F1.afterBattle = { "4,2": [] };').append(
        "project/functions.js",
        """const after = functions_tiny.afterBattle;
        functions_tiny.afterBattle = (id, x, y, damage) => {
          after(id, x, y, damage);
          if (x !== 4 || y !== 2) return;
          core.removeBlock(core.getBlock(2, 0));
          core.blocks().push(...core.makeBlock({ events: {} }, 6, 2, 0));
        };""",
    )
    assert solved(tiny.folder)["hp"] == 128 + 50


def test_what_the_hero_holds_from_the_start_is_used(tiny):
    tiny.append("project/data.js", "data_tiny.items.elixir = data_tiny.items.tonic;")
    tiny.append("project/data.js", "data_tiny.firstData.hero.items.tools.elixir = 2;")
    assert solved(tiny.folder)["hp"] == 128 + 2 * 50


def test_a_lasting_tool_digs_through_several_tiles_to_an_item(tiny):
    """Only the second gem lets the hero hurt the golem."""
    melt = """void (core.addItem("frost", 1), core.blocks()
      .filter(({ id, x, y }) => id === 10 && Math.hypot(x - hero.loc.x, y - hero.loc.y) === 1)
      .forEach(core.removeBlock))"""
    tiny.append("libs/control.js", 'core.control.registerReplayAction((verb) => verb === "turn");')
    frost = {"cls": "constants", "useItemEvent": [{"type": "function", "function": melt}]}
    tiny.append(
        "project/data.js",
        f"""data_tiny.items.frost = {json.dumps(frost)};
        data_tiny.firstData.hero.items.tools.frost = 1;
        data_tiny.blocks[10] = {{ cls: "terrains", id: "lava" }};
        data_tiny.enemys.golem.def = 19;""",
    ).append(
        "project/floors/F2.js",
        """main.floors.F2.map[2][1] = 10;
        main.floors.F2.map.push([1, 10, 1, 1, 1], [1, 10, 1, 1, 1], [1, 5, 1, 1, 1]);
        main.floors.F2.height = 6;""",
    )
    assert solved(tiny.folder)["hero"]["atk"] == 20


def test_a_monster_that_has_moved_into_the_only_way_is_fought(tiny):
    """A walk, which no trial sees, sends the second slime to the cell before the stairs."""
    tiny.append(
        "libs/control.js",
        """core.control.replayActions.unshift((verb) => {
          const isFirstWalk = core.status.hero.loc.x === 1 && ["right", "move"].includes(verb);
          const slime = core.getBlock(4, 2);
          if (isFirstWalk && slime?.event.id === "slime") Object.assign(slime, { x: 2, y: 3 });
        });""",
    )
    assert solved(tiny.folder)["status"] == "found"
