// What the things in the bag may be good for, the flight among them.

import { SCREENS } from "../offers.js";
import { lab } from "./lab.js";
import { actionSite, toolSite } from "./model.js";
import { rooms } from "./rooms.js";
import { variables } from "./variables.js";
import { tileTypes, world } from "./world.js";

/** By tool and tile: whether the tool has changed the map when it was used on such a tile. */
const toolEffects = new Map();

function heldThings({ row }) {
  const held = variables.filter((it) => it.kind === "item" && row[it.id] > 0 && !lab.keys.has(it));
  return held.flatMap(({ key, varies }) => {
    const { cls, useItemEffect, useItemEvent } = core.material.items[key] ?? {};
    const isUsable = (useItemEffect || useItemEvent) && !SCREENS.includes(key);
    if (cls === "equips") return [{ cls, action: `equip:${key}` }];
    return isUsable ? [{ cls, action: `item:${key}`, wasFound: varies }] : [];
  });
}

/** Most things that last are screens or settings. A skill changes what damage depends on. */
function mayBeSkill({ moves: [{ rules }] }) {
  const arms = ({ changes }) => changes.some(({ variable }) => variable.decidesDamage);
  return !rules.length || rules.some(arms);
}

/** Using or wearing what is held, wherever the hero stands. */
export const bagSites = (simulation) =>
  heldThings(simulation).flatMap(({ cls, action, wasFound }) => {
    const site = actionSite(action);
    return cls !== "constants" || (wasFound && mayBeSkill(site)) ? [site] : [];
  });

function openRoad(simulation) {
  const cells = [...rooms.measured].flatMap(([index, codes]) => {
    return [...codes.keys()].map((at) => world.floors[index].first + at);
  });
  const isRoad = (cell) => tileTypes[simulation.tiles[cell]].kind === "road";
  return cells.filter((cell) => isRoad(cell) && simulation.isOpen(cell));
}

/** The steps from the open area at a blocking tile, behind which there is more to reach. */
export function barriers(simulation) {
  const { tiles } = simulation;
  return openRoad(simulation).flatMap((stand) => {
    const hides = ({ cell }) => {
      const isSame = (it) => tiles[it.cell] === tiles[cell];
      const isNew = (it) => !simulation.isOpen(it.cell) && !isSame(it);
      const beyond = rooms.steps[cell];
      const leadsOn = (it) => isNew(it) || (isSame(it) && rooms.steps[it.cell].some(isNew));
      return tileTypes[tiles[cell]].blocks && beyond.some(leadsOn);
    };
    return rooms.steps[stand].filter(hides).map((step) => ({ stand, ...step }));
  });
}

/**
 * How many steps behind the barrier on `start` the nearest tile lies that `isPrize`, or Infinity.
 * With `digsOn`, the way may lead through more tiles like that barrier.
 */
function depthOfPrize(simulation, start, isPrize, digsOn) {
  const { tiles } = simulation;
  const depths = new Map([[start, 0]]);
  for (const [from, depth] of depths) {
    for (const { cell } of rooms.steps[from]) {
      if (depths.has(cell) || simulation.isOpen(cell)) continue;
      const type = tileTypes[tiles[cell]];
      if (isPrize(type) && !simulation.isInReach({ cell, tile: tiles[cell] })) return depth;
      if (!type.blocks || (digsOn && tiles[cell] === tiles[start])) depths.set(cell, depth + 1);
    }
  }
  return Infinity;
}

/** The steps at the barriers that alone hold back one of the rarest keys. */
export function barriersToKeys(simulation) {
  const rarest = Math.max(...lab.keys.values());
  const ids = [...lab.keys].filter(([, worth]) => worth > rarest / 2).map(([{ key }]) => key);
  const isKey = ({ id }) => ids.includes(id);
  const hidesKey = ({ cell }) => depthOfPrize(simulation, cell, isKey) < Infinity;
  return barriers(simulation).filter(hidesKey);
}

/** The use of a lasting tool that digs towards the nearest item or person; or undefined. */
export function diggingSite(simulation) {
  const isPrize = ({ kind, block }) => kind === "item" || block?.event.cls.startsWith("npc");
  const tools = heldThings(simulation).filter(({ cls }) => cls === "constants");
  let best = { depth: Infinity };
  for (const step of tools.length ? barriers(simulation) : []) {
    const [site] = toolSites(simulation, [step], tools);
    const depth = site ? depthOfPrize(simulation, step.cell, isPrize, true) : Infinity;
    if (depth < best.depth) best = { depth, site };
  }
  return best.site;
}

/** The uses of tools that open one of `steps`. Each tool is tried once on each kind of tile. */
export function toolSites(simulation, steps, things = heldThings(simulation)) {
  const tools = things.filter(({ cls }) => cls !== "equips");
  return steps.flatMap(({ stand, cell, direction }) =>
    tools.flatMap(({ action }) => {
      const key = `${action} ${simulation.tiles[cell]}`;
      if (toolEffects.get(key) === false) return [];
      const site = toolSite(action, stand, direction);
      if (!toolEffects.has(key)) {
        const { fails, puts } = simulation.ruleOf(site.moves[0]);
        toolEffects.set(key, !fails && puts.some((it, at) => at % 2 === 0 && it === cell));
      }
      return toolEffects.get(key) ? [site] : [];
    }),
  );
}

/** A flight to each floor that the hero has been on, and can no longer walk to. */
export function flightSites(simulation) {
  const kindAt = (cell) => tileTypes[simulation.tiles[cell]].kind;
  // Some towers let the hero fly only from beside a stair.
  const isByStair = (cell) => rooms.steps[cell].some((step) => kindAt(step.cell) === "stairs");
  const stand = openRoad(simulation).findLast(isByStair);
  const isCutOff = ([index, codes]) =>
    !codes.some((_code, at) => simulation.isOpen(world.floors[index].first + at));
  const floors = stand === undefined ? [] : [...rooms.measured].filter(isCutOff);
  return floors.map(([index]) => toolSite(`fly:${world.floors[index].id}`, stand, "up"));
}
