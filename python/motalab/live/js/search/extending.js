// Finding some way on to a new floor or to a win, whatever it costs. Annealing then makes it cheap.

import { lab } from "./lab.js";
import { learning } from "./learning.js";
import { anyOf, breathe, chance, msLeft } from "./pace.js";
import { rooms, tollOf } from "./rooms.js";
import {
  bagSites,
  barriers,
  barriersToKeys,
  diggingSite,
  flightSites,
  toolSites,
} from "./tools.js";
import { HP } from "./variables.js";
import { floorAt, world } from "./world.js";

/** In place of the index of a floor. */
export const A_WIN = -1;
const MAX_MOVES_ADDED = 800;
const MAX_FLIGHTS = 4;
const USES_OF_A_MOVE = 5;
/** What things cost, in usual fights. */
const COSTS = { key: 1, lackingKey: 40, lackingAtk: 100, tool: 100, noWayBack: 300, shunned: 1e6 };

function costOfTravel({ travels, returns, ending }, { known, shunned, scale }) {
  if (ending) return shunned.has(A_WIN) ? COSTS.shunned * scale : 0;
  if (travels < 0) return 0;
  const { index } = floorAt(travels);
  if (shunned.has(index)) return COSTS.shunned * scale;
  return known(index) && !returns ? COSTS.noWayBack * scale : 0;
}

/** Roughly the HP that a move costs; Infinity if it is of no use. */
function costOfMove(simulation, move, outlook) {
  const { site } = move;
  const { row, tiles } = simulation;
  const { scale, uses } = outlook;
  if (site.isAvoided) return Infinity;
  if (site.kind === "walk") return 2 * tollOf(rooms.hazards[site.cell], tiles, row[HP]);
  if (simulation.isInvincible(site)) return Infinity;
  const rule = simulation.ruleOf(move);
  const spends = rule.changes.some((it) => it.variable.kind === "stat" && it.offset < 0);
  if (rule.fails || (rule.inert && rule.travels < 0)) return Infinity;
  const used = uses.get(move) ?? [];
  if (used.length >= USES_OF_A_MOVE || (!spends && used.includes(rule))) return Infinity;
  let cost = costOfTravel(rule, outlook);
  if (rule.fights) {
    const { damage, lack } = simulation.costOfAll(site, rule);
    cost += Math.max(0, damage) * (damage < row[HP] ? 1 : 2) + lack * outlook.atkPrice;
  }
  return cost + costOfChanges(rule, row, scale);
}

function costOfChanges({ changes }, row, scale) {
  let cost = 0;
  for (const { variable, offset } of changes) {
    if (offset >= 0) continue;
    if (variable.id === HP) cost -= offset;
    if (!lab.keys.has(variable)) continue;
    const price = row[variable.id] + offset < 0 ? COSTS.lackingKey : COSTS.key;
    cost += scale * price * lab.keys.get(variable);
  }
  return cost;
}

function cheapest(simulation, sites, outlook) {
  let best = { cost: Infinity };
  for (const site of new Set(sites)) {
    for (const move of simulation.isInReach(site) ? site.moves : []) {
      const cost = (costOfMove(simulation, move, outlook) + outlook.scale / 10) * (0.5 + chance());
      if (cost < best.cost) best = { cost, move };
    }
  }
  return best;
}

/**
 * Add the cheapest moves to a plan, until it wins or reaches a floor that is not in `visited`.
 * Gives { plan, floor }, with no floor for a win; or null. It goes to the `shunned` floors last.
 */
export async function extend(simulation, plan, { visited, shunned, scale }) {
  await learning(simulation, () => simulation.run(plan));
  const steps = [...simulation.steps];
  const uses = new Map(); // the rules by which each move has been made
  // Whether a missing key or missing ATK is the easier to make up for, only trying can tell.
  const atkPrice = COSTS.lackingAtk * scale * 10 ** (2 * chance() - 1.5);
  const outlook = { known: (index) => visited.has(index), shunned, scale, uses, atkPrice };
  const isNew = ({ index }) => simulation.reached[index] === simulation.runs && !visited.has(index);
  const look = () => {
    simulation.run(steps);
    if (simulation.ending) return { plan: steps, floor: null };
    const floor = world.floors.find(isNew);
    if (floor) return { plan: steps, floor };
    let best = cheapest(simulation, [...simulation.frontier, ...bagSites(simulation)], outlook);
    // Tools are slow to try, so they are kept for when nothing else is left.
    if (best.cost > COSTS.tool * scale) {
      const toKeys = toolSites(simulation, barriersToKeys(simulation));
      const takesAny = !toKeys.length && (best.cost === Infinity || chance() < 0.1);
      const tool =
        diggingSite(simulation) ??
        anyOf(takesAny ? toolSites(simulation, barriers(simulation)) : toKeys);
      if (tool) best = { move: tool.moves[0] };
      // Past a point of no return, a flight may still lead to what was left behind.
      const flights = [...uses.keys()].filter(({ site }) => site.action?.startsWith("fly:"));
      if (best.cost === Infinity && flights.length < MAX_FLIGHTS) {
        best = cheapest(simulation, flightSites(simulation), outlook);
      }
    }
    if (best.move && best.move.site.kind !== "walk") best.rule = simulation.ruleOf(best.move);
    return best;
  };
  for (let count = 0; count < MAX_MOVES_ADDED && msLeft() > 0; count++) {
    await breathe();
    const found = await learning(simulation, look);
    if (!found.move) return found.plan ? found : null;
    uses.set(found.move, [...(uses.get(found.move) ?? []), found.rule]);
    steps.push(found.move);
  }
  return null;
}
