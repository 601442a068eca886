// What a state is worth when no win is in sight: its HP, and what its stats and keys will save.

import { costOfFight, meetMonster } from "./fights.js";
import { lab } from "./lab.js";
import { siteAt } from "./model.js";
import { breathe } from "./pace.js";
import { revive } from "./trials.js";
import { GOLD, HP } from "./variables.js";
import { tileTypes } from "./world.js";

const FIGHTS_AHEAD = 40;
const MAX_KINDS = 12;
/** In usual fights: the damage above which a monster would rather be avoided. */
const AVOIDED_DAMAGE = 4;
const GOLD_SHARE = 0.2;

/** The commonest kinds of monster on some floors, each { monster, share }. */
async function threatsOn(floors, state) {
  const kinds = new Map();
  for (const { index, first } of floors) {
    state.floors[index].forEach((tile, at) => {
      if (tileTypes[tile].kind !== "fight") return;
      if (!kinds.has(tile)) kinds.set(tile, { site: siteAt(first + at, tile), count: 0 });
      kinds.get(tile).count += 1;
    });
  }
  const common = [...kinds.values()].sort((a, b) => b.count - a.count).slice(0, MAX_KINDS);
  const total = common.reduce((sum, { count }) => sum + count, 0);
  await revive();
  for (const { site } of common) {
    await breathe();
    if (!site.monster) meetMonster(site, state, lab.home.floors);
  }
  return common.map(({ site, count }) => ({ monster: site.monster, share: count / total }));
}

/**
 * A score for runs like the simulation's last, which has `floors` ahead of it. `scale` is the HP of
 * a usual fight, and `boldness` weighs stats and keys against HP.
 */
export async function prospects(simulation, floors, scale, boldness) {
  const threats = await threatsOn(floors, simulation.state());
  const worths = [...lab.keys].map(([{ id }, worth]) => ({ id, worth: scale * worth }));
  for (const [id, name] of [[GOLD, "money"], [simulation.experience, "exp"]]) {
    const reward = ({ site }) => Number(core.material.enemys[tileTypes[site.tile].id][name]) || 0;
    const usual = threats.reduce((sum, { monster, share }) => sum + share * reward(monster), 0);
    if (usual > 0) worths.push({ id, worth: (GOLD_SHARE * scale) / usual });
  }
  const ceiling = AVOIDED_DAMAGE * scale;
  return ({ row, tiles }) => {
    let value = 0;
    for (const { id, worth } of worths) value += worth * Math.min(row[id], 2 ** 40);
    for (const { monster, share } of threats) {
      const { damage, lack } = costOfFight(monster, row, tiles);
      const cost = lack === Infinity ? 0 : Math.max(0, damage) * (1 + lack / 4);
      value -= FIGHTS_AHEAD * share * ceiling * Math.log1p(cost / ceiling);
    }
    return row[HP] + boldness * (value || 0);
  };
}
