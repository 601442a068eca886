// Playing a plan on the model. A plan is a list of moves; walking and gifts are left out of it.
//
// A move that cannot be made yet waits until it can. HP and keys may run out: that is counted as a
// shortfall and play goes on, so that a search can tell a near miss from a hopeless plan.

import { costOfFight } from "./fights.js";
import { lab } from "./lab.js";
import {
  actionSite,
  ANYWHERE,
  blankRule,
  hazardSite,
  markBarren,
  reviewBarren,
  ruleFor,
  siteAt,
} from "./model.js";
import { linkFloor, rooms, tollOf } from "./rooms.js";
import { experienceId, HP, HP_MAX, LEVEL, MAX_VARIABLES, variables } from "./variables.js";
import { tileTypes, world } from "./world.js";

/** With more moves waiting, the oldest is given up. */
const MAX_WAITING = 30;

/** Thrown where the model lacks something: `need` is "floor", "monster", "rule" or "return". */
export const gap = { need: "", move: null, rule: null, cell: -1 };

function missing(need, move, rule = null, cell = -1) {
  return Object.assign(gap, { need, move, rule, cell });
}

/** `shortfall` is the first move that could not be afforded, with what it lacked. */
const blankTally = () => {
  const lacks = { lackingHp: 0, lackingKeys: 0, lackingAtk: 0, shortfall: null };
  return { ...lacks, paid: 0, fights: 0, climbed: 0 };
};

export class Simulation {
  row = new Float64Array(MAX_VARIABLES);
  tiles = new Uint16Array(world.size);
  /** By node: the last area that has touched it, the last that has opened it, and by which step. */
  touched = new Int32Array(world.size);
  opened = new Int32Array(world.size);
  opener = new Int32Array(world.size);
  area = 0;
  areas = 0;
  sites = new Array(world.size).fill(null);
  /** By floor: the last run that has reached it. */
  reached = new Int32Array(world.floors.length);
  runs = 0;
  experience = experienceId();
  /** What this run has overwritten: tiles, areas in `touched` and `opened`, and `reached`. */
  trail = [];
  stamps = [];
  climbs = [];
  stack = [];
  gifts = [];
  waiting = [];
  /** The sites that the open area has touched, in order. Some may be gone. */
  frontier = [];
  /** The moves made, and for each the index of the one that opened the way to it, or -1. */
  steps = [];
  parents = [];
  /** If it is a list, it gets { move, rule, row } for every move, gifts too. */
  log = null;
  /** Whether a gift on this cell may be taken unasked. */
  mayTake = () => true;
  /** Whether an item that gives HP waits for its turn in the plan. */
  holdsPotions = lab.cap > 0;
  /** Whether a hazard is paid twice, as the hero may have to come back over it. */
  paysWayBack = false;
  /** A scout takes every stair, with or without a way back. */
  isScout = false;
  root = null;
  /** The cell of the last move, and the one from which the open area was found. */
  cell = -1;
  landing = -1;
  ending = null;
  tally = blankTally();

  /** Start every run from this snapshot. The hazards that it names as `crossed` are paid for. */
  setRoot(root) {
    this.root = root;
    this.trail.length = 0;
    for (const { index, first } of world.floors) this.tiles.set(root.floors[index], first);
  }

  /** The present state as a snapshot. */
  state(cell = this.cell) {
    const floors = [...this.root.floors];
    for (let at = 0; at < this.trail.length; at += 2) {
      const { index, first, width, height } = world.floors[world.floorOf[this.trail[at]]];
      if (floors[index] === this.root.floors[index]) {
        floors[index] = this.tiles.slice(first, first + width * height);
      }
    }
    return { row: this.row.slice(0, variables.length), floors, cell };
  }

  begin() {
    this.reset();
    this.startArea(this.root.cell);
    this.spread();
  }

  reset() {
    const { trail, tiles, row, root } = this;
    for (let at = trail.length - 2; at >= 0; at -= 2) tiles[trail[at]] = trail[at + 1];
    row.set(root.row);
    row.fill(0, root.row.length, variables.length);
    reviewBarren();
    if (world.staleFloors.size) {
      for (const index of world.staleFloors) linkFloor(world.floors[index]);
      world.staleFloors.clear();
    }
    trail.length = this.waiting.length = this.steps.length = this.parents.length = 0;
    this.stamps.length = this.climbs.length = 0;
    this.tally = blankTally();
    this.ending = null;
    this.runs += 1;
    if (this.log) this.log = [];
  }

  /** Play a whole plan. */
  run(plan) {
    this.begin();
    for (let index = 0; index < plan.length && !this.ending; index++) this.attempt(plan[index]);
  }

  attempt(move) {
    const { waiting } = this;
    if (!this.make(move)) {
      if (waiting.push(move) > MAX_WAITING) waiting.shift();
      return;
    }
    for (let index = 0; index < waiting.length && !this.ending; index++) {
      if (!this.make(waiting[index])) continue;
      waiting.splice(index, 1);
      index = -1;
    }
  }

  isOpen(cell) {
    return rooms.steps[cell] !== null && this.opened[rooms.node[cell]] === this.area;
  }

  /** Whether the site is there, and the hero can get at it. */
  isInReach({ cell, tile, kind }) {
    if (kind === "use") return cell === ANYWHERE || this.isOpen(cell);
    if (this.touched[cell] !== this.area) return false;
    if (kind === "walk") {
      const isCrossable = !tileTypes[this.tiles[cell]].blocks && !rooms.hazards[cell]?.pounces;
      return isCrossable && this.isHazardous(cell);
    }
    return this.tiles[cell] === tile && (tileTypes[tile].blocks || !this.isHazardous(cell));
  }

  isHazardous(cell) {
    const hazard = rooms.hazards[cell];
    if (hazard === null || this.opened[cell] === this.area) return false;
    return !this.root.crossed?.has(cell) && tollOf(hazard, this.tiles, 9) > 0;
  }

  ruleOf(move) {
    const { site } = move;
    if (site.kind === "fight" && site.monster === null) throw missing("monster", move);
    const rule = ruleFor(move, this.row, this.tiles);
    const isTooLittle = rule?.wasFree && this.costOf(site).damage !== 0;
    if (rule === null || isTooLittle) throw missing("rule", move);
    return rule;
  }

  /** Make a move if it can be made, and gives whether it is done with. */
  make(move) {
    const { site } = move;
    if (!this.isInReach(site)) {
      if (site.kind === "walk") return !rooms.hazards[site.cell] || this.isOpen(site.cell);
      const isGone = tileTypes[this.tiles[site.cell]].kind === "road";
      return isGone && this.touched[site.cell] === this.area;
    }
    if (site.isAvoided) return false;
    if (site.kind === "walk") return this.cross(move);
    if (this.isInvincible(site)) return false;
    const rule = this.ruleOf(move);
    if (rule.fails || rule.foes.some(this.isInvincible, this)) return false;
    if (rule.inert && rule.travels < 0) return site.kind !== "talk" && site.kind !== "door";
    if (rule.travels >= 0 && rule.returns === null && !rule.ending) {
      throw missing("return", move, rule);
    }
    if (rule.inert && rule.returns && this.isOpen(rule.travels)) return true;
    this.record(move);
    this.apply(move, rule);
    this.spread();
    return true;
  }

  record(move) {
    const { cell } = move.site;
    const opener = cell === ANYWHERE ? -1 : this.opener[rooms.node[cell]];
    this.parents.push(Math.min(opener, this.steps.push(move) - 2));
    if (cell === ANYWHERE) return;
    this.tally.climbed += Math.abs(world.floorOf[cell] - world.floorOf[this.cell]);
    this.cell = cell;
  }

  costOf(site) {
    return costOfFight(site.monster, this.row, this.tiles);
  }

  isInvincible(site) {
    return site.monster !== null && this.costOf(site).lack === Infinity;
  }

  /** The cost of all the fights of a move: at its site, and those that its event forces. */
  costOfAll(site, { foes }) {
    if (!foes.length) return this.costOf(site);
    const costs = (site.monster ? [site, ...foes] : foes).map((it) => this.costOf(it));
    const damage = costs.reduce((sum, it) => sum + it.damage, 0);
    return { damage, lack: Math.max(...costs.map((it) => it.lack)) };
  }

  pay(move, damage) {
    const { row } = this;
    if (damage >= row[HP]) {
      this.tally.shortfall ??= { move, what: "hp", needs: damage + 1, has: row[HP] };
      this.tally.lackingHp += damage + 1 - row[HP];
      row[HP] = damage + 1;
    }
    row[HP] -= damage;
  }

  cross(move) {
    const { cell } = move.site;
    this.record(move);
    const hazard = rooms.hazards[cell];
    this.pay(move, tollOf(hazard, this.tiles, this.row[HP]));
    // A hazard that leaves the hero next to no HP is not one to come back over.
    const isPaidAgain = this.paysWayBack && hazard.share < 0.9;
    if (isPaidAgain) this.pay(move, tollOf(hazard, this.tiles, this.row[HP]));
    this.log?.push({ move, rule: blankRule(), row: this.row.slice(0, variables.length) });
    this.open(cell);
    if (tileTypes[this.tiles[cell]].kind !== "road") this.touch(cell);
    this.spread();
    return true;
  }

  fight(move, rule) {
    const { damage, lack } = this.costOfAll(move.site, rule);
    if (lack > 0) this.tally.shortfall ??= { move, what: "atk", needs: lack, has: 0 };
    this.tally.lackingAtk += lack;
    this.tally.paid += Math.abs(damage);
    this.tally.fights += 1;
    this.pay(move, damage);
    if (rule.fights < 0) this.row[HP] += 2 * damage;
  }

  change(move, { changes }) {
    const { row } = this;
    for (let index = 0; index < changes.length; index++) {
      const { variable, slope, offset } = changes[index];
      const { id } = variable;
      if (slope === 1) row[id] += offset;
      else row[id] = slope === 0 ? offset : Math.round(slope * row[id] + offset);
      if (row[id] < 0 && variable.kind === "item") {
        const has = row[id] - offset;
        this.tally.shortfall ??= { move, what: variable.key, needs: -offset, has };
        this.tally.lackingKeys -= row[id] * (lab.keys.get(variable) ?? 1);
        row[id] = 0;
      }
    }
    if (row[HP] < 1) this.pay(move, 0);
    if (lab.cap) row[HP] = Math.min(row[HP], Math.max(1, lab.cap * row[HP_MAX]));
  }

  apply(move, rule) {
    const { site } = move;
    if (rule.fights !== 0) this.fight(move, rule);
    this.change(move, rule);
    this.ending = rule.ending;
    let closes = rule.leaves >= 0 && this.put(site.cell, rule.leaves);
    for (let at = 0; at < rule.puts.length; at += 2) {
      closes = this.put(rule.puts[at], rule.puts[at + 1]) || closes;
    }
    this.levelUp();
    this.log?.push({ move, rule, row: this.row.slice(0, variables.length) });
    if (this.ending) return;
    if (rule.travels >= 0 && (closes || !rule.returns)) this.startArea(rule.travels);
    else if (closes) this.startArea(rule.enters ? site.cell : this.standFor(site));
    else if (rule.travels >= 0) this.land(rule.travels);
    else if (rule.enters && rule.leaves < 0) this.open(site.cell);
    // Once its event is over, a stair is a part of walking.
    if (rule.leaves < 0 && !site.action) this.revisit(site.cell);
  }

  levelUp() {
    while (!this.ending && this.row[this.experience] >= lab.levels[this.row[LEVEL]]) {
      const level = this.row[LEVEL];
      const [levelUp] = actionSite(`level:${level}`).moves;
      this.change(levelUp, this.ruleOf(levelUp));
      if (!(this.row[LEVEL] > level)) break;
    }
  }

  /** Gives whether that shuts a part of the open area. */
  put(cell, tile) {
    this.trail.push(cell, this.tiles[cell]);
    this.tiles[cell] = tile;
    if (rooms.steps[cell] === null) return false;
    this.revisit(cell);
    const guarded = rooms.guarding[cell];
    for (let at = 0; guarded !== null && at < guarded.length; at++) this.revisit(guarded[at]);
    return this.opened[cell] === this.area && tileTypes[tile].blocks;
  }

  /** A cell of the open area from which the hero can step at a site. */
  standFor({ cell, facing }) {
    if (facing) return cell;
    const beside = cell === ANYWHERE ? [] : [-1, 1].flatMap((sign) => {
      return [cell + sign, cell + sign * world.floors[world.floorOf[cell]].width];
    });
    const leadsThere = (it) => rooms.steps[it]?.some((step) => step.cell === cell);
    const open = beside.filter((it) => leadsThere(it) && this.isOpen(it));
    const isRoad = (it) => tileTypes[this.tiles[it]].kind === "road";
    return open.find(isRoad) ?? open[0] ?? beside.find(leadsThere) ?? this.landing;
  }

  startArea(cell) {
    this.area = this.areas += 1;
    this.stack.length = this.gifts.length = 0;
    this.frontier = [];
    this.cell = this.landing = cell;
    this.land(cell);
  }

  /** The hero comes down on a cell, whatever it holds. To take a stair there, it must step off. */
  land(cell) {
    if (rooms.steps[cell] === null) throw missing("floor", null, null, cell);
    const floor = world.floorOf[cell];
    if (this.reached[floor] !== this.runs) this.climbs.push(floor);
    this.reached[floor] = this.runs;
    this.open(rooms.node[cell]);
  }

  approach(node) {
    if (this.touched[node] === this.area) return;
    this.stamps.push(node, this.touched[node]);
    this.touched[node] = this.area;
    this.stack.push(node);
  }

  /** Look at a node again, if the open area touches it. */
  revisit(node) {
    if (this.touched[node] === this.area) this.stack.push(node);
  }

  open(node) {
    if (this.opened[node] === this.area) return;
    this.stamps.push(~node, this.opened[node]);
    this.opened[node] = this.area;
    const links = rooms.links[node];
    for (let at = 0; at < links.length; at++) this.approach(links[at]);
  }

  /** Open all that lies free, and take the gifts. */
  spread() {
    const { stack, gifts } = this;
    while (!this.ending && (stack.length || gifts.length)) {
      if (stack.length) {
        this.touch(stack.pop());
        continue;
      }
      const site = gifts.pop();
      if (this.tiles[site.cell] !== site.tile || site.isAvoided) continue;
      const rule = this.ruleOf(site.moves[0]);
      const isHeld = this.holdsPotions && rule.changes[0]?.variable.id === HP;
      if (rule.gift && !isHeld) this.apply(site.moves[0], rule);
      else this.frontier.push(site);
    }
  }

  touch(node) {
    const tile = this.tiles[node];
    const { kind, blocks } = tileTypes[tile];
    this.opener[node] = this.steps.length - 1;
    if (kind === "wall") return;
    if (!blocks && this.isHazardous(node)) return this.touchHazard(node);
    if (kind === "road") return this.open(node);
    let site = this.sites[node];
    if (site === null || site.tile !== tile) site = this.sites[node] = siteAt(node, tile);
    if (kind === "item" && this.mayTake(node)) this.gifts.push(site);
    else if (kind === "stairs" || kind === "talk") this.touchEvent(site);
    else this.frontier.push(site);
  }

  touchHazard(cell) {
    const { pounces, sources } = rooms.hazards[cell];
    if (pounces) for (const source of sources) this.approach(source.cell);
    else this.frontier.push(hazardSite(cell));
  }

  /** An event that changes nothing is a part of walking: a stair, or a cell that shows a text. */
  touchEvent(site) {
    const [move] = site.moves;
    const rule = this.ruleOf(move);
    if (rule.inert && rule.travels >= 0) {
      if (this.isScout) return this.land(rule.travels);
      if (rule.returns === null) throw missing("return", move, rule);
      if (rule.returns) this.land(rule.travels);
      if (rule.returns && !rule.answers.length) return;
    } else if (rule.inert) {
      const isConstant = !rule.checks.length && !rule.tileGuards.length && !rule.answers.length;
      if (rule.enters) this.open(site.cell);
      else if (isConstant && !site.barren) markBarren(site);
      if (isConstant) return;
    }
    this.frontier.push(site);
  }
}
