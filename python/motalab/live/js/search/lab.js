// What holds everywhere in a tower: its keys, its levels and its cap on HP.

import { finite } from "../blocks.js";
import { itemVariable } from "./variables.js";
import { restore, tileTypes } from "./world.js";

/**
 * `home` is the checkpoint that brings a stopped game back to life. `keys` are the variables that
 * doors take, each with a worth from 1 up, by its rarity. `levels` holds the experience that each
 * level needs. `cap` is the most HP as a multiple of the stat `hpmax`, or 0 if there is no limit.
 */
export const lab = { home: null, cap: 0, keys: new Map(), levels: [] };

function findKeys(home) {
  const counts = new Map();
  for (const code of home.floors.flatMap((codes) => [...codes])) {
    const { kind, id } = tileTypes[code];
    if (kind === "item" && id.endsWith("Key")) counts.set(id, (counts.get(id) ?? 0) + 1);
  }
  const commonest = Math.max(...counts.values());
  for (const [id, count] of counts) {
    const worth = Math.min(8, Math.sqrt(commonest / count));
    if (core.material.items[id].cls !== "items") lab.keys.set(itemVariable(id), worth);
  }
}

/** Fill in `lab`, from the checkpoint `home`. */
export async function openLab(home) {
  lab.home = home;
  findKeys(home);
  await restore(home);
  const levelsUp = core.flags.enableLevelUp ?? core.flags.statusBarItems?.includes("enableLevelUp");
  lab.levels = (levelsUp ? core.firstData.levelUp : []).map(({ need }) => {
    return finite(core.calValue(need)) ?? Infinity;
  });
  const hpMax = finite(core.status.hero.hpmax) ?? 0;
  const high = (core.status.hero.hp = 100 * Math.abs(hpMax) + 100);
  core.updateStatusBar();
  if (core.status.hero.hp < high && hpMax > 0) lab.cap = core.status.hero.hp / hpMax;
}
