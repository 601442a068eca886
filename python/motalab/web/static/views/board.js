// The analysis board. Its whole state is a line of moves and a place on it.

import { button, card, download, drawing, fill, h, heading, table, tick, toast } from "../dom.js";
import { showMoves, slipWords, stepper, valueCurve } from "../parts/line.js";
import { MapView, samePlace } from "../parts/map.js";
import { follow, latest, link, post } from "../server.js";
import { Actions } from "./board-actions.js";
import { routePanel, solverPanel } from "./board-panels.js";

const KEYS = "1–9 play · ↑ ↓ choose · Enter play · ← → step · U undo · PgUp PgDn floors · L losses · S solve";

export async function board(page) {
  const board = new Board(page);
  const { moves, at, floor } = page.query;
  await board.go(() => ({ moves: moves ? moves.split("_") : [], at, floor }));
  return board.elements();
}

class Board {
  /** The moves, as the server spells them. */
  moves = [];
  /** The server's answer for the present place. */
  view;
  #review = null; // of the moves in `#reviewed`
  #reviewed = "";
  #queue = Promise.resolve();
  #pickups = localStorage.getItem("pickups") !== "off";
  #map = new MapView((floor) => this.go(() => ({ floor })));
  #list = h("ol.moves");
  #steps = h("div.row.spread.steps");
  #curve = h("div.stack");
  #facts = h("div.facts");

  constructor(page) {
    this.page = page;
    this.game = page.query.game ?? "";
    this.reviewing = latest(page.signal);
    this.actions = new Actions(this, this.#map);
    this.solver = solverPanel(this);
    this.#map.frame.addEventListener("click", (event) => this.#click(this.#map.cellAt(event)));
  }

  /** The game and the moves up to the present place. */
  get position() {
    return { game: this.game, moves: this.moves.slice(0, this.view.at) };
  }

  /** Make the change that `change()` returns. Changes queue, so that quick keys all count. */
  go(change) {
    const done = this.#queue.then(async () => {
      const wanted = change();
      if (!wanted) return;
      const asked = { game: this.game, moves: this.moves, at: this.view?.at, ...wanted };
      this.view = await post("/board/view", asked, this.page.signal);
      this.moves = this.view.line.map(({ move }) => move);
      const at = this.view.at < this.moves.length ? this.view.at : null;
      this.page.remember({ game: this.game, moves: this.moves.join("_"), at, floor: wanted.floor });
      this.#draw();
    });
    this.#queue = done.catch(() => {});
    return done;
  }

  /** Play the action that `choose()` returns. The line ahead is kept if it begins with it. */
  play(choose) {
    return this.go(() => {
      const action = choose();
      if (!action || action.refusal) return action && toast(`${action.name}: ${action.refusal}`);
      toast("");
      if (this.moves[this.view.at] !== action.move) {
        return { moves: [...this.position.moves, action.move], at: null, pickups: this.#pickups };
      }
      let at = this.view.at + 1;
      while (this.#pickups && this.view.line[at]?.pickup) at += 1;
      return { at };
    });
  }

  showReview(moves, review) {
    [this.#reviewed, this.#review] = [String(moves), review];
    this.#drawLine();
  }

  #jump = (at) => this.go(() => ({ at: Math.max(0, at) }));

  #step = (by) => this.go(() => this.view.at + by >= 0 && { at: this.view.at + by });

  #undo = () =>
    this.go(() => {
      let at = this.view.at - 1;
      while (this.#pickups && at > 0 && this.view.line[at].pickup) at -= 1;
      return at >= 0 && { at };
    });

  #click(pos) {
    if (!pos) return;
    const here = () => this.view.actions.filter((a) => !a.anywhere && samePlace(a.pos, pos));
    const allowed = here().filter((action) => !action.refusal);
    const stairs = this.view.map.stairs.find((each) => samePlace(each.pos, pos));
    if (allowed.length > 1) this.actions.offerMenu(allowed);
    else if (stairs && !allowed.length) this.go(() => ({ floor: stairs.to }));
    else this.play(() => here().find((action) => !action.refusal) ?? here()[0]);
  }

  async #startReview() {
    const { game, moves } = this;
    fill(this.#curve, h("p.soft.busy", "Reviewing"));
    let review = null;
    try {
      await follow("/board/review", { game, moves }, this.reviewing(), (found) => (review = found.review));
    } finally {
      this.showReview(moves, review);
    }
    if (!review) toast("The review did not end within its time limit.");
  }

  #draw() {
    const { map, monsters, notes } = this.view;
    this.#map.show(map);
    this.actions.show();
    this.solver.show();
    this.#drawLine();
    const rows = monsters.rows.map(({ icon, cells: [name, ...rest] }) => [h("span.named", drawing(icon), name), ...rest]);
    const numeric = monsters.columns.map((_, i, all) => i > 0 && i < all.length - 1);
    fill(this.#facts,
      notes.map((note) => h("p.notice", note)),
      rows.length > 0 && card("Monsters on this floor", table(monsters.columns, rows, numeric)));
  }

  #drawLine() {
    const { at, line, map } = this.view;
    const review = this.#reviewed === String(this.moves) ? this.#review : null;
    const slip = review?.slips.find(({ turn }) => turn === at);
    const losing = review?.slips.find((each) => each.losing);
    showMoves(this.#list, line, { current: at, review, tower: map.floors.length > 1, onturn: this.#jump });
    fill(this.#steps,
      stepper(at, 0, line.length, this.#jump, `${at} / ${line.length}`),
      button("Undo", this.#undo, { disabled: at === 0 }));
    const save = async () => download(await post("/board/export", { game: this.game, moves: this.moves }));
    fill(this.#curve,
      review && valueCurve(review, line.length, at, this.#jump),
      slip && slipWords(slip),
      line.length > 0 && h("div.row",
        !review && button("Review", () => this.#startReview()),
        losing && button("Go to the losing move", () => this.#jump(losing.turn)),
        button("Download", save, { title: "This line, as a JSON route" })));
  }

  elements() {
    const digits = [..."123456789"].map((key) => [key, () => this.play(() => this.actions.allowed[key - 1])]);
    this.page.keys({
      ...Object.fromEntries(digits),
      ArrowLeft: () => this.#step(-1),
      ArrowRight: () => this.#step(1),
      ArrowUp: () => this.actions.choose(-1),
      ArrowDown: () => this.actions.choose(1),
      Enter: () => this.play(() => this.actions.chosen),
      Home: () => this.#jump(0),
      End: () => this.#jump(this.moves.length),
      PageUp: () => this.#map.climb(1),
      PageDown: () => this.#map.climb(-1),
      u: this.#undo,
      "Ctrl+z": this.#undo,
      l: () => this.actions.toggleLosses(),
      s: () => this.solver.toggle(),
    });
    const onchange = ({ target }) => {
      this.#pickups = target.checked;
      localStorage.setItem("pickups", target.checked ? "on" : "off");
    };
    const title = "After each move, take the items that are never better left lying";
    return [
      heading(this.view.name, null,
        h("a.button", { href: link(["editor"], { game: this.game }) }, "Edit a copy"),
        h("a.button", { href: "#/" }, "Other games")),
      h("div.bench.board",
        h("div.stage", this.#map.element, h("p.keys", KEYS)),
        h("div.column", this.solver.element, this.actions.element(tick("Pick up items", { checked: this.#pickups, title, onchange }))),
        h("div.column", card("Moves", this.#steps, this.#list, this.#curve), routePanel(this)),
        this.#facts),
    ];
  }
}
