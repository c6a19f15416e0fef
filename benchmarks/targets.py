"""Each piece of work beside its peer or its limit."""

from collections.abc import Mapping
from dataclasses import dataclass

from benchmarks.timing import Figures

Parts = Mapping[str, Figures]
RETRIEVER = "the retriever"


@dataclass(frozen=True)
class Comparison:
    """`wanted` is the least lead that meets the target. Against a limit, which cannot be beaten, it is under 1."""

    work: str
    ours: float
    rival: str
    theirs: float
    form: str
    wanted: float
    more_is_better: bool = False

    @property
    def lead(self) -> float:
        return self.ours / self.theirs if self.more_is_better else self.theirs / self.ours

    @property
    def is_met(self) -> bool:
        return self.lead >= self.wanted


def curve(training: Figures, name: str) -> list[tuple[float, float]]:
    """(seconds, R@1) of each point that benchmarks.training measured for a model."""
    steps = range(sum(key.startswith(f"{name}_seconds_") for key in training))
    return [(training[f"{name}_seconds_{step}"], training[f"{name}_accuracy_{step}"]) for step in steps]


def comparisons(parts: Parts) -> list[Comparison]:
    asked, video = parts["answering"], parts["video"]
    paper_time, paper_best = max(curve(parts["training"], "paper"), key=lambda point: point[1])
    runs = [*curve(parts["training"], "ranker"), (asked["train"], asked["python_accuracy"])]
    our_time = min(spent for spent, accuracy in runs if accuracy >= paper_best)
    rows = [
        Comparison("R@1 on PsTuts dev", asked["python_accuracy"], RETRIEVER, asked["peer_accuracy"], "{:.3f}", 2, True),
        Comparison("`ask` as a new process", asked["new_process"], RETRIEVER, asked["peer_new_process"], "{:.2f} s", 5),
        Comparison("Warm `ask`, Python", asked["python_median"], RETRIEVER, asked["peer_median"], "{:.1f} ms", 2),
        Comparison("Warm `ask`, HTTP", asked["http_median"], RETRIEVER, asked["peer_median"], "{:.1f} ms", 2),
        Comparison("`ask --batch`", asked["batch_rate"], RETRIEVER, asked["peer_rate"], "{:.0f} a second", 3, True),
        Comparison(f"Training to R@1 {paper_best:.3f}", our_time, "the paper's network", paper_time, "{:.0f} s", 10),
    ]
    for key, rival, wanted in (("rapidocr", "RapidOCR", 15), ("decoding", "bare decoding", 1 / 3)):
        for name in ("typical", "demo"):
            ours, theirs = video[f"{name}_video_add"], video[f"{name}_{key}"]
            rows.append(Comparison(f"`video add`, {name}, against {rival}", ours, rival, theirs, "{:.1f} s", wanted))
    return [*rows, Comparison("`kg load`", asked["write"], "a bare `UNWIND`", asked["bare_write"], "{:.2f} s", 1 / 2)]
