// Choosing or uploading a game.

import { counted, drawing, fileButton, fill, h, heading } from "../dom.js";
import { get, link, path, post } from "../server.js";

const SMALL_SHELF = 16; // a larger one starts folded, unless it is the first

export async function games(page) {
  const { shelves } = await get("/games", page.signal);
  const problem = h("p.notice.losing.lines", { hidden: true });

  async function upload(file) {
    try {
      const { id } = await post(path(["games"], { name: file.name }), file, page.signal);
      location.hash = link(["board"], { game: id });
    } catch (error) {
      fill(problem, error.message).hidden = false;
    }
  }

  const options = { signal: page.signal };
  addEventListener("dragover", (event) => event.preventDefault(), options);
  addEventListener("drop", (event) => {
    event.preventDefault();
    if (event.dataTransfer.files.length) upload(event.dataTransfer.files[0]);
  }, options);

  // A game is read only once its card can be seen.
  const watcher = new IntersectionObserver((entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      watcher.unobserve(target);
      preview(target, page.signal);
    }
  }, { rootMargin: "300px" });

  function gameCard({ id, name }) {
    const attributes = { href: link(["board"], { game: id }), "data-game": id };
    const node = h("a.game", attributes, h("div.thumb"), h("strong", name), h("small"));
    watcher.observe(node);
    return node;
  }

  return [
    heading("Choose a game", "Play it, see what every move loses, solve it, or judge someone’s route.",
      fileButton("Upload a game", upload, { class: "primary", title: "A .toml, .txt or .mt file; or drop it here" })),
    problem,
    shelves.map(({ title, games }, index) =>
      h("details.shelf", { open: index === 0 || games.length <= SMALL_SHELF },
        h("summary", h("h2", title), h("small", counted(games.length, "game"))),
        h("div.games", games.map(gameCard)))),
  ];
}

async function preview(node, signal) {
  const game = node.dataset.game;
  const { svg, floors, hero, problem } = await get(path(["games", "preview"], { game }), signal);
  fill(node.querySelector(".thumb"), svg ? drawing(svg) : h("span.soft", "Not a game"));
  const about = problem ?? (floors > 1 ? `${floors} floors · ${hero}` : hero);
  fill(node.querySelector("small"), about).title = about;
}
