"""Running text in a window, such as a help pane's."""

from collections.abc import Sequence

from vision.cues import Word

LEAST_LINE_WORDS = 4  # in a paragraph's first line
LEAST_WORDS = 8
LINE_SPACING, INDENT = 1.25, 0.6  # the most from one line to the next, in text heights


def paragraphs_of(words: Sequence[Word]) -> list[str]:
    runs: list[list[Word]] = []
    for word in sorted(words, key=lambda each: each.box.y):
        run = next((run for run in runs if _continues(run, word)), None)
        if run is not None:
            run.append(word)
        elif len(word.text.split()) >= LEAST_LINE_WORDS and word.text[0].isupper():
            runs.append([word])
    texts = (" ".join(word.text for word in run) for run in runs)
    return [text for text in texts if len(text.split()) >= LEAST_WORDS and "." in text[-len(text) // 2 :]]


def _continues(run: list[Word], word: Word) -> bool:
    last, height = run[-1].box, run[0].box.height
    under = 0.4 * height < word.box.centre[1] - last.centre[1] < LINE_SPACING * height
    return under and abs(word.box.x - last.x) < INDENT * height
