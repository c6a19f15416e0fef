"""A guide as Markdown or HTML. Whatever was on screen or said is escaped, so it stays text."""

import hashlib
import re
from base64 import b64encode
from collections.abc import Callable, Iterator
from html import escape
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from kg.runtime.files import replacing
from tutorials.times import format_time
from vision.steps.step import Step

POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


class Entry(NamedTuple):
    number: int
    step: Step
    said: str
    shortcut: str
    picture: bytes


class Guide(NamedTuple):
    title: str
    duration: float
    sections: list[tuple[str, list[Entry]]]

    @property
    def summary(self) -> str:
        count = sum(len(entries) for _, entries in self.sections)
        return f"{count} step{'s' * (count != 1)}, from a video of {format_time(self.duration)}"


def write_markdown(guide: Guide, path: Path) -> None:
    """The pictures go into a folder named after the file. Each is named by its content, so none replaces another."""
    folder = path.with_name(f"{path.stem}-pictures")
    lines = [f"# {_markdown(guide.title)}", "", f"{guide.summary}.", ""]
    for title, entries in guide.sections:
        lines += [f"## {_markdown(title)}", ""]
        for entry in entries:
            indent = " " * len(f"{entry.number}. ")
            keys = f" Shortcut: {_markdown(entry.shortcut)}." * bool(entry.shortcut)
            text = _instruction(entry.step, _markdown, "**{}**")
            lines += [f"{entry.number}. {text}.{keys} *({format_time(entry.step.begin)})*", ""]
            lines += [f"{indent}> {_markdown(entry.said)}", ""] * bool(entry.said)
            if entry.picture:
                name = f"{entry.number:03}-{hashlib.sha256(entry.picture).hexdigest()[:8]}.jpg"
                with replacing(folder / name) as scratch:
                    scratch.write_bytes(entry.picture)
                lines += [f"{indent}![{_markdown(entry.step.text)}]({quote(f'{folder.name}/{name}')})", ""]
    with replacing(path) as scratch:
        scratch.write_text("\n".join(lines), encoding="utf-8")


def write_html(guide: Guide, path: Path) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8") as page:
        page.writelines(f"{line}\n" for line in _html_lines(guide))


def _html_lines(guide: Guide) -> Iterator[str]:
    style = Path(__file__).with_name("guide.css").read_text(encoding="utf-8")
    yield '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
    yield f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">'
    yield f"<title>{escape(guide.title)}</title>\n<style>\n{style}</style>"
    yield f'<main>\n<h1>{escape(guide.title)}</h1>\n<p class="summary">{guide.summary}</p>'
    if len(guide.sections) > 2:
        links = (f'<a href="#part-{at}">{escape(title)}</a>' for at, (title, _) in enumerate(guide.sections, 1))
        yield f"<nav>{' '.join(links)}</nav>"
    for at, (title, entries) in enumerate(guide.sections, 1):
        yield f'<h2 id="part-{at}">{escape(title)}</h2>\n<ol start="{entries[0].number}">'
        for entry in entries:
            text, keys = _instruction(entry.step, escape, "<b>{}</b>"), f" <kbd>{escape(entry.shortcut)}</kbd>"
            yield f"<li><p>{text}.{keys * bool(entry.shortcut)} <time>{format_time(entry.step.begin)}</time></p>"
            if entry.said:
                yield f"<blockquote>{escape(entry.said)}</blockquote>"
            if entry.picture:
                picture = b64encode(entry.picture).decode()
                yield f'<img alt="{escape(entry.step.text)}" src="data:image/jpeg;base64,{picture}">'
            yield "</li>"
        yield "</ol>"
    yield "</main>\n</html>"


def _instruction(step: Step, escaped: Callable[[str], str], strong: str) -> str:
    return step.worded(lambda words: strong.format(escaped(words)))


def _markdown(text: str) -> str:
    return re.sub(
        r"([\\`*_{}\[\]<>#|~&$!])|(?<=^\d)([.)])|^([-+=])|(?<=\w)(:)(?=//)", r"\\\g<0>", " ".join(text.split())
    )
