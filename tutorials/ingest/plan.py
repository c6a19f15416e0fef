"""Deciding which id each file gets and what work it needs, before any of that work is done."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from kg.errors import BadInputError
from tutorials.ids import check_id, plain_id
from tutorials.ingest.fingerprints import same_recording
from tutorials.ingest.identity import Identifier
from tutorials.ingest.origins import Origin, Transcript, file_sum
from tutorials.transcripts import speech
from vision.cues import Sighting
from vision.weights import vision_stamp


@dataclass(frozen=True)
class Options:
    screen: bool = True
    speech: bool = True
    model: str | None = None
    language: str | None = None
    force: bool = False  # read a file again although it has not changed
    replace: bool = False  # let a file take an id, with its corrections, from a different recording


@dataclass(frozen=True)
class Job:
    """One file's work. It travels to other processes and machines."""

    origin: Origin  # what will be stored; the work adds the checksum and how the transcript was made
    before: Origin | None
    options: Options
    transcribe: bool
    watch: bool
    subtitles: Path | None = None
    title: str | None = None
    seen: Sequence[Sighting] | Path | None = None  # the screen, if it was read earlier
    weights: Path | None = None
    same_recording: bool = False  # as the stored video, if perhaps in other bytes
    overwritten: Origin | None = None  # a video that stays, although this file has taken its path

    @property
    def path(self) -> Path:
        return Path(self.origin.path)

    @property
    def needed(self) -> bool:
        return self.transcribe or self.watch or bool(self.title) or self.origin != self.before


class Planner:
    def __init__(self, stored: dict[str, Origin], app: str, options: Options, weights: Path | None = None) -> None:
        self._stored, self._app, self._options, self._weights = stored, app, options, weights
        self._identifier = Identifier(stored.values(), trust_dates=not options.force)
        self._matched: dict[Path, Origin] = {}
        self._claimed: set[str] = set()

    def identify(self, paths: Sequence[Path]) -> None:
        """Call this first, so that stored videos keep their ids whatever comes before them in this run."""
        self._matched = self._identifier.match(paths, self._app)
        self._claimed |= {each.id for each in self._matched.values()}

    def plan(self, path: Path, subtitles: Path | None, chosen: bool = False, video_id: str | None = None) -> Job:
        """`chosen`: the user named these subtitles, as against their lying beside the video."""
        status, here = path.stat(), self._identifier.by_path.get(path.resolve())
        video_id = self._checked(video_id.strip(), path) if video_id is not None else self._choose_id(path, here)
        before = self._stored.get(video_id)
        origin = Origin(video_id, self._app, str(path), size=status.st_size, modified=status.st_mtime_ns)
        same_file = before is not None and self._identifier.same_file(before, path)
        if before and same_file:
            origin = replace(before, path=origin.path, modified=origin.modified)
        recording = before is not None and self._holds(before, path)
        redo = not same_file or self._options.force
        subtitles_sum = file_sum(subtitles) if subtitles else ""
        transcribe = self._needs_transcript(before, recording, redo, subtitles_sum, chosen)
        if transcribe and subtitles:
            kind = Transcript.CHOSEN if chosen else Transcript.BESIDE
            origin = replace(origin, transcript=kind, transcript_sum=subtitles_sum, demo=False)
        elif before and not transcribe:
            origin = replace(origin, transcript=before.transcript, transcript_sum=before.transcript_sum)
        if before and recording:
            origin = replace(origin, screen=before.screen)
        watch = self._options.screen and (redo or origin.screen != vision_stamp(self._weights))
        stays = here and here.id != video_id and here.id not in self._claimed and not self._holds(here, path)
        self._claimed.add(video_id)
        job = Job(origin, before, self._options, transcribe, watch, subtitles, weights=self._weights)
        return replace(job, same_recording=recording, overwritten=here if stays else None)

    def _holds(self, stored: Origin, path: Path) -> bool:
        """Whether the file holds the stored video's recording."""
        if self._matched.get(path) == stored or self._identifier.same_file(stored, path):
            return True
        from vision.frames import probe

        return bool(stored.path) and same_recording(stored, path, probe(path).duration)

    def _needs_transcript(
        self, before: Origin | None, recording: bool, redo: bool, subtitles_sum: str, chosen: bool
    ) -> bool:
        if before is None:
            return True
        # Labelled questions point at an imported transcript, and given subtitles may be the only copy.
        if before.transcript == Transcript.IMPORTED or (before.transcript == Transcript.CHOSEN and recording):
            return chosen and (redo or subtitles_sum != before.transcript_sum)
        if subtitles_sum:
            return redo or chosen or subtitles_sum != before.transcript_sum
        if not recording:
            return True
        if before.transcript == Transcript.BESIDE:
            return False  # their file is gone, and they are better than what the sound would give
        if redo:
            return True
        if not self._options.speech:
            return False
        if before.transcript == Transcript.PENDING:
            return speech.installed() or bool(self._options.model)
        return before.transcript == Transcript.SPEECH and self._options.model not in (None, before.transcript_sum)

    def _checked(self, video_id: str, path: Path) -> str:
        check_id(video_id)
        taken = self._stored.get(video_id)
        if taken and taken.app != self._app:
            raise BadInputError(f"The id {video_id!r} belongs to a video of {taken.app}. Choose another for {path}")
        if taken and taken.path and not self._may_take(taken, path) and not self._holds(taken, path):
            raise BadInputError(
                f"The id {video_id!r} belongs to {taken.path}, and {path} holds a different recording. "
                "Choose another id, or add --replace."
            )
        return video_id

    def _may_take(self, stored: Origin, path: Path) -> bool:
        """A new recording takes the id of the one that it overwrote only if none of the user's work hangs on it."""
        in_its_place = Path(stored.path).resolve() == path.resolve()
        return self._options.replace or (in_its_place and not stored.holds_work)

    def _choose_id(self, path: Path, here: Origin | None) -> str:
        if known := self._matched.get(path):
            if known.app != self._app:
                raise BadInputError(
                    f"{path} is already the video {known.id!r} of {known.app}. "
                    f"To make it one of {self._app}, run 'video remove' first, or give it another id with --id."
                )
            return known.id
        stem = plain_id(path.stem) or "video"
        for stored in filter(None, [here, self._stored.get(stem)]):
            free = stored.id not in self._claimed and stored.app == self._app
            if free and (not stored.path or self._may_take(stored, path)):
                return stored.id
        return next(name for name in _names(stem, path) if name not in self._stored and name not in self._claimed)


def _names(stem: str, path: Path) -> Iterator[str]:
    yield stem
    if path.parent.name:
        yield f"{plain_id(path.parent.name)}-{stem}"
    yield from (f"{stem}-{number}" for number in count(2))
