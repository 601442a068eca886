// The state of a game as plain numbers: reading it from the engine, and putting the engine in it.
//
// The cells of all floors are numbered in one row. A snapshot is { row, floors, cell }: the
// variables, the tile codes of each floor, and where the hero stands.

import { blockName, DIRECTIONS, kindOf, wrap } from "../blocks.js";
import { timerCanceller } from "../clock.js";
import { guarded } from "../faults.js";
import { loadGame } from "../replay.js";
import { readVariables, variables, writeVariable, writeVariables } from "./variables.js";

/** `floors` are { index, id, first, width, height }. `floorOf` gives each cell's index. */
export const world = { floors: [], floorOf: null, size: 0, varies: null, staleFloors: new Set() };
/** By code: { kind, id, name, blocks, block }. Code 0 is an empty cell; a hidden tile is road. */
export const tileTypes = [{ kind: "road", id: "", name: "", blocks: false, block: null }];

const TILE_KINDS = ["road", "wall", "fight", "item", "door", "stairs", "talk"];
const tileCodes = new Map();
/** The engine's own block for each tile that a cell has held. */
const blockSamples = new Map();
const sampleKey = (cell, code) => cell * 2 ** 16 + code;
const copyBlock = (block) => ({ ...block, event: { ...block.event } });
/** The floors of the save that was loaded last. The engine unpacks each only on first use. */
let loadedFloors = [];
let cancelTimers;

export const floorAt = (cell) => world.floors[world.floorOf[cell]];
export const cellAt = (floor, x, y) => floor.first + y * floor.width + x;
export const floorById = (id) => world.floors[core.floorIds.indexOf(id)];
export const tileIn = ({ floors }, cell) => floors[world.floorOf[cell]][cell - floorAt(cell).first];

export function placeOf(cell) {
  const floor = floorAt(cell);
  const offset = cell - floor.first;
  return { floor, x: offset % floor.width, y: Math.floor(offset / floor.width) };
}

export const isOnFloor = (floor, x, y) => x >= 0 && y >= 0 && x < floor.width && y < floor.height;

/** The cell one step away, or -1 off the map. */
export function neighbour(cell, direction) {
  const { floor, x, y } = placeOf(cell);
  const [dx, dy] = DIRECTIONS[direction];
  return isOnFloor(floor, x + dx, y + dy) ? cellAt(floor, x + dx, y + dy) : -1;
}

export function heroCell() {
  const floor = floorById(core.status.floorId);
  const { x, y } = core.status.hero.loc;
  return floor && isOnFloor(floor, x, y) ? cellAt(floor, x, y) : -1;
}

function tileCode(block) {
  const kind = block.disable ? "road" : kindOf(block);
  const blocks = !block.disable && Boolean(block.event.noPass);
  const traits = TILE_KINDS.indexOf(kind) * 4 + (block.disable ? 2 : 0) + Number(blocks);
  const key = (Number(block.id) || 0) * 32 + traits;
  if (!tileCodes.has(key)) {
    tileCodes.set(key, tileTypes.length);
    const name = blockName(block);
    tileTypes.push({ kind, id: block.event.id, name, blocks, block: copyBlock(block) });
  }
  return tileCodes.get(key);
}

/** The code of a kind of monster, which need not stand on any map. */
export function monsterTile(id) {
  const known = tileTypes.findIndex((type) => type.kind === "fight" && type.id === id);
  if (known >= 0) return known;
  return tileTypes.push({ kind: "fight", id, name: id, blocks: true, block: null }) - 1;
}

/** A floor's tiles. If they equal `known`, that same array. */
function readFloor(floor, known) {
  const blocks = core.status.maps[floor.id]?.blocks;
  if (!blocks && loadedFloors[floor.index]) return loadedFloors[floor.index];
  const codes = new Uint16Array(floor.width * floor.height);
  let isSame = Boolean(known);
  for (const block of blocks ?? []) {
    if (!block.event || !isOnFloor(floor, block.x, block.y)) continue;
    const offset = block.y * floor.width + block.x;
    codes[offset] = tileCode(block);
    if (known?.[offset] === codes[offset]) continue;
    const key = sampleKey(floor.first + offset, codes[offset]);
    if (!blockSamples.has(key)) blockSamples.set(key, copyBlock(block));
  }
  for (let offset = 0; known && offset < codes.length; offset++) {
    if (known[offset] === codes[offset]) continue;
    isSame = false;
    // The floor's graph may have taken the cell for road or wall for good.
    if (!world.varies[floor.first + offset]) world.staleFloors.add(floor.index);
    world.varies[floor.first + offset] = 1;
  }
  return isSame ? known : codes;
}

let lastFloors = [];
/** By floor: the engine's list of blocks when it was last read, and its length. */
const lastLists = [];
/** The ids of the floors whose blocks may have been changed in place since then. */
const editedFloors = new Set();

function watchEdits() {
  for (const name in core.maps) {
    if (!/^(set|hide|show|remove|replace|move|jump|animate|turn)Block/.test(name)) continue;
    wrap(core.maps, name, (edit, ...args) => {
      for (const id of [core.status.floorId, ...args.flat()]) editedFloors.add(id);
      return edit(...args);
    });
  }
}

/** Reading every floor would take longer than an action does. */
function readFloorIfChanged(floor) {
  const blocks = core.status.maps[floor.id]?.blocks;
  const [known, last] = [lastFloors[floor.index], lastLists[floor.index]];
  const isSameList = blocks && last?.blocks === blocks && last.length === blocks.length;
  if (isSameList && !editedFloors.has(floor.id)) return known;
  lastLists[floor.index] = { blocks, length: blocks?.length };
  return readFloor(floor, known);
}

export function snapshot() {
  editedFloors.add(core.status.floorId);
  lastFloors = world.floors.map(readFloorIfChanged);
  editedFloors.clear();
  editedFloors.add(core.status.floorId);
  return { row: readVariables(), floors: lastFloors, cell: heroCell() };
}

/** A snapshot with the tower's own save, and the way that the hero faces. */
export function checkpoint() {
  const { direction } = core.status.hero.loc;
  core.status.route = []; // It would only make the save longer.
  return { ...snapshot(), direction, save: JSON.stringify(core.saveData()) };
}

export async function restore({ save, floors, row }) {
  // An event that was cut short must not go on in the game that is loaded.
  cancelTimers();
  core.animateFrame.asyncId = {};
  loadedFloors = floors;
  await loadGame(JSON.parse(save));
  // A save need not hold what a script has done to the monsters.
  for (const it of variables) if (it.path[0] === "monsters") writeVariable(it, row[it.id] ?? 0);
}

/** Number the cells, and read every floor. Gives a checkpoint of the game as it stands. */
export function survey() {
  const save = JSON.stringify(core.saveData());
  watchEdits();
  cancelTimers = timerCanceller();
  world.floors = core.floorIds.map((id, index) => {
    const { map = [], width = map[0]?.length ?? 13, height = map.length } = core.floors[id];
    world.size += width * height;
    return { index, id, first: world.size - width * height, width, height };
  });
  world.floorOf = new Uint16Array(world.size);
  world.varies = new Uint8Array(world.size);
  for (const { index, id, first } of world.floors) {
    world.floorOf.fill(index, first);
    core.maps.extractBlocks?.(id);
  }
  const first = { ...snapshot(), direction: core.status.hero.loc.direction, save };
  loadedFloors = first.floors;
  return first;
}

/** The cells whose tiles differ between two snapshots. */
export function changedCells(from, to) {
  return world.floors.flatMap(({ index, first }) => {
    const [before, after] = [from.floors[index], to.floors[index]];
    if (before === after) return [];
    return [...before.keys()].filter((at) => before[at] !== after[at]).map((at) => first + at);
  });
}

/** Give a floor of the engine these tiles. */
export function writeFloor(floor, codes) {
  const map = core.status.maps[floor.id];
  map.blocks = [];
  codes.forEach((code, offset) => {
    if (!code) return;
    // A rule that was learned on one cell may leave its tile on another.
    const sample = blockSamples.get(sampleKey(floor.first + offset, code)) ?? tileTypes[code].block;
    const { x, y } = placeOf(floor.first + offset);
    map.blocks.push(Object.assign(copyBlock(sample), { x, y }));
  });
  if (!core.status.mapBlockObjs) return;
  core.maps.getMapArray(floor.id, true);
  core.maps.getMapBlocksObj(floor.id, true);
}

export function placeHero(cell, direction = "up") {
  const { floor, x, y } = placeOf(cell);
  if (core.status.floorId !== floor.id) {
    Object.assign(core.status, { floorId: floor.id, thisMap: core.status.maps[floor.id] });
    core.maps.extractBlocks?.(floor.id);
    if (core.bigmap) Object.assign(core.bigmap, { width: floor.width, height: floor.height });
  }
  core.status.hero.loc = { x, y, direction };
}

/** Have the engine work out the zones and auras of the hero's floor. That may fail in a trial. */
export const updateZones = () => guarded(() => core.updateCheckBlock?.(core.status.floorId));

/** Put the engine in a state that need never have come about in play. */
export function impose({ row, floors }) {
  const present = snapshot();
  writeVariables(present.row, row);
  for (const floor of world.floors) {
    const [now, wanted] = [present.floors[floor.index], floors[floor.index]];
    if (now !== wanted && now.some((code, at) => code !== wanted[at])) writeFloor(floor, wanted);
  }
}
