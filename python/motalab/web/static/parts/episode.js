// One episode at one turn: the map, the value curve, the move, and all that was said.

import { card, counted, fill, h, number, update } from "../dom.js";
import { follow, get, latest, path } from "../server.js";
import { changeList, place, slipWords, valueCurve } from "./line.js";
import { MapView } from "./map.js";
import { sentence } from "./work.js";

const CHOSEN = {
  player: "Chosen by the player",
  plan: "From the player’s earlier plan",
  assist: "Taken by the engine",
  repair: "Read from the answer by a second call",
  substitute: "Put in place of the player’s choice",
  fallback: "Played for want of a usable answer",
};
const PURPOSES = {
  decide: "Observation",
  resend: "Sent again",
  "ask-again": "Asked again",
  simulate: "Simulation",
  repair: "Request to repair the answer",
};

export class EpisodeView {
  /** The server's account of the whole episode. */
  data;
  /** From 1. One past the last is the final position. */
  turn = 1;
  map = new MapView((floor) => this.show(this.turn, floor));
  curve = h("div.card");
  move = h("div.card");
  words = h("div.column");
  #review = null; // of an episode that has no stored one
  #open = new Map(); // the folds that the reader has opened or shut

  constructor(signal, run, id, onturn) {
    Object.assign(this, { signal, run, id, onturn });
    this.address = ["runs", run, "episodes", id];
    [this.showing, this.reviewing] = [latest(signal), latest(signal)];
  }

  get last() {
    return this.data.line.length + 1;
  }

  get review() {
    return this.data.review ?? this.#review;
  }

  get losing() {
    return this.review?.slips.find(({ losing }) => losing);
  }

  get summary() {
    const { live, outcome, hp, optimum, calls, labels } = this.data;
    const ending = live ? "playing now" : outcome === "win" ? `won with ${number(hp)} HP` : (outcome ?? "unfinished");
    const told = labels.map((label) => `shown the ${label}`);
    return [ending, optimum && `optimum ${number(optimum)}`, calls && counted(calls, "call"), ...told].filter(Boolean).join(" · ");
  }

  /** Read the episode. Resolves to whether it has changed. */
  async load() {
    const before = JSON.stringify(this.data);
    this.data = await get(path(this.address), this.signal);
    return JSON.stringify(this.data) !== before;
  }

  /** Search for the values, unless the run has stored them. */
  async findReview(then) {
    if (this.data.review) return;
    await follow(path([...this.address, "review"]), undefined, this.reviewing(), ({ review }) => {
      this.#review = review ?? this.#review;
    });
    then();
  }

  async show(turn, floor) {
    this.turn = Math.max(1, Math.min(turn, this.last));
    const now = await get(path([...this.address, "turns", this.turn], { floor }), this.showing());
    const { line } = this.data;
    const move = line[this.turn - 1];
    this.map.show(now.map);
    this.map.mark(move ? [{ pos: move.pos, style: "chosen" }] : []);
    fill(this.curve, this.review
      ? valueCurve(this.review, line.length, this.turn, this.onturn)
      : h("p.soft.busy", "Reviewing"));
    const { map, notes, calls, prompt } = now;
    fill(this.move,
      h("h2", move ? `Turn ${this.turn}` : this.data.live ? "Now" : "The end"),
      move ? this.#played(move, map.floors.length > 1) : this.#ending(),
      notes.map((note) => h("p.notice", note)));
    update(this.words, [calls, prompt], () => [
      calls.map((call) => this.#call(call)),
      prompt && card(null, this.#fold("System prompt", prompt, false)),
    ]);
  }

  #played({ name, pos, changes, by, why }, tower) {
    const slip = this.review?.slips.find(({ turn }) => turn === this.turn);
    const value = this.review?.values[this.turn];
    return [
      h("div",
        h("p.move", h("strong", name), " ", h("small", place(pos, tower))),
        h("p", changeList(changes)),
        h("p.soft", CHOSEN[by], why && `: ${why}`)),
      slip ? slipWords(slip)
        : value > 0 ? h("p.notice.good", `This loses nothing: ${number(value)} HP can still be reached.`)
        : value === 0 && h("p.notice", "The game was lost before this."),
    ];
  }

  #ending() {
    const { live, outcome, reason } = this.data;
    if (live) return h("p.soft.busy", "Waiting for the next move");
    const style = { win: "good", error: "costly" }[outcome ?? "error"] ?? "losing";
    return [h("p.notice", { class: style }, sentence(this.summary)), reason && h("p.soft.lines", sentence(reason))];
  }

  #call({ purpose, message, reply }) {
    const cost = `${counted(reply.prompt_tokens + reply.completion_tokens, "token")} · ${reply.seconds.toFixed(1)} s`;
    return card(null,
      this.#fold(PURPOSES[purpose], message, true),
      reply.reasoning && this.#fold("Reasoning", reply.reasoning, true),
      this.#fold("Answer", reply.text || "(empty)", true),
      h("small", cost, reply.truncated && " · cut off at the token cap"));
  }

  #fold(title, text, open) {
    const ontoggle = ({ target }) => this.#open.set(title, target.open);
    return h("details.said", { open: this.#open.get(title) ?? open, ontoggle }, h("summary", title), h("pre", text));
  }
}
