// The measured model: what can be done at each tile, and the rules learned by trying it.
//
// A site is a tile on a cell, or a thing that can be done anywhere. A move is a site with answers
// to its menus. A rule says what a move did in one trial, and for which states that should hold.

import { knowledge } from "./variables.js";
import { placeOf, tileTypes, world } from "./world.js";

export const ANYWHERE = -1;
const MAX_MOVES = 60;
const CELL_SCRIPTS = ["events", "beforeBattle", "afterBattle", "afterGetItem", "afterOpenDoor"];

const sitesByKey = new Map();
const sharedRules = new Map();
/** The sites that did nothing in any state so far, such as walls with a script. */
const barrenSites = new Set();
let barrenVersion = 0;

export function moveOf(site, answers) {
  const key = answers.join();
  let move = site.moves.find((known) => known.key === key);
  if (!move) site.moves.push((move = { site, answers, key, rules: [] }));
  return move;
}

export function offerAnswers(move, answers) {
  for (const answer of answers) {
    if (move.site.moves.length < MAX_MOVES) moveOf(move.site, [...move.answers, answer]);
  }
}

function siteFor(key, cell, tile, kind, action) {
  if (!sitesByKey.has(key)) {
    const traits = { shared: null, monster: null, barren: false, doubts: 0, isAvoided: false };
    const site = { cell, tile, kind, action, facing: null, moves: [], ...traits };
    moveOf(site, []);
    sitesByKey.set(key, site);
  }
  return sitesByKey.get(key);
}

export function siteAt(cell, tile) {
  const key = cell * 2 ** 16 + tile;
  if (sitesByKey.has(key)) return sitesByKey.get(key);
  const site = siteFor(key, cell, tile, tileTypes[tile].kind, null);
  const { floor, x, y } = placeOf(cell);
  const isScripted = CELL_SCRIPTS.some((name) => core.floors[floor.id][name]?.[`${x},${y}`]);
  if (!isScripted && site.kind !== "stairs") {
    // Tiles of one kind on one floor act alike, so one trial serves them all.
    const family = floor.index * 2 ** 16 + tile;
    site.shared = sharedRules.get(family) ?? sharedRules.set(family, []).get(family);
  }
  return site;
}

/** A replay's action that needs no tile, such as "equip:sword"; or "level:N", a level-up. */
export const actionSite = (action) => siteFor(action, ANYWHERE, 0, "use", action);
/** A tool that acts on the map, used on one cell while the hero faces one way. */
export function toolSite(action, cell, facing) {
  return Object.assign(siteFor(`${action} ${cell} ${facing}`, cell, 0, "use", action), { facing });
}
/** The first step onto a cell that costs HP to enter. */
export const hazardSite = (cell) => siteFor(-1 - cell, cell, 0, "walk", null);

/** A rule that does nothing. All rules have these fields, so that V8 gives them one shape. */
export const blankRule = () => ({
  /** { variable, low, high, tested }; `tested` if a condition of an event gave the range. */
  guards: [],
  tileGuards: [], // cell, tile, ...
  fails: false,
  /** Whether it fights, by how the damage counts: 1, or -1 where a fight heals. */
  fights: 0,
  /** The sites of the monsters that its event makes the hero fight. */
  foes: [],
  /** Set if its fight was free, so that the trial says nothing of one that is not. */
  wasFree: false,
  changes: [], // { variable, slope, offset }: the new value is slope × old + offset
  /** The flags to which it does more than add, so that it holds only for their present values. */
  erratic: [],
  leaves: -1, // the tile that it leaves on its own cell
  puts: [], // cell, tile, ...
  enters: false,
  travels: -1,
  /** Whether the hero can walk back from where it travels; null until that is known. */
  returns: null,
  ending: null,
  answers: [],
  // The rest is derived, by `refreshRule`.
  version: -1,
  checks: [], // id, low, high, ...
  inert: false,
  gift: false,
  endless: false,
});

/** Work out again what follows from the variables that are known to vary. */
export function refreshRule(rule) {
  const isTally = (variable, tested) =>
    variable.counter && !tested && !rule.erratic.includes(variable);
  const matters = ({ variable, tested }) =>
    variable.varies && !variable.fleeting && !isTally(variable, tested);
  rule.version = knowledge.version;
  rule.checks = rule.guards.filter(matters).flatMap((it) => [it.variable.id, it.low, it.high]);
  const changes = rule.changes.filter(({ variable }) => !variable.counter && !variable.fleeting);
  const isQuiet = !rule.fails && !rule.fights && !rule.ending && !rule.puts.length;
  rule.inert = isQuiet && rule.leaves < 0 && !changes.length;
  const isGain = ({ variable, slope, offset }) =>
    variable.kind === "flag" || (slope === 1 && offset > 0);
  rule.gift = isQuiet && rule.leaves >= 0 && rule.travels < 0 && changes.every(isGain);
  const isFree = changes.every((it) => it.variable.kind !== "flag" && isGain(it));
  rule.endless = isQuiet && rule.leaves < 0 && changes.length > 0 && isFree;
}

function firstThatHolds(rules, row, tiles) {
  search: for (let index = 0; index < rules.length; index++) {
    const rule = rules[index];
    if (rule.version !== knowledge.version) refreshRule(rule);
    const { checks, tileGuards } = rule;
    for (let at = 0; at < checks.length; at += 3) {
      const value = row[checks[at]];
      if (value < checks[at + 1] || value > checks[at + 2]) continue search;
    }
    for (let at = 0; at < tileGuards.length; at += 2) {
      if (tiles[tileGuards[at]] !== tileGuards[at + 1]) continue search;
    }
    return rule;
  }
  return null;
}

/** The first rule of a move that holds in a state; null if the move must be tried there. */
export function ruleFor(move, row, tiles) {
  const own = firstThatHolds(move.rules, row, tiles);
  const { shared } = move.site;
  return own ?? (shared && !move.answers.length ? firstThatHolds(shared, row, tiles) : null);
}

export function addRule(move, rule) {
  const { site } = move;
  const isLocal = rule.travels < 0 && !rule.puts.length && !rule.tileGuards.length;
  const isShared = site.shared && isLocal && !rule.answers.length && !rule.fails;
  // A fight that was free has told less than this one.
  (isShared ? site.shared : move.rules)[rule.wasFree || !rule.fights ? "push" : "unshift"](rule);
  if (isShared || site.kind === "stairs" || site.kind === "fight") findCounters(site, rule);
}

/** A flag that several unrelated plain moves write is a counter, such as of kills. */
function findCounters(site, rule) {
  const writer = site.kind === "stairs" ? site : `${world.floorOf[site.cell]} ${site.tile}`;
  for (const { variable, slope, offset } of rule.changes) {
    const { kind, counter, path, writers, decidesDamage } = variable;
    if (kind !== "flag" || counter || path[2] === "__visited__") continue;
    const isSteady = slope ? offset > 0 && !rule.erratic.includes(variable) : !decidesDamage;
    if (!isSteady || writers.add(writer).size < 4) continue;
    variable.counter = true;
    knowledge.version += 1;
  }
}

/** The engine did not do what a site's rule said. Try it again, and generalize less. */
export function doubt(site) {
  site.doubts += 1;
  site.shared = null;
  for (const move of site.moves) move.rules = [];
}

/** Leave out of the map a site that is no better than a wall. */
export function markBarren(site) {
  site.barren = true;
  barrenSites.add(site);
  world.staleFloors.add(world.floorOf[site.cell]);
}

/** Put back the barren sites that read a variable which has turned out to vary. */
export function reviewBarren() {
  if (barrenVersion === knowledge.version) return;
  barrenVersion = knowledge.version;
  for (const site of barrenSites) {
    const rules = [...site.moves[0].rules, ...(site.shared ?? [])];
    rules.forEach(refreshRule);
    if (rules.length && rules.every((rule) => !rule.checks.length)) continue;
    site.barren = false;
    barrenSites.delete(site);
    world.staleFloors.add(world.floorOf[site.cell]);
  }
}
