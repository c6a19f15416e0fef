"""Deciding, without decoding anything, which id each file gets and what work it needs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import count
from pathlib import Path

from kg.errors import BadInputError
from tutorials.ids import check_id, plain_id
from tutorials.ingest.origins import Origin, Transcript, file_sum
from tutorials.transcripts import speech


@dataclass(frozen=True)
class Options:
    screen: bool = True
    speech: bool = True
    model: str | None = None
    language: str | None = None
    force: bool = False  # read a file again although it has not changed
    replace: bool = False  # let a file take an id from a different one


@dataclass(frozen=True)
class Job:
    """One file's work. It travels to other processes and machines."""

    origin: Origin  # as it is to be stored, but for what only the work can tell
    before: Origin | None
    options: Options
    transcribe: bool
    watch: bool
    subtitles: Path | None = None
    title: str | None = None
    seen: Path | None = None  # the screen, read earlier

    @property
    def path(self) -> Path:
        return Path(self.origin.path)

    @property
    def needed(self) -> bool:
        return self.transcribe or self.watch or bool(self.title) or self.origin != self.before


class Planner:
    def __init__(self, stored: dict[str, Origin], app: str, options: Options) -> None:
        self._stored, self._app, self._options = stored, app, options
        self._by_path = {Path(each.path).resolve(): each for each in stored.values() if each.path}
        self._claimed: set[str] = set()
        self._sum = cache(file_sum)

    def reserve(self, paths: list[Path]) -> None:
        """Files that are stored already keep their ids, whatever comes before them in this run."""
        self._claimed |= {found.id for path in paths if (found := self._by_path.get(path.resolve()))}

    def plan(self, path: Path, subtitles: Path | None, chosen: bool = False, video_id: str | None = None) -> Job:
        """`chosen`: the user named these subtitles, as against their lying beside the video."""
        status = path.stat()
        found = Origin("", self._app, str(path), size=status.st_size, modified=status.st_mtime_ns)
        video_id = self._checked(video_id.strip(), found) if video_id is not None else self._choose_id(found)
        self._claimed.add(video_id)
        before = self._stored.get(video_id)
        origin = replace(found, id=video_id)
        same = before is not None and self._same_file(before, found)
        if before and same:
            origin = replace(before, path=found.path, modified=found.modified)
        redo = not same or self._options.force
        subtitles_sum = file_sum(subtitles) if subtitles else ""
        transcribe = self._needs_transcript(before, redo, subtitles_sum, chosen)
        if transcribe and subtitles:
            kind = Transcript.CHOSEN if chosen else Transcript.BESIDE
            origin = replace(origin, transcript=kind, transcript_sum=subtitles_sum, demo=False)
        elif before and not transcribe:
            origin = replace(origin, transcript=before.transcript, transcript_sum=before.transcript_sum)
        watch = self._options.screen and (redo or not origin.screen)
        return Job(origin, before, self._options, transcribe, watch, subtitles)

    def _needs_transcript(self, before: Origin | None, redo: bool, subtitles_sum: str, chosen: bool) -> bool:
        if before is None:
            return True
        # Labelled questions point at an imported transcript's sentences, so only the user's word replaces it.
        if before.transcript == Transcript.IMPORTED:
            return chosen
        if redo:
            return True
        if subtitles_sum:
            return subtitles_sum != before.transcript_sum and (chosen or before.transcript != Transcript.CHOSEN)
        if not self._options.speech:
            return False
        if before.transcript == Transcript.PENDING:
            return speech.installed() or bool(self._options.model)
        return before.transcript == Transcript.SPEECH and self._options.model not in (None, before.transcript_sum)

    def _checked(self, video_id: str, found: Origin) -> str:
        check_id(video_id)
        taken = self._stored.get(video_id)
        if taken and taken.app != self._app:
            raise BadInputError(
                f"The id {video_id!r} belongs to a video of {taken.app}. Choose another for {found.path}"
            )
        elsewhere = taken and taken.path and Path(taken.path).resolve() != Path(found.path).resolve()
        if taken and elsewhere and not self._options.replace and not self._same_file(taken, found):
            raise BadInputError(
                f"The id {video_id!r} belongs to {taken.path}, and {found.path} is a different file. "
                "Choose another id, or add --replace."
            )
        return video_id

    def _choose_id(self, found: Origin) -> str:
        path = Path(found.path)
        if known := self._by_path.get(path.resolve()):
            if known.app != self._app:
                raise BadInputError(
                    f"{path} is already the video {known.id!r} of {known.app}. "
                    f"To make it one of {self._app}, run 'video remove' first, or give it another id with --id."
                )
            return known.id
        stem = plain_id(path.stem) or "video"
        free = [each for each in self._stored.values() if each.id not in self._claimed and each.app == self._app]
        moved = [each for each in free if each.size == found.size and (each.id == stem or each.missing)]
        for each in sorted(moved, key=lambda each: (Path(each.path).name != path.name, each.id)):
            if self._same_file(each, found):
                return each.id
        if any(each.id == stem and (not each.path or self._options.replace) for each in free):
            return stem
        return next(name for name in _names(stem, path) if name not in self._stored and name not in self._claimed)

    def _same_file(self, stored: Origin, found: Origin) -> bool:
        if not stored.checksum or stored.size != found.size:
            return False
        untouched = (stored.path, stored.modified) == (found.path, found.modified) and not self._options.force
        return untouched or self._sum(Path(found.path)) == stored.checksum


def _names(stem: str, path: Path) -> Iterator[str]:
    yield stem
    if path.parent.name:
        yield f"{plain_id(path.parent.name)}-{stem}"
    yield from (f"{stem}-{number}" for number in count(2))
