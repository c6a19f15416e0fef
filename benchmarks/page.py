"""Filling page.md with the figures."""

import os
import platform
from collections.abc import Iterable
from pathlib import Path

import psutil

from benchmarks.plots import plot_growth, plot_targets, plot_training
from benchmarks.targets import Comparison, Parts, comparisons, curve
from benchmarks.timing import Figures

# The key of each figure of benchmarks.scale, its title and its form.
GROWTH = [
    ("load", "`kg load`", "{:.1f} s"),
    ("reload", "`kg load` after one edit, which matches every video again", "{:.1f} s"),
    ("write", "Encoding, linking and writing the videos' sentences", "{:.1f} s"),
    ("unchanged", "`video add` on an unchanged folder of 20 or 200 files", "{:.2f} s"),
    ("first_ask", "The first `ask`, which encodes the concepts", "{:.1f} s"),
    ("new_process", "`ask` as a new process, in the long video", "{:.2f} s"),
    ("short_video_median", "A warm question, in a one-minute video", "{:.1f} ms"),
    ("long_video_median", "A warm question, in the long video", "{:.1f} ms"),
    ("few_videos_median", "A video's first question, with a tenth of the videos stored", "{:.0f} ms"),
    ("all_videos_median", "A video's first question, with all of them stored", "{:.0f} ms"),
    ("search_median", "A search", "{:.0f} ms"),
    ("search_p95", "A search, p95", "{:.0f} ms"),
]


def write_page(parts: Parts, folder: Path) -> None:
    compared, scale, asked = comparisons(parts), parts["scale"], parts["answering"]
    growth = {title: scale[f"large_{key}"] / scale[f"small_{key}"] for key, title, _ in GROWTH}
    curves = {
        "The paper's network, after each epoch": curve(parts["training"], "paper"),
        "The evidence ranker, on 125 to 2,000 questions": curve(parts["training"], "ranker"),
        "qa train: from the starter, on all questions": [(asked["train"], asked["python_accuracy"])],
    }
    plot_targets(compared, folder / "speed-targets.png")
    plot_training(curves, folder / "speed-training.png")
    plot_growth(growth, folder / "speed-growth.png")
    page = (Path(__file__).with_suffix(".md").read_text(encoding="utf-8")).format(
        machine=f"{os.cpu_count()} {platform.machine()} cores and {psutil.virtual_memory().total / 2**30:.0f} GB, "
        f"under {platform.system()} with Python {platform.python_version()}",
        compared=_rows(map(_comparison, compared)),
        growth=_rows(
            (title, form.format(scale[f"small_{key}"]), form.format(scale[f"large_{key}"]), f"{growth[title]:.1f}x")
            for key, title, form in GROWTH
        ),
        queries=_rows(_queries(scale)),
        **parts,
    )
    (folder / "speed.md").write_text(page, encoding="utf-8")


def _comparison(each: Comparison) -> tuple[str, ...]:
    if each.wanted < 1:
        ratio, target = f"{1 / each.lead:.1f}x as long", f"within {1 / each.wanted:.0f}x"
    else:
        ratio, target = f"{each.lead:.1f}x ahead", f"{each.wanted:.0f}x"
    theirs = f"{each.form.format(each.theirs)}, {each.rival}"
    return each.work, each.form.format(each.ours), theirs, ratio, target + ("" if each.is_met else ", **missed**")


def _queries(scale: Figures) -> Iterable[tuple[str, ...]]:
    """Those that `ask` and `search` run, and any other that scans or whose cost has grown by half."""
    names = sorted(key.partition(":")[2] for key in scale if key.startswith("large_hits:"))
    for name in names:
        small, large = (scale[f"{size}_hits:{name}"] for size in ("small", "large"))
        asking, scans = scale[f"large_asking:{name}"], scale[f"large_scans:{name}"]
        if asking or scans or large > 1.5 * small:
            yield f"`{name}`", "yes" if asking else "", "yes" if scans else "", f"{small:,.0f}", f"{large:,.0f}"


def _rows(rows: Iterable[Iterable[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
