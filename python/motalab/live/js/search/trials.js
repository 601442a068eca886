// Learning a rule: put the engine in a state, make a move, and compare.

import { DIRECTIONS, finite, wrap } from "../blocks.js";
import { later } from "../clock.js";
import { advance, enqueue, play, settle } from "../replay.js";
import { checkDamage, costOfFight, meetMonster } from "./fights.js";
import { guardsOf, tileGuardsOf } from "./guards.js";
import { lab } from "./lab.js";
import { addRule, ANYWHERE, blankRule, offerAnswers, ruleFor, siteAt } from "./model.js";
import { startReading, stopReading } from "./reads.js";
import { PLENTY_OF_HP } from "./rooms.js";
import {
  ATK,
  changedVariables,
  DEF,
  experienceId,
  HP,
  HP_MAX,
  isCode,
  LEVEL,
  markVarying,
  MDEF,
  variables,
} from "./variables.js";
import {
  changedCells,
  impose,
  monsterTile,
  neighbour,
  placeHero,
  placeOf,
  restore,
  snapshot,
  tileIn,
  updateZones,
} from "./world.js";

const MAX_MENU_DEPTH = 4;
const MAX_CLOSING_ANSWERS = 8;
const SPARE_KEYS = 20;

/** The site under trial. Whatever a plugin would do by itself at other tiles is held back. */
let onTrial = null;
/** The ids of the monsters that an event has made the hero fight in this trial. */
let forcedFights = [];

export const isPlayStopped = () => Boolean(play.refusal || play.hang || play.ending?.final);
/** Two questions have one shape if they differ only in their numbers, as a shop's do. */
export const shapeOf = ({ text, answers }) =>
  `${answers.length > 2 ? "" : text} ${answers.map((it) => it.name)}`.replace(/\d+/g, "");

/** Bring back a game that a trial has ended, or left in a menu. */
export async function revive() {
  if (isPlayStopped() || play.question || play.ending) await restore(lab.home);
}

export async function takeOne(action) {
  enqueue([action]);
  await advance();
}

/** Leave the open menus, by their last answers. Gives the answers. */
export async function closeMenus() {
  const given = [];
  while (play.question && !isPlayStopped() && given.length < MAX_CLOSING_ANSWERS) {
    const allowed = play.question.answers.filter((answer) => answer.allowed !== false);
    if (!allowed.length) break;
    given.push(allowed.at(-1).action);
    await takeOne(given.at(-1));
  }
  return given;
}

/** Give a move's answers. Gives all that were needed, or null if the move does not fit. */
async function giveAnswers(move) {
  const shapes = new Set();
  for (const answer of move.answers) {
    if (!play.question) return null;
    shapes.add(shapeOf(play.question));
    await takeOne(answer);
  }
  const isNew = play.question && !shapes.has(shapeOf(play.question));
  if (isNew && move.answers.length < MAX_MENU_DEPTH && !move.site.action?.startsWith("level:")) {
    offerAnswers(move, play.question.answers.map((answer) => answer.action));
  }
  return [...move.answers, ...(await closeMenus())];
}

async function beginMove(site) {
  if (site.action?.startsWith("level:")) {
    play.engineIsReady = true;
    later(() => core.events.checkLvUp());
    await settle();
  } else {
    await takeOne(site.action ?? core.status.hero.loc.direction);
  }
  if (!site.action || play.question || isPlayStopped()) return;
  // An automatic event that this has made due would else be blamed on the next move.
  later(() => core.updateStatusBar());
  await settle();
}

/** Play a move from `state`. Gives the snapshots around it, what it read, and how it ended. */
async function runTrial(move, state, tiles) {
  const { site } = move;
  await revive();
  const foreseenDamage = ({ monster }) =>
    monster ? costOfFight(monster, state.row, tiles).damage : 0;
  const expected = foreseenDamage(site);
  [onTrial, forcedFights] = [site, []];
  play.composed = [];
  impose(state);
  const faces = (direction) => neighbour(state.cell, direction) === site.cell;
  placeHero(state.cell, site.facing ?? Object.keys(DIRECTIONS).find(faces));
  updateZones();
  const before = snapshot();
  const ownDamage = site.monster ? checkDamage(site, before.row, expected) : 0;
  let answers = null;
  startReading(before.row);
  try {
    await beginMove(site);
    answers = await giveAnswers(move);
  } catch (error) {
    play.hang = { script: "", message: String(error) };
  }
  const reads = stopReading();
  onTrial = play.composed = null;
  const { ending } = play;
  const isWanted = !ending || (ending.won && (!play.goal || play.goal === core.status.floorId));
  const fails = !answers || !isWanted || Boolean(play.question || play.refusal || play.hang);
  const after = snapshot();
  const foes = forcedFights.map((id) => siteAt(state.cell, monsterTile(id)));
  // An event may arm its monsters for the moment. What that costs counts as a change of HP.
  const damage = foes.reduce((sum, foe) => sum + foreseenDamage(foe), ownDamage);
  return { before, after, reads, damage, foes, answers, ending, fails };
}

/** A hero who can afford the move, so that the trial shows what it does. */
function strengthened(site, foes, row, tiles) {
  const strong = Float64Array.from(variables, (it) => (it.fleeting ? it.afterWalk : row[it.id]));
  if (site.kind === "door") for (const { id } of lab.keys.keys()) strong[id] += SPARE_KEYS;
  if (site.action?.startsWith("level:")) strong[experienceId()] = lab.levels[row[LEVEL]];
  if (site.kind === "fight") {
    strong[ATK] += costOfFight(site.monster, strong, tiles).lack;
    for (let round = 0; round < 3; round++) {
      strong[HP] = Math.max(strong[HP], 2 * costOfFight(site.monster, strong, tiles).damage + 1);
    }
  }
  for (const { monster } of foes) {
    const { lack } = costOfFight(monster, strong, tiles);
    [strong[ATK], strong[HP]] = [strong[ATK] + (finite(lack) ?? 0), PLENTY_OF_HP];
  }
  if (lab.cap) {
    // The cap must not hide what the move gives.
    if (site.kind === "item" || site.kind === "use") strong[HP] = 1;
    else strong[HP_MAX] = Math.max(strong[HP_MAX], strong[HP]) * 1000 + 1e6;
  }
  return strong;
}

/** How each variable changed. A second trial tells "add 10" from "double" and "set to 20". */
async function changesOf(move, state, tiles, trial, rule) {
  const paid = ({ before, damage }, id) =>
    (before.row[id] ?? 0) - (id === HP ? rule.fights * damage : 0);
  const changes = changedVariables(trial.before.row, trial.after.row).flatMap((variable) => {
    const [old, value] = [paid(trial, variable.id), trial.after.row[variable.id] ?? 0];
    const adds = variable.kind !== "flag" || trial.reads.read.has(variable);
    if (!adds || isCode(old) || isCode(value)) return [{ variable, slope: 0, offset: value }];
    return old === value ? [] : [{ variable, slope: 1, offset: value - old }];
  });
  const row = state.row.slice();
  const raised = changes.filter(({ variable: { id, kind, counter }, slope }) => {
    const mayBeCounter = kind === "flag" && !counter && move.site.kind !== "talk";
    const isInDoubt = mayBeCounter || [HP, ATK, DEF, MDEF, HP_MAX].includes(id);
    if (!slope || trial.ending || !isInDoubt) return false;
    if (id === HP && lab.cap && trial.after.row[HP] * 3 + 100 > lab.cap * row[HP_MAX]) return false;
    const limit = trial.reads.ranges.get(variables[id])?.[1] ?? Infinity;
    row[id] = Math.min(limit, 2 * row[id] + 100);
    return row[id] > state.row[id];
  });
  const second = raised.length ? await runTrial(move, { ...state, row }, tiles) : null;
  for (const change of second?.fails ? [] : raised) {
    const { id } = change.variable;
    const rise = (second.after.row[id] ?? 0) - (trial.after.row[id] ?? 0);
    const slope = rise / (paid(second, id) - paid(trial, id));
    if (!Number.isFinite(slope) || Math.abs(slope - 1) < 1e-9) continue;
    if (change.variable.kind === "flag") rule.erratic.push(change.variable);
    else Object.assign(change, { slope, offset: trial.after.row[id] - slope * paid(trial, id) });
  }
  return changes;
}

/** What a trial did to the map and to the hero's place, as fields of a rule. */
function effectsOf({ before, after, ending, answers }, site, cells) {
  const enters = after.cell === site.cell && !site.facing;
  const travels = after.cell === before.cell || enters ? -1 : after.cell;
  // What a tool does to the map depends on where the hero stands, and on what is there.
  const isMisplaced = site.cell === ANYWHERE && (cells.length > 0 || travels >= 0);
  return {
    fails: isMisplaced || (after.cell < 0 && !ending),
    leaves: cells.includes(site.cell) ? tileIn(after, site.cell) : -1,
    puts: cells.flatMap((cell) => (cell === site.cell ? [] : [cell, tileIn(after, cell)])),
    enters,
    travels,
    ending: ending ? ending.reason || "win" : null,
    answers,
  };
}

/** A trial, and the state that it began in. It is repeated until no new foe appears. */
async function runStrongTrial(move, state, tiles) {
  for (let foes = []; ; ) {
    const strong = { ...state, row: strengthened(move.site, foes, state.row, tiles) };
    const trial = await runTrial(move, strong, tiles);
    if (trial.foes.every((foe) => foes.includes(foe))) return { strong, trial };
    foes = [...foes, ...trial.foes];
    await revive();
    for (const foe of foes) if (!foe.monster) meetMonster(foe, state, lab.home.floors);
  }
}

/** Try a move in `state`, with the hero on `state.cell`, and add the rule. */
export async function learnRule(move, state, tiles) {
  const { site } = move;
  const { strong, trial } = await runStrongTrial(move, state, tiles);
  const { before, after, damage, foes, fails } = trial;
  const cells = changedCells(before, after);
  const rule = { ...blankRule(), fails, tileGuards: tileGuardsOf(trial, site, cells) };
  const didNothing = fails || !(cells.length || changedVariables(before.row, after.row).length);
  if (!fails) {
    Object.assign(rule, effectsOf(trial, site, cells));
    if ((site.kind === "fight" || foes.length) && !didNothing) {
      const gain = after.row[HP] - before.row[HP];
      const heals = damage > 0 && (foes.length ? gain > 0 : gain === damage);
      const wasFree = site.kind === "fight" && damage === 0;
      Object.assign(rule, { fights: heals ? -1 : 1, foes, wasFree });
    }
    rule.changes = await changesOf(move, strong, tiles, trial, rule);
    rule.changes.forEach(({ variable }) => markVarying(variable));
  }
  rule.guards = guardsOf(trial, site, rule, state, didNothing);
  addRule(move, rule);
  // If even that is not enough, the move would be tried for ever.
  const row = Float64Array.from(variables, ({ id }) => state.row[id] ?? 0);
  const known = ruleFor(move, row, tiles);
  const isOpen = !known || (known.wasFree && costOfFight(site.monster, row, tiles).damage !== 0);
  if (isOpen) move.rules.unshift({ ...blankRule(), fails: true });
}

/** Keep a trial to its own site, and note the fights that its event forces. */
export function watchTrials() {
  holdBackPlugins();
  watchForcedFights();
}

function holdBackPlugins() {
  const isElsewhere = (x, y) => {
    const isScripted = ["battle", "trigger"].includes(core.status.event.data?.current?.type);
    if (!onTrial || x == null || isScripted) return false;
    const own = onTrial.cell < 0 ? {} : placeOf(onTrial.cell);
    return x !== own.x || y !== own.y || core.status.floorId !== own.floor.id;
  };
  let heldBack = 0;
  const unlessElsewhere = (at) => (method, ...args) => {
    if (!isElsewhere(args[at], args[at + 1])) return method(...args);
    // A plugin may go on until the tile is gone.
    if ((heldBack += 1) > 2000) return method(...args);
    later(() => void (heldBack = 0));
    return args.findLast((it) => typeof it === "function")?.();
  };
  wrap(core.events, "getItem", unlessElsewhere(2));
  wrap(core.events, "battle", unlessElsewhere(1));
  // The model has its own level-ups and walking damage.
  const isHeld = () => onTrial && !onTrial.action?.startsWith("level:");
  wrap(core.events, "checkLvUp", (check) => (isHeld() ? undefined : check()));
  wrap(core.control, "checkBlock", (check, ...args) => (onTrial ? undefined : check(...args)));
}

function watchForcedFights() {
  wrap(core.events, "battle", (battle, id, x, y, ...rest) => {
    const monster = id || core.getBlockId?.(x, y);
    const isForced = core.status.event.data?.current?.type === "battle";
    if (onTrial && isForced && core.material.enemys[monster]) forcedFights.push(monster);
    return battle(id, x, y, ...rest);
  });
}
