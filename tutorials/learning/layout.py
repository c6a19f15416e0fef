"""Rows and lists among the words of a window."""

from collections.abc import Sequence

from vision.cues import Word

LEAST_LIST_ROWS = 3
LIST_INDENT = 1.2  # how far a list's next row may start from the last one's left edge, in text heights
LIST_SPACING = 2.0  # and how far below its top


def rows_of(words: Sequence[Word]) -> list[list[Word]]:
    """From the top, each from the left."""
    rows: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.box.centre[1]):
        if rows and word.box.centre[1] < rows[-1][0].box.bottom:
            rows[-1].append(word)
        else:
            rows.append([word])
    return [sorted(row, key=lambda word: word.box.x) for row in rows]


def lists_of(words: Sequence[Word]) -> list[list[Word]]:
    """The runs of words that stand close under one another, as in a list, a tree or a table's column."""
    runs: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.box.y):
        run = next((run for run in runs if _follows(word, run[-1])), None)
        if run is None:
            runs.append([word])
        else:
            run.append(word)
    return [run for run in runs if len(run) >= LEAST_LIST_ROWS]


def _follows(word: Word, above: Word) -> bool:
    height = max(word.box.height, above.box.height)
    return (
        abs(word.box.x - above.box.x) <= LIST_INDENT * height
        and height / 2 < word.box.y - above.box.y <= LIST_SPACING * height
    )
