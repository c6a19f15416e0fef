"""Answers, moments and evaluations as lines for people."""

from collections.abc import Iterator
from typing import Any

from kg.runtime.console import sections, table
from tutorials.times import format_time

RELATION_WORDS = {
    "is_a": "is a",
    "belongs_to": "belongs to",
    "shortcut": "has the shortcut",
    "opened_by": "is opened by",
}
METRIC_TITLES = {
    "questions": "Questions",
    "mrr": "MRR",
    "r@1": "R@1",
    "r@5": "R@5",
    "r@10": "R@10",
    "mean_rank": "Mean rank",
}


def moment_lines(moment: dict[str, Any]) -> Iterator[str]:
    video = moment["video"]
    yield f"{video['title']} ({video['id']}, {format_time(moment['t'])} of {format_time(video['duration'])})"
    yield from sections(
        {
            "Said": [_quote(moment["sentence"])] if moment["sentence"] else [],
            "On screen": [cue["label"] for cue in sorted(moment["cues"], key=lambda cue: cue["type"] == "panel")],
            "Try": moment["questions"],
        }
    )


def answer_lines(result: dict[str, Any]) -> Iterator[str]:
    answer, evidence = result["answer"], result["evidence"]
    others = [f"{_shown(each)} ({each['score']:.0%})" for each in result["candidates"][bool(answer) :]]
    if result["text"] and (result["kind"] != "concept" or not answer):
        *first, last = result["text"].splitlines()
        yield from (*first, f"{last}  ({result['confidence']:.0%} sure)")
        source = result["source"] or {}
        yield from sections(
            {"From": [" > ".join(source.get("headings", ())), source.get("link") or source.get("file", "")]}
        )
        return
    if not answer:
        yield "I don't know: the knowledge base has no answer to that."
        yield from sections({"Closest": [_quote(each) for each in result["nearest_sentences"]], "Guesses": others})
        return
    yield f"{_shown(answer)}  ({answer['type']}, {result['confidence']:.0%} sure)"
    owner, cue = answer["owner"], evidence["cue"]
    yield from sections(
        {
            "About": [answer["description"]],
            "From": [" and ".join(answer["sources"])] if answer["sources"] != ["pack"] else [],
            "In": [owner["label"]] if owner and answer["type"] != "menu" else [],
            "Menu": [answer["menu_path"]] if answer["type"] != "menu" else [],
            "Opened by": [each["label"] for each in answer["opened_by"] if each["label"] != answer["menu_path"]][:3],
            "Opens": [each["label"] for each in answer["opens"]][:3],
            "Shortcut": [" or ".join(answer["shortcuts"])],
            "Said": [_quote(evidence["sentence"])] if evidence["sentence"] else [],
            "On screen": [f"{cue['label']}, {format_time(cue['begin'])} to {format_time(cue['end'])}"] if cue else [],
            "Because": [
                f"{step['from']['label']} {RELATION_WORDS[step['relation']]} {step['to']['label']}"
                for step in evidence["path"]
            ],
            "Runners-up": others,
        }
    )


def metrics_table(rows: dict[str, dict[str, Any]]) -> list[str]:
    def cell(metrics: dict[str, Any], key: str) -> str:
        return (
            format(metrics[key], {"questions": ",.0f", "mean_rank": ".1f"}.get(key, ".3f")) if key in metrics else "-"
        )

    body = ((title, *(cell(metrics, key) for key in METRIC_TITLES)) for title, metrics in rows.items())
    return table([("", *METRIC_TITLES.values()), *body])


def evaluation_lines(result: dict[str, Any]) -> Iterator[str]:
    yield f"{result['app']}, split {result['split']}, ranking all {result['pool']:,} concepts, with {result['model']}"
    parts = {"All": result, "Answer seen in training": result["seen"], "Answer unseen": result["unseen"]}
    yield from metrics_table(parts | {f"Baseline: {name}": row for name, row in result.get("baselines", {}).items()})
    if interval := result.get("r@1_interval"):
        yield f"R@1, 95% interval by video: {interval[0]:.3f} to {interval[1]:.3f}"
        yield f"Calibration error: {result['calibration_error']:.3f}. Wrongly refused: {result['wrongly_refused']:.3f}"
    if result["unanswerable"]:
        yield f"Refused, of {result['unanswerable']} unanswerable questions: {result['rightly_refused']:.3f}"


def reproduction_lines(result: dict[str, Any]) -> Iterator[str]:
    for app, split in dict.fromkeys((row["app"], row["split"]) for row in result["rows"]):
        rows = [row for row in result["rows"] if row["app"] == app]
        framed = "true cues" in rows[0]["ours"]
        cues = "trained on true cues, tested on predicted ones" if framed else "only the rows that need no frames"
        yield f"\nTables 5 and 7 on {app}, split {split}: {cues}. Seeds: {result['seeds']}."
        metrics = {}
        for row in rows:
            metrics[row["name"]] = row["ours"]["all"]
            if row["paper"]:
                metrics[f"  paper's {row['name']}, on PsTuts test"] = row["paper"]
        yield from metrics_table(metrics)
        if framed:
            yield f"\nTable 6 on {app}: R@1 by how right the predicted cues are."
            yield from table(
                (row["name"], quality, _accuracy(row["ours"].get(quality)), f"paper {paper:.3f}" if paper else "")
                for row in rows
                if row["paper_by_cues"]
                for quality, paper in (row["paper_by_cues"] | {"true cues": None}).items()
            )
    if result["plot"]:
        yield f"\nFigure 7: {result['plot']}"


def _accuracy(metrics: dict[str, float] | None) -> str:
    return f"{metrics['r@1']:.3f} of {metrics['questions']:.0f} questions" if metrics else "no questions"


def _shown(concept: dict[str, Any]) -> str:
    return str(concept.get("keys", concept["label"]))


def _quote(sentence: dict[str, Any]) -> str:
    return f'{format_time(sentence["begin"])} "{sentence["text"]}"'
