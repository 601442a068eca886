// In which states the rule of a trial may be trusted to hold.

import { DIRECTIONS } from "../blocks.js";
import { lab } from "./lab.js";
import { changedVariables, HP, HP_MAX, isCode, LEVEL } from "./variables.js";
import { neighbour, tileIn, tileTypes } from "./world.js";

/** Gold, experience, mana and the like. */
const isWealth = ({ kind, id }) => kind === "stat" && id > LEVEL;

function readingGuards({ before, after, reads }, site, didNothing) {
  const changed = new Set(changedVariables(before.row, after.row));
  const guards = [...reads.ranges].map(([variable, [low, high]]) => {
    return { variable, low, high, tested: true };
  });
  for (const variable of new Set([...reads.read, ...reads.written, ...changed])) {
    const value = before.row[variable.id] ?? 0;
    const isDoubted = site.doubts > 0 && variable.id !== HP;
    const exact = { variable, low: value, high: value, tested: isDoubted };
    // Status bars read the keys all the time. A move that spends some is checked for that.
    if (lab.keys.has(variable) && !isDoubted) continue;
    const isShare = variable.id === HP_MAX && site.kind === "use";
    if (isDoubted || isShare || variable.kind === "flag" || isCode(value)) guards.push(exact);
    // What a script denies to a poor hero, it may grant to a richer one.
    else if (didNothing && isWealth(variable)) guards.push({ ...exact, low: -Infinity });
    else if (variable.kind !== "item" || changed.has(variable)) continue;
    // A list of all that is held is for display.
    else if (value > 0 && reads.listsBag && site.kind !== "use") continue;
    else guards.push(didNothing || value < 1 ? exact : { ...exact, low: 1, high: Infinity });
  }
  return guards;
}

/** With less than a move has spent, it must be tried again: it may fail, or take what is left. */
function spendingGuards({ changes }, site, { after }) {
  return changes.flatMap(({ variable, slope, offset }) => {
    const isSpent = slope === 1 && offset < 0 && variable.kind !== "flag";
    // Lacking HP and keys are counted as a shortfall, and the tower itself may allow a debt.
    const isKey = site.kind === "door" && lab.keys.has(variable);
    const mayLack = variable.id <= LEVEL || isKey || after.row[variable.id] < 0;
    return isSpent && !mayLack ? [{ variable, low: -offset, high: Infinity, tested: true }] : [];
  });
}

/** The ranges of the variables in which a rule holds. They take in the `state` that asked. */
export function guardsOf(trial, site, rule, state, didNothing) {
  const guards = [...readingGuards(trial, site, didNothing), ...spendingGuards(rule, site, trial)];
  return guards.map((guard) => {
    const value = state.row[guard.variable.id] ?? 0;
    return { ...guard, low: Math.min(guard.low, value), high: Math.max(guard.high, value) };
  });
}

/** The tiles that must be as in the trial, which has `changed` some cells: cell, tile, ... */
export function tileGuardsOf({ before, reads }, site, changed) {
  const cells = [...reads.cells];
  if (site.facing) {
    const around = Object.keys(DIRECTIONS).map((direction) => neighbour(site.cell, direction));
    cells.push(...changed, ...around.filter((cell) => cell >= 0));
  }
  if (reads.monstersLeft) {
    // While any is left, it is enough that the last stays. Else none may have come back.
    const { floor, answer } = reads.monstersLeft;
    const codes = (answer ? before : lab.home).floors[floor.index];
    const monsters = [...codes.keys()].filter((at) => tileTypes[codes[at]].kind === "fight");
    cells.push(...monsters.slice(answer ? -2 : 0).map((at) => floor.first + at));
  }
  return cells.flatMap((cell) => [cell, tileIn(before, cell)]);
}
