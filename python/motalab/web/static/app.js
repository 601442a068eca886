// The router. A view is a function from its address to its elements.

import { fill, h, toast } from "./dom.js";
import { Refusal, link } from "./server.js";
import { board } from "./views/board.js";
import { editor } from "./views/editor.js";
import { games } from "./views/games.js";
import { newRun } from "./views/new-run.js";
import { newTuning } from "./views/new-tuning.js";
import { compare, replay } from "./views/replay.js";
import { run } from "./views/run.js";
import { runs } from "./views/runs.js";
import { tuning, tunings } from "./views/tuning.js";

// By the first part of the address: the view, and its tab.
const VIEWS = new Map([
  ["", [games, "board"]],
  ["board", [board, "board"]],
  ["editor", [editor, "editor"]],
  ["runs", [runs, "runs"]],
  ["new-run", [newRun, "runs"]],
  ["run", [run, "runs"]],
  ["replay", [replay, "runs"]],
  ["compare", [compare, "runs"]],
  ["tuning", [tunings, "tuning"]],
  ["new-tuning", [newTuning, "tuning"]],
  ["tuned", [tuning, "tuning"]],
]);

const main = document.getElementById("view");
let leaving;

/** Call `handlers[key]`, unless the key is meant for a field, a button or the browser. */
function listen(handlers, signal) {
  const onkeydown = (event) => {
    const { key, target } = event;
    const typing = target.matches("textarea, select, input:not([type=checkbox])");
    const pressing = ["Enter", " "].includes(key) && target.matches("a, button, summary, input");
    const held = event.ctrlKey || event.metaKey ? `Ctrl+${event.shiftKey ? "Shift+" : ""}` : "";
    const handler = handlers[held + (key.length === 1 ? key.toLowerCase() : key)];
    if (!handler || typing || pressing || event.altKey || target.closest("dialog")) return;
    event.preventDefault();
    handler();
  };
  addEventListener("keydown", onkeydown, { signal });
}

async function route() {
  leaving?.abort();
  const { signal } = (leaving = new AbortController());
  main.ariaBusy = "true";
  toast("");
  try {
    const [, address, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)/);
    const [name, ...parts] = address.split("/").map(decodeURIComponent);
    if (!VIEWS.has(name)) throw new Refusal("There is no view at this address.");
    const [view, tab] = VIEWS.get(name);
    for (const a of document.querySelectorAll("[data-tab]")) {
      a.ariaCurrent = a.dataset.tab === tab ? "page" : null;
    }
    const page = {
      parts,
      query: Object.fromEntries(new URLSearchParams(query)),
      signal,
      keys: (handlers) => listen(handlers, signal),
      remember: (now) => signal.aborted || history.replaceState(null, "", link([name, ...parts], now)),
    };
    const elements = await view(page);
    signal.throwIfAborted();
    fill(main, elements);
  } catch (error) {
    if (signal.aborted) return;
    const home = h("a.button", { href: "#/" }, "Choose a game");
    fill(main, h("div.empty", h("h1", "This cannot be shown"), h("p.lines", error.message), home));
    if (!(error instanceof Refusal || error instanceof URIError)) throw error;
  }
  document.title = `${main.querySelector("h1").textContent} · motalab`;
  main.ariaBusy = "false";
  scrollTo(0, 0);
}

addEventListener("unhandledrejection", (event) => {
  const { reason } = event;
  if (reason?.name !== "AbortError") toast(reason?.message ?? "Something went wrong.");
  if (reason?.name === "AbortError" || reason instanceof Refusal) event.preventDefault();
});
addEventListener("hashchange", route);
route();
