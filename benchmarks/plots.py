"""The plots of docs/speed.md."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from benchmarks.targets import Comparison

OURS, THEIRS, MISSED = "#1f6fb2", "#8a8f98", "#c8553d"
TIMES = FuncFormatter(lambda value, _: f"{value:g}x")


def plot_targets(comparisons: Sequence[Comparison], path: Path) -> None:
    figure = Figure(figsize=(8, 0.36 * len(comparisons) + 1.1), layout="constrained")
    axes, rows = figure.subplots(), range(len(comparisons))
    colours = [OURS if each.is_met else MISSED for each in comparisons]
    axes.barh(rows, [each.lead - 1 for each in comparisons], 0.6, left=1, color=colours)
    axes.scatter([each.wanted for each in comparisons], rows, 220, "black", marker="|", label="Target", zorder=3)
    axes.axvline(1, color=THEIRS, linewidth=1)
    axes.set(xscale="log", xlabel="Cuegraph's lead over its peer; under 1x, its distance from a limit")
    axes.set_yticks(rows, [each.work.replace("`", "") for each in comparisons])
    axes.set_xticks([0.2, 0.5, 1, 2, 5, 10, 20, 50])
    axes.xaxis.set(major_formatter=TIMES, minor_formatter=NullFormatter())
    axes.invert_yaxis()
    axes.legend(loc="lower right", frameon=False)
    _save(figure, path)


def plot_training(curves: Mapping[str, Sequence[tuple[float, float]]], path: Path) -> None:
    figure = Figure(figsize=(8, 3.6), layout="constrained")
    axes = figure.subplots()
    for (name, points), colour, marker in zip(curves.items(), (THEIRS, OURS, OURS), "oo*", strict=True):
        axes.plot(*zip(*points, strict=True), marker=marker, markersize=12 if marker == "*" else 4, color=colour)
        axes.lines[-1].set(label=name, linestyle="-" if len(points) > 1 else "")
    axes.set(xscale="log", xlabel="Seconds of training", ylabel="R@1 on PsTuts dev", ylim=(0, 0.7))
    axes.set_xticks([5, 10, 20, 50, 100, 200, 500], ["5", "10", "20", "50", "100", "200", "500"])
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.legend(loc="lower left", frameon=False)
    _save(figure, path)


def plot_growth(growth: Mapping[str, float], path: Path) -> None:
    figure = Figure(figsize=(8, 0.3 * len(growth) + 1.1), layout="constrained")
    axes = figure.subplots()
    axes.barh([name.replace("`", "") for name in growth], list(growth.values()), 0.6, color=OURS)
    axes.axvline(10, color="black", linewidth=1)
    axes.set(xlabel="Time at ten times the size, over time at the small size")
    axes.xaxis.set_major_formatter(TIMES)
    axes.invert_yaxis()
    _save(figure, path)


def _save(figure: Figure, path: Path) -> None:
    figure.axes[0].spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)
