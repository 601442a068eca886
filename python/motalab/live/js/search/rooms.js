// A floor as a graph: each stretch of plain road is one node, and so is every other cell.

import { DIRECTIONS, finite } from "../blocks.js";
import { siteAt } from "./model.js";
import { HP, variables, writeVariable } from "./variables.js";
import {
  cellAt,
  impose,
  neighbour,
  placeHero,
  placeOf,
  tileTypes,
  world,
  updateZones,
  writeFloor,
} from "./world.js";

const OPPOSITE = { up: "down", down: "up", left: "right", right: "left" };
export const PLENTY_OF_HP = 2 ** 30;

/**
 * By cell: its `node`; the cells that the hero can step at from it, in `steps`; for a node, the
 * nodes beside it, in `links`; for a cell that costs HP to enter, its `hazards`; and for a monster,
 * the hazards that it is `guarding`. `measured` holds the indices of the floors that are known.
 */
export const rooms = {
  node: null,
  steps: [],
  links: [],
  hazards: [],
  guarding: [],
  measured: new Map(),
};

export function openRooms() {
  rooms.node = new Int32Array(world.size);
  for (const name of ["steps", "links", "hazards", "guarding"]) {
    rooms[name] = new Array(world.size).fill(null);
  }
}

function measureSteps(floor, codes) {
  const allows = (cell, direction) => {
    const { x, y } = placeOf(cell);
    return core.canMoveHero(x, y, direction, floor.id);
  };
  const cells = [...codes.keys()].map((at) => floor.first + at);
  const exits = cells.map((cell) =>
    Object.keys(DIRECTIONS).filter((to) => neighbour(cell, to) >= 0 && allows(cell, to)),
  );
  for (const cell of cells) {
    // A step onto road with no step back is left out: the model's walks can all be undone.
    const canReturn = (to, next) =>
      tileTypes[codes[next - floor.first]].kind !== "road" ||
      exits[next - floor.first].includes(OPPOSITE[to]);
    rooms.steps[cell] = exits[cell - floor.first]
      .map((direction) => ({ direction, cell: neighbour(cell, direction) }))
      .filter((step) => canReturn(step.direction, step.cell));
  }
}

function walkingDamage(floor) {
  updateZones();
  const entries = Object.entries(core.status.checkBlock?.damage ?? {});
  const harmful = entries.filter(([, damage]) => finite(damage) > 0);
  const cellOf = (at) => cellAt(floor, ...at.split(",").map(Number));
  return new Map(harmful.map(([at, damage]) => [cellOf(at), damage]));
}

/** A hazard costs `fixed` HP and a `share` of the rest, until one of its `sources` is gone. */
function measureHazards(floor, codes) {
  const high = walkingDamage(floor);
  if (!high.size) return;
  writeVariable(variables[HP], PLENTY_OF_HP / 2);
  const low = walkingDamage(floor);
  for (const [cell, damage] of low) {
    const share = ((high.get(cell) ?? damage) - damage) / (PLENTY_OF_HP / 2);
    const fixed = Math.round(damage - (share * PLENTY_OF_HP) / 2);
    rooms.hazards[cell] = { fixed, share, sources: [], pounces: false };
  }
  codes.forEach((code, at) => {
    if (tileTypes[code].kind !== "fight") return;
    writeFloor(floor, codes.with(at, 0));
    const left = walkingDamage(floor);
    const eased = [...low.keys()].filter((cell) => (left.get(cell) ?? 0) < low.get(cell));
    if (eased.length) rooms.guarding[floor.first + at] = eased;
    for (const cell of eased) {
      const part = 1 - (left.get(cell) ?? 0) / low.get(cell);
      rooms.hazards[cell].sources.push({ cell: floor.first + at, tile: code, part });
    }
  });
  writeFloor(floor, codes);
}

/** A cell beside a monster that pounces is shut until that monster is gone. */
function measureAmbushes(floor, codes) {
  updateZones();
  for (const [at, monsters] of Object.entries(core.status.checkBlock?.ambush ?? {})) {
    const cell = cellAt(floor, ...at.split(",").map(Number));
    const sources = monsters.map(([x, y]) => {
      const source = cellAt(floor, x, y);
      (rooms.guarding[source] ??= []).push(cell);
      return { cell: source, tile: codes[source - floor.first], part: 1 / monsters.length };
    });
    rooms.hazards[cell] = { fixed: 1, share: 0, sources, pounces: true };
  }
}

/** The HP that a step onto a hazard costs. */
export function tollOf({ fixed, share, sources }, tiles, hp) {
  let left = 1;
  for (const { cell, tile, part } of sources) if (tiles[cell] !== tile) left -= part;
  return left < 1e-6 ? 0 : Math.max(1, Math.floor(left * (fixed + share * hp) + 1e-6));
}

/** Ask the engine where the hero can step on a floor, and at what cost. */
export function measureFloor(floor, state) {
  const codes = state.floors[floor.index];
  impose(state);
  placeHero(floor.first);
  writeVariable(variables[HP], PLENTY_OF_HP);
  updateZones();
  measureSteps(floor, codes);
  measureHazards(floor, codes);
  measureAmbushes(floor, codes);
  rooms.measured.set(floor.index, codes);
  linkFloor(floor);
}

export function linkFloor(floor) {
  const codes = rooms.measured.get(floor.index);
  if (!codes) return;
  const cells = [...codes.keys()].map((at) => floor.first + at);
  const kindAt = (cell) => (world.varies[cell] ? "" : tileTypes[codes[cell - floor.first]].kind);
  const isRoad = (cell) => kindAt(cell) === "road" && !rooms.hazards[cell];
  const isWall = (cell) =>
    kindAt(cell) === "wall" ||
    (kindAt(cell) === "talk" && siteAt(cell, codes[cell - floor.first]).barren);
  rooms.node.fill(-1, floor.first, floor.first + codes.length);
  const members = new Map();
  for (const first of cells) {
    if (rooms.node[first] >= 0) continue;
    const room = [first];
    rooms.node[first] = first;
    for (const cell of isRoad(first) ? room : []) {
      for (const step of rooms.steps[cell]) {
        if (rooms.node[step.cell] >= 0 || !isRoad(step.cell)) continue;
        rooms.node[step.cell] = first;
        room.push(step.cell);
      }
    }
    members.set(first, room);
  }
  for (const [node, room] of members) {
    const beside = room.flatMap((cell) => rooms.steps[cell].map((step) => step.cell));
    const others = new Set(beside.filter((it) => !isWall(it)).map((it) => rooms.node[it]));
    others.delete(node);
    rooms.links[node] = [...others];
  }
}
