"""Replies from the steps: what was done, with which value, how something was reached, and what comes next."""

import math
from collections.abc import Iterable, Sequence

from kg.text.terms import terms
from qa.replies.reply import MAX_LIST_LENGTH, Reply, Situation, chance, within_length
from tutorials.chapters import OPENS_WITHIN_SECONDS, grouped_steps
from tutorials.times import format_time
from vision.cues import Control, Cue
from vision.steps.step import Step

CONSIDERED = 25  # the steps nearest to the question
FRESH_SECONDS = 12  # in which a step's claim to be "just" done falls to 1/e
VALUE_SECONDS = 40  # the same for a value
NAMED_WEIGHT, MEANING_WEIGHT = 1.0, 1.0  # of the question's words in a step, and of its likeness to it
FUTURE_PENALTY = 0.45
CLOSE_SECOND = 0.3  # a step that scores this near to the best is told too
LEADING_STEPS = 3
LEADING_GAP_SECONDS = 6.0  # between the steps of one way to a window
NEXT_STEPS = 3
DOING_WORDS = frozenset(terms("type value number name call press click pick choose set enter write"))
PART_NAMED = 0.5  # share of a question's words that one part of a video must have to be summed up alone


def narrated(step: Step) -> str:
    """In the words that a question about it would use."""
    target, value, window = step.target, step.value or "", f" in {step.window}" * bool(step.window)
    if step.control == "tick":
        return f"He {'ticked, switched on' if value == 'on' else 'unticked, switched off'} {target}{window}"
    return {
        "choose": f"He picked {target} from the menu",
        "click": f"He {'selected' if step.control == 'row' else 'clicked'} the {target} {step.control}{window}",
        "set": f"He {'picked' if step.control == 'list' else 'typed'} {value} for {target or 'the line'}{window}",
        "press": f"He pressed the keys {target}",
        "drag": f"He dragged {target}",
    }[step.action]


def what_was_done(situation: Situation) -> Reply | None:
    t, past = situation.query.t, [step for step in situation.past[-CONSIDERED:] if step.target or step.value]
    scores = {
        step: 0.6 * 0.5 ** (len(past) - 1 - at) + _fit(situation, step) - 0.3 * (step.action == "drag")
        for at, step in enumerate(past)
    }
    best = max(scores, key=scores.__getitem__, default=None)
    if best is None:
        return None
    fresh = max(math.exp(min(0, best.end - t) / FRESH_SECONDS), situation.overlap(narrated(best)))
    others = [step for step in (past[-1], *past[max(0, past.index(best) - 1) : past.index(best)]) if step != best][:1]
    also = [f"{'Before' if step.begin < best.begin else 'After'} that: {step.text}." for step in others]
    return _about(best, [_timed(best), *also], 0.45 + 0.45 * fresh)


def value_given(situation: Situation) -> Reply | None:
    video, t = situation.query.video, situation.query.t
    valued = (step for step in video.steps if step.value or (step.control in ("row", "menu") and step.target))
    near = sorted(valued, key=lambda step: abs(step.end - t))[:CONSIDERED]
    scores = {
        step: _fit(situation, step)
        + 0.6 * math.exp(-abs(step.end - t) / VALUE_SECONDS * 3)
        - FUTURE_PENALTY * (step not in situation.past)
        - 0.3 * (step.control in ("tick", "row", "menu"))
        for step in near
    }
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    shown = _shown_value(situation)
    if shown and (not ranked or situation.overlap(shown.caption) > situation.overlap(narrated(ranked[0]))):
        return Reply("step", within_length([f"{shown.caption} is {shown.value}."]), 0.7, shown.name, (t, t))
    if not ranked:
        return None
    close = [step for step in ranked[1:3] if scores[step] > scores[ranked[0]] - CLOSE_SECOND]
    return _about(ranked[0], map(_timed, [ranked[0], *close]), chance(4 * (scores[ranked[0]] - 0.3)) * 0.85)


def tool_picked(situation: Situation) -> Reply | None:
    """A program with no toolbox has its tools in toolbars."""
    step = next((each for each in reversed(situation.past) if each.control == "icon" and not each.window), None)
    return _about(step, [f"The last tool picked is {step.target}."], 0.6 * situation.overlap("tool")) if step else None


def way_here(situation: Situation) -> Reply | None:
    """The steps that led to what the question names, or to the dialog in front, or else the last ones."""
    past, dialog = (
        [step for step in situation.past if step.action != "drag" and (step.target or step.value)],
        situation.dialog,
    )
    named = max(reversed(past[-CONSIDERED:]), key=lambda step: situation.overlap(step.text), default=None)
    is_named = named is not None and situation.overlap(named.text) >= 0.5
    opener = dialog and _opener(past, dialog)
    last = (named if is_named else opener) or (past[-1] if past and not dialog else None)
    if last is None:
        return None
    way = [last]
    for step in reversed(past[: past.index(last)]):
        if (
            len(way) == LEADING_STEPS
            or way[0].action in ("choose", "press")
            or way[0].begin - step.end > LEADING_GAP_SECONDS
        ):
            break
        way.insert(0, step)
    fresh = 1.0 if is_named or last is opener else math.exp(min(0, last.end - situation.query.t) / FRESH_SECONDS)
    text = within_length([", then ".join([way[0].text, *(_lowered(step.text) for step in way[1:])]) + "."])
    return Reply(
        "steps" if len(way) > 1 else "step",
        text,
        0.3 + 0.55 * fresh,
        last.concept,
        (way[0].begin, last.end),
        tuple(way),
    )


def what_is_next(situation: Situation) -> Reply | None:
    coming = [step for step in situation.query.video.steps[len(situation.past) :] if step.target or step.value][
        :NEXT_STEPS
    ]
    return (
        _about(coming[0], [_timed(coming[0]), *(f"Then {_lowered(step.text)}." for step in coming[1:])], 0.85)
        if coming
        else None
    )


def summary(situation: Situation) -> Reply | None:
    """Of the part that the question names, if the whole is too long or it clearly names one."""
    groups = [
        (title, told) for title, steps in grouped_steps(situation.query.video, situation.catalog)
        if (told := [step for step in steps if step.target or step.value])
    ]  # fmt: skip
    if not groups:
        return None
    steps = [step for _, part in groups for step in part]
    title, part = max(groups, key=lambda group: situation.overlap(group[0]))
    if situation.overlap(title) >= PART_NAMED:
        steps = part
    lines = _numbered(steps)
    if len("\n".join(lines)) > MAX_LIST_LENGTH:
        # Each part's heading, and what was set in it.
        lines = [
            f"{title}: {'; '.join(step.text for step in part if step.action != 'click')}".rstrip(": ")
            for title, part in groups
        ]
        share = max(24, MAX_LIST_LENGTH // len(lines) - 1)
        lines = [within_length([line], share) for line in lines][: MAX_LIST_LENGTH // (share + 1)]
    return Reply("steps", "\n".join(lines), 0.75, None, (steps[0].begin, steps[-1].end), tuple(steps))


def _numbered(steps: Sequence[Step]) -> list[str]:
    return [f"{number}. {step.text}" for number, step in enumerate(steps, 1)]


def _fit(situation: Situation, step: Step) -> float:
    said = narrated(step)
    return NAMED_WEIGHT * situation.overlap(said) + MEANING_WEIGHT * situation.likeness(said)


def _opener(past: Sequence[Step], dialog: Cue) -> Step | None:
    opening = (step for step in past if dialog.begin - OPENS_WITHIN_SECONDS <= step.end <= dialog.begin + 1)
    return next(reversed([step for step in opening if step.begin <= dialog.begin + 0.3 and step.action != "set"]), None)


def _shown_value(situation: Situation) -> Control | None:
    """A control on screen that the question names, and that no step has changed since it was read."""
    video, t, named = situation.query.video, situation.query.t, situation.subject_terms - DOING_WORDS
    controls = [
        control
        for cue in video.surfaces_at(t)
        for control in cue.controls
        if control.kind not in ("tab", "icon", "button") and control.value
        if len(named.intersection(terms(control.caption))) > len(terms(control.caption)) / 3
        if not any(step.box and step.box.touches(control.box) and step.end >= cue.begin for step in situation.past)
    ]
    return max(controls, key=lambda control: situation.overlap(control.caption), default=None)


def _about(step: Step, sentences: Iterable[str], support: float) -> Reply:
    return Reply("step", within_length(sentences), support, step.concept, (step.begin, step.end), (step,))


def _timed(step: Step) -> str:
    return f"{step.text} ({format_time(step.begin)})."


def _lowered(text: str) -> str:
    return text[0].lower() + text[1:]
