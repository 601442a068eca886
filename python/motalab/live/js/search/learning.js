// Closing the gaps that a simulation meets, by asking the engine.

import { meetMonster } from "./fights.js";
import { lab } from "./lab.js";
import { breathe, news } from "./pace.js";
import { measureFloor } from "./rooms.js";
import { gap, Simulation } from "./simulation.js";
import { learnRule, revive } from "./trials.js";
import { floorAt } from "./world.js";

let scout = null;

/** Whether the hero can walk back after a move that travels. */
async function leadsBack(move, rule, state) {
  scout ??= Object.assign(new Simulation(), { isScout: true });
  scout.setRoot(state);
  return learning(scout, () => {
    scout.reset();
    scout.apply(move, rule);
    scout.spread();
    return scout.isOpen(state.cell) || (move.site.cell >= 0 && scout.isInReach(move.site));
  });
}

/** Learn what `simulation` has just found missing. */
export async function closeGap(simulation) {
  const { need, move, rule, cell } = gap;
  const state = simulation.state(move ? simulation.standFor(move.site) : cell);
  await breathe();
  await revive();
  news.trials += 1;
  if (need === "floor") measureFloor(floorAt(cell), state);
  else if (need === "monster") meetMonster(move.site, state, lab.home.floors);
  else if (need === "rule") await learnRule(move, state, simulation.tiles);
  else rule.returns = await leadsBack(move, rule, state);
}

/** The result of `work`, which is begun again after each gap that `simulation` meets in it. */
export async function learning(simulation, work) {
  for (;;) {
    try {
      return work();
    } catch (error) {
      if (error !== gap) throw error;
    }
    await closeGap(simulation);
  }
}
