// Taking the hero to a cell of any floor, in the engine, in as few actions as a player would.

import { flightOffers } from "../offers.js";
import { play } from "../replay.js";
import { lab } from "./lab.js";
import { ruleFor, siteAt } from "./model.js";
import { rooms, tollOf } from "./rooms.js";
import { closeMenus, isPlayStopped, takeOne } from "./trials.js";
import { MAX_VARIABLES } from "./variables.js";
import {
  cellAt,
  floorAt,
  floorById,
  heroCell,
  placeOf,
  snapshot,
  tileTypes,
  world,
} from "./world.js";

const MAX_DETOURS = 6;
const SHORTEST_DIRECT_MOVE = 2;

/** The short cuts that have done no harm so far. */
export const shortCuts = { move: true, fly: true };
/** Thrown when one of them has, and is switched off. */
export const harmfulShortCut = {};

let lookedAt = null;

/** The engine's state, in the form that rules are looked up in. */
export function lookAround() {
  lookedAt ??= { row: new Float64Array(MAX_VARIABLES), tiles: new Uint16Array(world.size) };
  const state = snapshot();
  lookedAt.row.set(state.row);
  for (const { index, first } of world.floors) lookedAt.tiles.set(state.floors[index], first);
  return state;
}

/** Whether a monster stands where the floor first had road, as one does that was pushed back. */
function hasStrayMonster(cell) {
  const { index, first } = floorAt(cell);
  const kindOfTile = (tile) => tileTypes[tile].kind;
  const wasRoad = kindOfTile(lab.home.floors[index][cell - first]) === "road";
  return wasRoad && kindOfTile(lookedAt.tiles[cell]) === "fight";
}

/** Where a step at a cell leaves the hero, if it starts no event; or -1. */
function arrivalAt(cell) {
  const { row, tiles } = lookedAt;
  const { kind, blocks } = tileTypes[tiles[cell]];
  if (kind === "road" || (kind === "item" && !blocks)) return cell;
  if (kind !== "stairs" && kind !== "talk") return -1;
  // No trial can be made in the middle of a play, so a stair is taken to work as it did before.
  const [move] = siteAt(cell, tiles[cell]).moves;
  const rule = ruleFor(move, row, tiles) ?? move.rules.find((it) => it.inert);
  if (!rule?.inert) return -1;
  if (rule.travels >= 0) return rule.returns === false ? -1 : rule.travels;
  return rule.enters ? cell : -1;
}

/**
 * The steps to the nearest cell that `isGoal`, over the fewest hazards; null if there is none.
 * With `fightsStrays`, a stray monster is one more hazard.
 */
function findWay(start, isGoal, fightsStrays = false) {
  const known = new Map([[start, null]]);
  for (let layer = [start], harmful = []; layer.length; [layer, harmful] = [harmful, []]) {
    for (const from of layer) {
      if (isGoal(from)) {
        const way = [];
        for (let step = known.get(from); step; step = known.get(step.from)) way.push(step);
        return way.reverse();
      }
      for (const { cell, direction } of rooms.steps[from] ?? []) {
        const to = fightsStrays && hasStrayMonster(cell) ? cell : arrivalAt(cell);
        if (to < 0 || known.has(to)) continue;
        const hazard = rooms.hazards[cell];
        const { kind } = tileTypes[lookedAt.tiles[cell]];
        // To take an item before its time may cost HP too.
        const isHazard = hazard !== null && tollOf(hazard, lookedAt.tiles, 9) > 0;
        const hurts = isHazard || kind === "item" || kind === "fight";
        const isPlain = !hurts && kind === "road";
        known.set(to, { from, to, direction, hurts, isPlain });
        (hurts ? harmful : layer).push(to);
      }
    }
  }
  return null;
}

/** Where stock mota-js sets a flight down; -1 if that is not known. */
function landingOn(floor) {
  const { flyPoint } = core.status.maps[floor.id];
  const left = core.flags.flyRecordPosition && core.getFlag("__leaveLoc__", {})[floor.id];
  const stair = floor.index >= floorAt(heroCell()).index ? "downFloor" : "upFloor";
  const block = core.status.maps[floor.id].blocks?.find(({ event }) => event?.id === stair);
  const spots = [flyPoint, left && [left.x, left.y], core.status.maps[floor.id][stair]];
  const spot = spots.find((it) => it?.length === 2) ?? (block && [block.x, block.y]);
  return spot ? cellAt(floor, ...spot) : -1;
}

async function takeShortCut(kind, action) {
  const { hp } = core.status.hero;
  await takeOne(action);
  if (!play.refusal && core.status.hero.hp >= hp) return;
  shortCuts[kind] = false;
  throw harmfulShortCut;
}

/** Fly if that saves stairs, or if there is no `way` on foot. Gives whether it did. */
async function flyAlong(way, isGoal) {
  const isNear = (floor) => {
    if (way && floor !== floorAt(way.at(-1).to)) return false;
    const rest = findWay(landingOn(floor), isGoal);
    return rest && (!way || rest.every((step) => !step.hurts && floorAt(step.to) === floor));
  };
  const offers = shortCuts.fly ? flightOffers() : [];
  const floor = offers.map((offer) => floorById(offer.leads_to)).find(isNear);
  if (!floor) return false;
  await takeShortCut("fly", `fly:${floor.id}`);
  lookAround();
  if (play.question || findWay(heroCell(), isGoal)) return true;
  shortCuts.fly = false;
  throw harmfulShortCut;
}

/** Follow a way up to its first change of floor. Gives false if the game turned the hero aside. */
async function followWay(way) {
  for (let at = 0; at < way.length; at++) {
    let last = at;
    while (way[at].isPlain && way[last + 1]?.isPlain) last += 1;
    const { x, y } = placeOf(way[last].to);
    // The engine merges two direct moves in a row, and would skip what the first one does.
    const isFar = last - at + 1 >= SHORTEST_DIRECT_MOVE && !play.lastAction.startsWith("move:");
    if (isFar && shortCuts.move && core.canMoveDirectly?.(x, y) >= 0) {
      await takeShortCut("move", `move:${x}:${y}`);
      at = last;
    } else {
      await takeOne(way[at].direction);
    }
    await closeMenus();
    if (heroCell() !== way[at].to || isPlayStopped()) return false;
    if (floorAt(way[at].to) !== floorAt(way[at].from)) break;
  }
  return true;
}

/** Go to a cell that `isGoal`, and gives whether the hero got there. Call `lookAround` first. */
export async function travel(isGoal) {
  let hasFlown = false;
  for (let detours = 0; detours < MAX_DETOURS && !isPlayStopped() && !play.question; ) {
    let way = findWay(heroCell(), isGoal);
    if (way?.length === 0) return true;
    if (!hasFlown && (await flyAlong(way, isGoal))) {
      hasFlown = true;
      continue;
    }
    way ??= findWay(heroCell(), isGoal, true);
    if (!way) return false;
    if (await followWay(way)) continue;
    detours += 1;
    lookAround();
  }
  return false;
}
