// The search of a tower, as the host sees it. docs/towers.md says how it works.

import { nothing } from "../canvas.js";
import { explore } from "./exploring.js";
import { improveRoute } from "./improving.js";
import { openLab } from "./lab.js";
import { news, pace, runSlice, seedDice } from "./pace.js";
import { installReading } from "./reads.js";
import { openRooms } from "./rooms.js";
import { watchTrials } from "./trials.js";
import { survey } from "./world.js";

let isOver = false;
let failure = null;

async function runSearch(actions) {
  const home = survey();
  openRooms();
  // A common plugin writes each item's effect on the map, and takes a third of the time for it.
  if (core.getItemDetail) core.getItemDetail = nothing;
  installReading();
  watchTrials();
  await openLab(home);
  if (actions) return improveRoute(home, actions);
  const win = await explore(home);
  if (!win) return undefined;
  news.obstacle = null;
  return improveRoute(home, win, true);
}

/** Prepare to search from where the game stands: to improve `actions`, or if null for a win. */
export function startSearch(actions, seed) {
  seedDice(seed);
  pace.resume = async () => {
    try {
      await runSearch(actions);
    } catch (error) {
      failure = error;
    }
    isOver = true;
    pace.pause();
  };
}

/** Search for one slice. Gives the news: each route is better than the one before. */
export async function goOnSearching(secondsLeft) {
  await runSlice(secondsLeft);
  if (failure) throw failure;
  return { ...news, routes: news.routes.splice(0), over: isOver };
}
