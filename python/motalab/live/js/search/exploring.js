// Solving from a starting point, one new floor at a time.
//
// Each stage extends the plan to a new floor, and anneals its last moves until the hero can afford
// it. The engine then plays the plan, and later stages start from checkpoints along that play.

import { floorTitle, nameOf } from "../blocks.js";
import { realTime } from "../clock.js";
import { play } from "../replay.js";
import { anneal, usualDamage } from "./annealing.js";
import { A_WIN, extend } from "./extending.js";
import { lab } from "./lab.js";
import { learning } from "./learning.js";
import { doubt } from "./model.js";
import { chance, msLeft, news } from "./pace.js";
import { perform } from "./performing.js";
import { prospects } from "./prospects.js";
import { Simulation } from "./simulation.js";
import { HP } from "./variables.js";
import { checkpoint, floorAt, heroCell, placeOf, tileTypes, world } from "./world.js";

const MOVES_A_CHECKPOINT = 25;
const OPEN_MOVES = 80;
const MAX_KEY_WORTH = 64;
const STAGE_HEAT = 0.5;
const STAGE_MS = 1200;
const FAILURES_A_TRY = 7;
const FAILURES_A_CHAPTER = 2;
const MAX_CHAPTERS = 20;
const CHAPTER_CARE = 0.6;
const FRUITLESS_TRIES = 3;
/** The share of the time in which chapters are tried. The rest improves the best win. */
const CHAPTERS_SHARE = 0.7;
/** The search runs this many times as long as the engine takes to play its plans. */
const SEARCH_PER_PLAY = 4;

function describeObstacle(floor, { move: { site }, what, needs, has }) {
  const { floor: own, x, y } = placeOf(Math.max(0, site.cell));
  const name = site.action ?? tileTypes[site.tile].name;
  const lacking = what === "hp" || what === "atk" ? what : nameOf(what);
  const place = { kind: site.kind, name, floor: own.id, x, y };
  return { leads_to: floor ? floorTitle(floor.id) : null, ...place, lacking, needs, has };
}

class Expedition {
  simulation = Object.assign(new Simulation(), { paysWayBack: true });
  /** What the engine has played: { point, plan, actions, visited }, each from the one before. */
  legs;
  /** The moves after the last leg, which may still change, and all the floors reached. */
  plan = [];
  visited;
  isPlayed = true;
  playMs = 0;
  playedAt = 0;
  failures = 0;
  isStuck = false;
  isWin = false;
  obstacle = null;
  /** Of the ways on that the hero could not afford, the nearest: { plan, floor, lack }. */
  nearMiss = null;
  shunned = new Set();

  /**
   * `record` is shared by all tries: the most floors that one has reached, and its HP.
   * `care` multiplies the annealing of each stage.
   */
  constructor(home, record, care) {
    this.care = care;
    this.visited = new Set([floorAt(home.cell).index]);
    this.legs = [{ point: home, plan: [], actions: [], visited: this.visited }];
    this.record = record;
  }

  /** Take back legs, until at least `count` moves are open to change. */
  reopen(count) {
    while (this.plan.length < count && this.legs.length > 1) {
      const { plan } = this.legs.pop();
      this.plan = plan.concat(this.plan);
      if (this.nearMiss) this.nearMiss.plan = plan.concat(this.nearMiss.plan);
    }
    this.simulation.setRoot(this.legs.at(-1).point);
  }

  /** Have the engine play the open moves, and keep the part that holds. Gives a win's actions. */
  async playOut() {
    const began = realTime();
    const [kept, { point, visited }] = [this.legs.length, this.legs.at(-1)];
    const [planned, foreseen] = [new Set(this.plan), this.visited];
    let leg, taken, played;
    const onStart = () => {
      this.legs.length = kept;
      [leg, taken, played] = [[], 0, { count: 0, hp: point.row[HP] }];
      this.visited = new Set(visited);
    };
    const afterMove = (move, actions) => {
      if (planned.has(move)) leg.push(move);
      if (heroCell() >= 0) this.visited.add(floorAt(heroCell()).index);
      played = { count: actions.length, hp: core.status.hero.hp };
      if (leg.length < MOVES_A_CHECKPOINT) return;
      const part = { plan: leg, actions: actions.slice(taken), visited: new Set(this.visited) };
      // The later moves count on the hazards that the plan has crossed up to here.
      const walks = leg.filter(({ site }) => site.kind === "walk").map(({ site }) => site.cell);
      const crossed = new Set([...(this.legs.at(-1).point.crossed ?? []), ...walks]);
      this.legs.push({ point: { ...checkpoint(), crossed }, ...part });
      [leg, taken] = [[], actions.length];
    };
    const earlier = this.legs.flatMap((it) => it.actions);
    const result = await perform(this.simulation, this.plan, point, { onStart, afterMove });
    if (play.ending?.won) return earlier.concat(result.actions);
    this.report(earlier.concat(result.actions.slice(0, played.count)), played.hp);
    // A floor that free stairs lead to counts as reached, even if the hero had nothing to do there.
    if (!result.failed.length) this.visited = new Set([...this.visited, ...foreseen]);
    else if ([...foreseen].some((floor) => !this.visited.has(floor))) this.learnFrom(result);
    Object.assign(this, { plan: leg, nearMiss: null, isPlayed: true, playedAt: realTime() });
    this.playMs = this.playedAt - began;
    return null;
  }

  report(actions, hp) {
    const { record } = this;
    if (record.winningHp || (this.visited.size - record.floors || hp - record.hp) <= 0) return;
    if (this.visited.size > record.floors) news.obstacle = null;
    Object.assign(record, { floors: this.visited.size, hp });
    news.routes.push(actions);
  }

  learnFrom({ failed: [failed], departed }) {
    if (departed?.doubts === 0) doubt(departed);
    else if (failed.doubts < 2) doubt(failed);
    else failed.isAvoided = true;
  }

  /** Try for one more floor, or a win. Gives whether the model has a plan for it. */
  async stage(boldness) {
    const { simulation, failures, shunned } = this;
    this.reopen(OPEN_MOVES * 1.6 ** failures);
    await learning(simulation, () => simulation.run(this.plan));
    const usual = usualDamage(simulation);
    // A plan that leads nowhere may have gone through a door that shuts behind the hero.
    const kept = this.isStuck ? Math.floor(this.plan.length * chance()) : Infinity;
    const outlook = { visited: this.visited, shunned, scale: usual };
    const again = failures % 2 === 0 ? this.nearMiss : null;
    const way = again ?? (await extend(simulation, this.plan.slice(0, kept), outlook));
    this.isStuck = !way;
    if (!way) return false;
    await learning(simulation, () => simulation.run(way.plan));
    const scale = Math.min(usualDamage(simulation), usual > 1 ? 3 * usual : Infinity);
    const score = await this.scoreFor(way, scale, boldness);
    const leanFrom = failures % 2 ? Math.min(kept, this.plan.length) : Infinity;
    const task = { simulation, scale, score, heat: STAGE_HEAT, leanFrom, mayAdd: () => true };
    const iterations = this.care * 2 ** (failures + 1) * (way.plan.length + 10) ** 2;
    const share = STAGE_MS * this.care * 1.7 ** failures;
    const ms = Math.min(msLeft() - 2 * this.playMs, share);
    const { best, nearest } = await anneal(way.plan, { ...task, iterations, ms });
    if (best) {
      Object.assign(this, { plan: best.steps, isPlayed: false, isWin: !way.floor, nearMiss: null });
      this.visited = new Set(this.legs.at(-1).visited);
      for (const { index } of world.floors) {
        if (simulation.reached[index] === simulation.runs) this.visited.add(index);
      }
      return true;
    }
    this.noteMiss(way, nearest);
    return false;
  }

  noteMiss(way, nearest) {
    const { shunned } = this;
    const { shortfall } = nearest.tally;
    if (shortfall && nearest.value > -Infinity && !(nearest.lack > this.nearMiss?.lack)) {
      this.nearMiss = { plan: nearest.steps, floor: way.floor, lack: nearest.lack };
      this.obstacle = describeObstacle(way.floor, shortfall);
    }
    // A key that has run out has been spent too freely.
    for (const [key, worth] of lab.keys) {
      if (key.key === shortfall?.what) lab.keys.set(key, Math.min(MAX_KEY_WORTH, 1.5 * worth));
    }
    // The next stage tries another way, and the one after that this one again.
    const aim = way.floor?.index ?? A_WIN;
    if (!shunned.delete(aim)) shunned.add(aim);
  }

  async scoreFor({ floor }, scale, boldness) {
    if (!floor) return (run) => (run.ending ? run.row[HP] : -Infinity);
    const { simulation } = this;
    const isReached = (index) => simulation.reached[index] === simulation.runs;
    const before = this.legs.at(-1).visited;
    const needed = [floor.index, ...this.visited].filter((it) => !before.has(it) && isReached(it));
    const ahead = world.floors.slice(Math.max(0, floor.index - 1), floor.index + 3);
    const value = await prospects(simulation, ahead, scale, boldness);
    return (run) => (!run.ending && needed.every(isReached) ? value(run) : -Infinity);
  }

  /** Go on until the time is up or several stages in a row fail. Gives the actions of a win. */
  async run(boldness, maxFailures, until = Infinity) {
    let most = this.visited.size;
    while (this.failures < maxFailures && msLeft() > 2 * this.playMs && realTime() < until) {
      const before = this.visited.size;
      const hasAdvanced = await this.stage(boldness * 2 ** (this.failures && 2 * chance() - 1));
      // A short try is played only when it wins or gets stuck.
      const sincePlay = until === Infinity ? realTime() - this.playedAt : 0;
      const isDue = sincePlay > SEARCH_PER_PLAY * this.playMs;
      if (!this.isPlayed && (isDue || this.isWin || !hasAdvanced || msLeft() < 3 * this.playMs)) {
        const win = await this.playOut();
        if (win) return win;
      }
      if (this.obstacle && this.visited.size >= this.record.floors) news.obstacle = this.obstacle;
      this.obstacle = null;
      // To win back a floor that a play has lost is no failure, and no success either.
      if (this.visited.size > most) this.failures = 0;
      else if (this.visited.size <= before) this.failures += 1;
      most = Math.max(most, this.visited.size);
    }
    return this.isPlayed || this.record.winningHp ? null : this.playOut();
  }
}

/** The floors that the game can begin with and that lead not back: the chapters of a tower. */
async function findChapters(home) {
  const simulation = new Simulation();
  simulation.setRoot(home);
  const [visited, shunned] = [new Set([floorAt(home.cell).index]), new Set([A_WIN])];
  const chapters = [];
  while (chapters.length < MAX_CHAPTERS) {
    const way = await extend(simulation, [], { visited, shunned, scale: 1 });
    if (!way?.floor || shunned.has(way.floor.index) || simulation.isOpen(home.cell)) break;
    shunned.add(way.floor.index);
    chapters.push(way.floor.index);
  }
  return chapters;
}

/** Give each chapter a short try, and give the actions of the best win. */
async function tryChapters(home, record) {
  const chapters = await findChapters(home);
  const end = realTime() + CHAPTERS_SHARE * msLeft();
  let best = null;
  for (const [index, chapter] of chapters.length > 1 ? chapters.entries() : []) {
    const expedition = new Expedition(home, record, CHAPTER_CARE);
    expedition.shunned = new Set(chapters.filter((other) => other !== chapter));
    const until = realTime() + (end - realTime()) / Math.min(2, chapters.length - index);
    const win = await expedition.run(1, FAILURES_A_CHAPTER, until);
    if (win && core.status.hero.hp > record.winningHp) {
      record.winningHp = core.status.hero.hp;
      news.routes.push((best = win));
    }
    if (realTime() > end) break;
  }
  return best;
}

/** Search from the checkpoint `home`. Gives the actions of a win, or null. */
export async function explore(home) {
  const record = { floors: 0, hp: 0, winningHp: 0 };
  const best = await tryChapters(home, record);
  for (let count = 0, fruitless = 0; !best && msLeft() > 0; count++) {
    const known = record.floors;
    const expedition = new Expedition(home, record, Math.min(2 ** count, 8));
    const win = await expedition.run(count ? 2 ** (3 * chance() - 1) : 1, FAILURES_A_TRY);
    if (win) news.routes.push(win);
    if (win || expedition.failures < FAILURES_A_TRY) return win;
    fruitless = record.floors > known ? 0 : fruitless + 1;
    if ((news.done = fruitless === FRUITLESS_TRIES)) break;
  }
  return best;
}
