// The floor editor. It keeps a draft, which the server draws, checks and rates.

import { button, card, download, field, fill, h, heading, numberInput, select, toast, update } from "../dom.js";
import { MapView, samePlace } from "../parts/map.js";
import { solutionWords } from "../parts/solution.js";
import { Refusal, follow, get, latest, link, path, pause, post } from "../server.js";
import { HERO, brushForm, heroForm, palette } from "./editor-forms.js";

const KEYS = "Click or drag to paint · right-click erases · arrows move · Space paints · Ctrl+Z undo";
const [WALL, ROAD] = ["wall", "road"];
const LONGEST_SIDE = 64;
const MOST_UNDOS = 100;

export async function editor(page) {
  const original = await get(path(["editor", "draft"], { game: page.query.game }), page.signal);
  const editor = new Editor(page, original);
  await editor.open();
  return editor.elements();
}

class Editor {
  /** Plain data, in the server's shape. */
  draft;
  /** The server's picture and palette. */
  view;
  /** The id of the tile that is painted, or `HERO`. */
  brush = WALL;
  #original;
  #drawn; // the last draft that the server could draw, as JSON
  #past = [];
  #future = [];
  #floor;
  #cursor = null;
  #stroke = null; // while the pointer is down: what it paints, and its last cell
  #map = new MapView((floor) => ((this.#floor = floor), this.#refresh()));
  #tools = h("div.row.tools");
  #palette = h("div.stack");
  #brushForm = h("div.stack");
  #heroForm = h("div.stack");
  #problems = h("div.stack");
  #rating = h("div.stack");
  #rated = null;
  #busy = null;
  #again = false;

  constructor(page, original) {
    this.page = page;
    this.#original = JSON.stringify(original);
    this.#floor = Number(page.query.floor ?? original.start[0]) || 0;
    this.rating = latest(page.signal);
    this.storage = `draft ${page.query.game ?? ""}`;
  }

  /** Go on with the draft that this browser holds, if it began as the same file. */
  async open() {
    const saved = JSON.parse(localStorage.getItem(this.storage));
    this.draft = JSON.parse(this.#original);
    if (saved?.source === this.draft.source) this.draft = saved;
    await this.#refresh();
  }

  /** Apply `edit(draft)`. With `joined`, one undo takes back this change and the last. */
  change(edit, joined = false) {
    const before = JSON.stringify(this.draft);
    edit(this.draft);
    if (JSON.stringify(this.draft) === before) return false;
    if (!joined) this.#past = [...this.#past.slice(-MOST_UNDOS), before];
    this.#future = [];
    this.#refresh();
    return true;
  }

  choose(brush) {
    this.brush = brush;
    this.#drawForms();
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push(JSON.stringify(this.draft));
    this.draft = JSON.parse(from.pop());
    this.#refresh();
  }

  #undo = () => this.#travel(this.#past, this.#future);

  #redo = () => this.#travel(this.#future, this.#past);

  /** One request at a time; changes that come meanwhile share the next. */
  #refresh() {
    this.#again = true;
    this.#busy ??= (async () => {
      try {
        while (this.#again) {
          this.#again = false;
          await this.#ask();
        }
      } finally {
        this.#busy = null;
      }
    })();
    return this.#busy;
  }

  async #ask() {
    const asked = JSON.stringify(this.draft);
    this.#floor = Math.min(this.#floor, this.draft.floors.length - 1);
    try {
      this.view = await post(path(["editor", "view"], { floor: this.#floor }), this.draft, this.page.signal);
    } catch (error) {
      const fallback = this.#drawn ?? this.#original;
      if (!(error instanceof Refusal) || asked === fallback) throw error;
      toast(error.message);
      [this.draft, this.#again] = [JSON.parse(fallback), true];
      return;
    }
    this.#drawn = asked;
    try {
      localStorage.setItem(this.storage, asked);
    } catch {
      toast("This browser cannot keep the draft: download it before you leave.");
    }
    this.page.remember({ game: this.page.query.game, floor: this.#floor || null });
    this.#draw();
    if (this.#rated !== asked) this.#rate(false);
  }

  async #rate(full) {
    const signal = this.rating();
    this.#rated = this.#drawn;
    if (this.view.problems.length) return fill(this.#rating, h("p.soft", "It is rated once it can be played."));
    this.#rating.classList.add("stale");
    await pause(250, signal);
    const draft = JSON.parse(this.#rated);
    const show = ({ solution, rating }, { done, stop }) => {
      this.#rating.classList.remove("stale");
      update(this.#rating, [this.#rated, full, solution, rating, done], () => [
        solution && solutionWords(solution),
        rating && h("dl.rating", rating.map(([label, text]) => h("div", h("dt", label), h("dd", text)))),
        !done && h("div.row.spread", h("p.soft.busy", solution ? "Rating" : "Searching"), button("Stop", stop)),
        done && !(full && rating) && h("div.row",
          rating
            ? button("Rate in full", () => this.#rate(true), { title: "More random plays, and the search player" })
            : button("Search again", () => this.#rate(full))),
      ]);
    };
    await follow(path(["editor", "rate"], { full }), draft, signal, show);
  }

  #draw() {
    const { map, problems, warnings } = this.view;
    this.#map.show(map);
    this.#mark();
    fill(this.#problems,
      problems.map((text) => h("p.notice.losing", text)),
      warnings.map((text) => h("p.notice.costly", text)));
    if (!this.view.palette.some(({ id }) => id === this.brush) && this.brush !== HERO) this.brush = WALL;
    this.#drawForms();
    const { floors } = this.draft;
    const side = (label, axis) => field(label, numberInput(map.size[axis], label,
      (n) => this.#resize(this.view.map.size.with(axis, n)), { min: 1, max: Math.max(LONGEST_SIDE, map.size[axis]) }));
    update(this.#tools, [map.size, floors.length, !this.#past.length, !this.#future.length], () => [
      button("Undo", this.#undo, { disabled: !this.#past.length }),
      button("Redo", this.#redo, { disabled: !this.#future.length }),
      side("Width", 0), side("Height", 1),
      button("Add a floor", () => this.#addFloor()),
      floors.length > 1 && button("Remove one", () => this.#removeFloor(), { title: "Remove the top floor" }),
    ]);
  }

  #drawForms() {
    const { draft, brush, view } = this;
    update(this.#palette, [view.palette, brush], () => palette(this));
    const entry = draft.monsters[view.palette.find(({ id }) => id === brush)?.monster] ?? draft.goods[brush];
    this.#form(this.#brushForm, [brush, entry, view.palette], () => brushForm(this));
    this.#form(this.#heroForm, [draft.name, draft.hero], () => heroForm(this));
  }

  /** A form stays while it is being typed in: its fields are ahead of the server's answer. */
  #form(node, data, draw) {
    if (!(node.contains(document.activeElement) && document.activeElement.matches("input"))) update(node, data, draw);
  }

  #mark() {
    const pos = this.#cursor && [this.#floor, ...this.#cursor];
    this.#map.mark(pos ? [{ pos, style: "chosen" }] : []);
  }

  #paint([floor, x, y], brush, joined) {
    return this.change((draft) => {
      const row = draft.floors[floor]?.rows[y];
      if (row?.[x] === undefined) return;
      if (brush === HERO) [draft.start, row[x]] = [[floor, x, y], ROAD];
      else if (brush === ROAD || !samePlace(draft.start, [floor, x, y])) row[x] = brush;
    }, joined);
  }

  #drag(event) {
    const [cell, stroke] = [this.#map.cellAt(event), this.#stroke];
    if (!cell || !stroke) return;
    const [floor, x, y] = stroke.cell ?? cell;
    // A quick pointer skips cells.
    const steps = stroke.brush === HERO ? 1 : Math.max(Math.abs(cell[1] - x), Math.abs(cell[2] - y), 1);
    for (let step = 1; step <= steps; step++) {
      const between = (from, to) => Math.round(from + ((to - from) * step) / steps);
      const changed = this.#paint([floor, between(x, cell[1]), between(y, cell[2])], stroke.brush, stroke.begun);
      stroke.begun ||= changed;
    }
    stroke.cell = cell;
  }

  #moveCursor(dx, dy) {
    const [x, y] = this.#cursor ?? this.draft.start.slice(1);
    const [width, height] = this.view.map.size;
    this.#cursor = [Math.max(0, Math.min(width - 1, x + dx)), Math.max(0, Math.min(height - 1, y + dy))];
    document.activeElement.blur(); // so that Space paints
    this.#mark();
  }

  #resize([width, height]) {
    this.change((draft) => {
      const floor = draft.floors[this.#floor];
      floor.rows = grid(width, height, (x, y) => floor.rows[y]?.[x] ?? WALL);
      const [on, x, y] = draft.start;
      if (on === this.#floor) draft.start = [on, Math.min(x, width - 1), Math.min(y, height - 1)];
    });
  }

  #addFloor() {
    const [width, height] = this.view.map.size;
    const rows = grid(width, height, (x, y) => (x % (width - 1) && y % (height - 1) ? ROAD : WALL));
    this.#floor = this.draft.floors.length;
    this.change((draft) => draft.floors.push({ name: "", rows }));
  }

  #removeFloor() {
    if (this.draft.start[0] === this.draft.floors.length - 1) return toast("Move the hero to another floor first.");
    this.change((draft) => draft.floors.pop());
  }

  #export(format) {
    return post(path(["editor", "export"], { format }), this.draft, this.page.signal);
  }

  async #play() {
    const { name, text } = await this.#export("toml");
    const { id } = await post(path(["games"], { name }), new Blob([text]), this.page.signal);
    location.hash = link(["board"], { game: id });
  }

  elements() {
    const { frame } = this.#map;
    frame.addEventListener("contextmenu", (event) => event.preventDefault());
    frame.addEventListener("pointerdown", (event) => {
      frame.setPointerCapture(event.pointerId);
      this.#stroke = { brush: event.button === 2 ? ROAD : this.brush, begun: false };
      this.#drag(event);
    });
    frame.addEventListener("pointermove", (event) => this.#drag(event));
    frame.addEventListener("lostpointercapture", () => (this.#stroke = null));
    const paint = (brush) => this.#cursor && this.#paint([this.#floor, ...this.#cursor], brush);
    this.page.keys({
      ArrowLeft: () => this.#moveCursor(-1, 0),
      ArrowRight: () => this.#moveCursor(1, 0),
      ArrowUp: () => this.#moveCursor(0, -1),
      ArrowDown: () => this.#moveCursor(0, 1),
      " ": () => paint(this.brush),
      Delete: () => paint(ROAD),
      PageUp: () => this.#map.climb(1),
      PageDown: () => this.#map.climb(-1),
      "Ctrl+z": this.#undo,
      "Ctrl+Shift+z": this.#redo,
      "Ctrl+y": this.#redo,
    });
    const format = select(this.view.formats, { "aria-label": "Format" });
    const reset = () => this.change((draft) => Object.assign(draft, JSON.parse(this.#original)));
    return [
      heading("Floor editor", null,
        button("Start over", reset), button("Play it", () => this.#play()),
        h("div.row", format, button("Download", async () => download(await this.#export(format.value)), { class: "primary" }))),
      h("div.bench.editor",
        h("div.stage", this.#map.element, this.#tools, h("p.keys", KEYS)),
        h("div.column", card("Tiles", this.#palette), card(null, this.#brushForm)),
        h("div.column", card("Rating", this.#problems, this.#rating), card("Game", this.#heroForm))),
    ];
  }
}

const grid = (width, height, tile) =>
  Array.from({ length: height }, (_, y) => Array.from({ length: width }, (_, x) => tile(x, y)));
