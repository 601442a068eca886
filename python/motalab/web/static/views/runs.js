// The stored runs, and the ready experiments.

import { counted, empty, h, heading, number, update } from "../dom.js";
import { isBusy, workCard } from "../parts/work.js";
import { get, link, poll } from "../server.js";

export async function runs(page) {
  const stored = h("div");
  const [{ studies }] = await Promise.all([
    get("/studies", page.signal),
    poll(page.signal, async () => {
      const { runs } = await get("/runs", page.signal);
      update(stored, runs, () => runs.length
        ? h("div.tiles", runs.map(runCard))
        : empty("No run is stored yet", "Start one here, or with mota run."));
      return runs.some(isBusy);
    }),
  ]);
  return [
    heading("Runs", "Players on games, each episode scored against the optimum.",
      h("a.button.primary", { href: link(["new-run"]) }, "New run")),
    stored,
    h("h2.section", "Ready experiments"),
    h("div.tiles", studies.map(({ name, description, conditions, repeats }) =>
      h("a.card", { href: link(["new-run"], { study: name }) },
        h("strong", name),
        h("p", description),
        h("small", `${counted(conditions.length, "condition")} × ${counted(repeats, "repeat")}`))),
      h("a.card", { href: link(["new-tuning"]) },
        h("strong", "tuning"),
        h("p", "Can a teacher model improve the prompt?"),
        h("small", "the elitist and the Pareto loop"))),
  ];
}

const runCard = (run) =>
  workCard("run", run, !run.problem && [
    h("p.lines", run.players.join(", ")),
    run.status !== "complete" && h("progress", { value: run.finished, max: run.total }),
    h("p.soft", `${number(run.finished)} of ${counted(run.total, "episode")} on ${counted(run.games, "game")}`),
  ]);
