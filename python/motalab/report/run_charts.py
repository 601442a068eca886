"""The charts of a report."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from markupsafe import Markup

from motalab.experiments import Evidence, Summary
from motalab.experiments.stats import Estimate
from motalab.experiments.summary import mean
from motalab.formats.text import printable
from motalab.report.detail_tables import floor_name, is_climb, planners, plans_of
from motalab.report.page import COLOURS, chart_svg
from motalab.report.run_tables import by_game, by_player, episodes

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_TOWERS = 4


@dataclass(frozen=True)
class Chart:
    """A picture, with the title of the table that it follows."""

    after: str
    caption: str
    svg: Markup


def charts(evidence: Evidence) -> Iterator[Chart]:
    """Those that the results give rise to."""
    players = by_player(evidence, episodes(evidence))
    if rates := {name: s.win_rate for name, s in players.items() if s.win_rate}:
        clean = {name: players[name].clean for name in rates}
        shares = {k: n / len(players[k].finished) for k, n in clean.items() if n is not None}
        caption = "The share of episodes won, with its 95% interval."
        if unclean := {name: share for name, share in shares.items() if share < rates[name].value}:
            caption += " A hollow mark counts clean wins alone."
        yield Chart("Players", caption, _rows(partial(_win_rates, rates, unclean), len(rates)))
    answers = by_player(evidence, (result for result in evidence.results if result.position))
    if losses := {name: summary.loss for name, summary in answers.items() if summary.loss}:
        svg = _rows(partial(_intervals, losses, "Mean loss a position (HP)"), len(losses))
        yield Chart("Position tests", "The mean loss, with its 95% interval.", svg)
    yield from _tower_charts(evidence)
    if modes := planners(evidence):
        caption = "Wins, with their 95% intervals, against the model calls of an episode."
        yield Chart("Calls against wins", caption, chart_svg(partial(_modes, modes), 7.5, 3.2))
    breaks = {n: Counter(p.broken_at or 0 for p in plans_of(s)) for n, s in modes.items()}
    if breaks := {name: counts for name, counts in breaks.items() if counts}:
        svg = _rows(partial(_counts, breaks, "First step that breaks", {0: "none"}), len(breaks))
        yield Chart("Where plans break", "The number of plans that break at each step.", svg)


def _tower_charts(evidence: Evidence) -> Iterator[Chart]:
    towers = [
        (evidence.games[game], players)
        for game, players in by_game(evidence, episodes(evidence)).items()
        if is_climb(evidence.games[game], (r for s in players.values() for r in s.finished))
    ]
    for subject, players in towers[:_MOST_TOWERS]:
        tops = {
            name: Counter(r.highest_floor for r in summary.finished if r.highest_floor is not None)
            for name, summary in players.items()
        }
        few = len(subject.floors) <= 6
        names = {n: floor_name(subject, n) for n in range(len(subject.floors)) if few}
        svg = _rows(partial(_counts, tops, "Highest floor", names), len(tops))
        yield Chart("Towers", f"{subject.name}: the number of episodes by highest floor.", svg)


def _rows(draw: "partial[None]", rows: int) -> Markup:
    return chart_svg(draw, 7.5, 0.75 + 0.27 * rows)


def _short(name: str) -> str:
    name = printable(name)
    return name if len(name) <= 56 else f"{name[:24]}…{name[-31:]}"


def _label_rows(axes: "Axes", names: list[str], label: str) -> None:
    axes.set_yticks(range(len(names)), map(_short, names))
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.set_xlabel(label)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)


def _intervals(estimates: Mapping[str, Estimate], label: str, axes: "Axes") -> None:
    for row, found in enumerate(estimates.values()):
        if found.low is not None and found.high is not None:
            axes.plot([found.low, found.high], [row, row], color=COLOURS[0], linewidth=1.4)
        axes.plot(found.value, row, "o", color=COLOURS[0], clip_on=False)
    _label_rows(axes, list(estimates), label)
    axes.set_xlim(left=0)
    axes.grid(axis="x")


def _win_rates(rates: Mapping[str, Estimate], clean: Mapping[str, float], axes: "Axes") -> None:
    _intervals(rates, "Episodes won", axes)
    for row, name in enumerate(rates):
        if name in clean:
            axes.plot(clean[name], row, "o", color=COLOURS[0], markerfacecolor="w", clip_on=False)
    axes.set_xlim(0, 1)
    axes.xaxis.set_major_formatter("{x:.0%}")


def _counts(
    rows: Mapping[str, Counter[int]], label: str, names: Mapping[int, str], axes: "Axes"
) -> None:
    """A distribution for each row: a disc, darker for a larger share, holds each count."""
    for row, counts in enumerate(rows.values()):
        for place, count in counts.items():
            share = count / counts.total()
            axes.plot(place, row, "o", markersize=15, color=COLOURS[4], alpha=0.25 + 0.75 * share)
            axes.text(place, row, str(count), ha="center", va="center_baseline", fontsize=8)
    last = max([1, *names, *(place for counts in rows.values() for place in counts)])
    ticks = range(0, last + 1, 1 + last // 30)
    axes.set_xticks(ticks, [_short(names.get(tick, str(tick))) for tick in ticks])
    axes.set_xlim(-0.5, last + 0.5)
    _label_rows(axes, list(rows), label)
    axes.grid(axis="y")


def _modes(players: Mapping[str, Summary], axes: "Axes") -> None:
    for index, (name, summary) in enumerate(players.items()):
        rate, calls = summary.win_rate, mean(result.calls for result in summary.finished) or 0
        assert rate and rate.low is not None and rate.high is not None
        colour, marker = COLOURS[index % len(COLOURS)], "osD^vP"[index % 6]
        axes.plot([calls, calls], [rate.low, rate.high], color=colour, linewidth=1, alpha=0.6)
        axes.plot(calls, rate.value, marker, color=colour, label=f" {_short(name)}", clip_on=False)
    axes.set(xlabel="Model calls an episode", ylabel="Episodes won", ylim=(0, 1))
    axes.set_xlim(left=0)
    axes.yaxis.set_major_formatter("{x:.0%}")
    axes.grid()
    axes.legend(loc="center left", bbox_to_anchor=(1.02, 0.5), fontsize=8, handletextpad=0.1)
