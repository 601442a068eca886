import pytest
from motalab.formats import load_game
from motalab.formats.routes import dump_route, parse_route
from motalab.game import BadInputError, Monster, Pos
from motalab.game.goals import with_goal
from motalab.solver import Limits, solve

from tests.brute import brute_force
from tests.drawn import drawn
from tests.solver.agreement import assert_agrees
from tests.tower.projects import lighthouse, tower24
from tests.tower.random_towers import random_tower

MONSTERS = {"m": Monster("rat", 20, 20, 0), "B": Monster("boss", 30, 20, 0)}


def corridor():
    return drawn("h@m.hB", monsters=MONSTERS)


@pytest.mark.parametrize(
    ("goal", "hp"),
    [("win", 170), ("2,0", 140), ("(0, 3, 0)", 140), ("4,0", 190), ("0,0", 190)],
)
def test_a_tile_is_reached_with_the_most_hp(goal, hp):
    assert brute_force(with_goal(corridor(), goal)) == hp


def test_a_floor_is_reached_by_a_stair_between_portals():
    portals = ((Pos(0, 3, 0), Pos(1, 0, 0)),)
    game = drawn("h@m.", ".hB", monsters=MONSTERS, portals=portals)
    assert brute_force(with_goal(game, "floor 1")) == 140


@pytest.mark.parametrize("goal", ["Stores", "stores", "1", "Floor 1"])
def test_a_floor_goes_by_name_or_number(goal):
    assert with_goal(lighthouse(), goal).goal == "reach floor 1"


@pytest.mark.parametrize("goal", ["Stores", "Stores,1,1", "Shore,5,5"])
def test_a_route_to_a_goal_is_optimal_and_has_key_presses(goal):
    game = load_game("lighthouse", goal=goal)
    found = solve(game, Limits(threads=1))
    assert found.proven and found.hp == brute_force(game)
    assert parse_route(game, dump_route(game, found.route, "h5route")).hp == found.hp


@pytest.mark.parametrize("seed", range(20))
def test_the_solver_agrees_with_brute_force_on_a_floor_goal(seed):
    aimed = with_goal(random_tower(seed), "1")
    assert_agrees(aimed, brute_force(aimed), [set()])


def test_an_ending_is_chosen_by_its_name():
    assert with_goal(tower24(), "21-FLOOR").goal == "21-floor"
    assert with_goal(tower24(), "24-floor") is tower24()


@pytest.mark.parametrize(
    ("goal", "words"),
    [
        ("Attic", r"no ending \('lit'\), no floor \(a name, or 0 to 2\)"),
        ("Shore", "starts on floor 0"),
        ("3,5", "starts on"),
        ("9,9", "off the map"),
        ("0,0", "no move of the game can reach"),
    ],
)
def test_a_goal_that_is_none_is_refused(goal, words):
    with pytest.raises(BadInputError, match=words):
        with_goal(lighthouse(), goal)
