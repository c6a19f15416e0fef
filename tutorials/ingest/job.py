"""One file's way into the graph. The same function runs in this process, in a worker and on a cluster."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from kg.catalog import list_apps, load_catalog
from kg.concepts import Catalog
from kg.errors import CuegraphError, UnavailableError
from kg.graph import Graph, Transaction
from kg.runtime.progress import log
from tutorials import store
from tutorials.ingest.origins import Origin, Transcript, file_sum, load_origins, write_origin
from tutorials.ingest.plan import Job
from tutorials.linking.matching import locked_matcher, prepare_matcher
from tutorials.sightings import load_sightings, unpack_sightings, write_sightings
from tutorials.times import format_time
from tutorials.transcripts import speech
from tutorials.transcripts.captions import Caption
from tutorials.transcripts.sentences import regroup
from tutorials.transcripts.subtitles import read_subtitles
from tutorials.video import Video
from vision.cues import Sighting

WATCHED = "watched"
Progress = Callable[[float], None]  # given the share of one file's work that is done


@dataclass(frozen=True)
class Outcome:
    path: str
    status: str  # added, updated, attached, relinked, unchanged or failed
    id: str | None = None
    sentences: int | None = None
    cues: int | None = None
    transcript: str | None = None
    notes: tuple[str, ...] = ()
    error: str | None = None


def attempt(graph: Graph, job: Job, progress: Progress = lambda _: None) -> Outcome:
    """Whatever goes wrong with one file is that file's outcome, so that the others are still added."""
    try:
        return ingest(graph, job, progress)
    except Exception as error:
        log.debug("Adding %s failed", job.path, exc_info=True)
        return failure(job.path, error)


def failure(path: Path, error: BaseException | str) -> Outcome:
    expected = isinstance(error, CuegraphError | OSError | str)
    message = str(error) if expected else f"{type(error).__name__}: {error}"
    return Outcome(str(path), "failed", error=message if path.name in message else f"{path}: {message}")


def ingest(graph: Graph, job: Job, progress: Progress = lambda _: None) -> Outcome:
    """All reading comes first, then one transaction: a video is in the graph whole or not at all."""
    if not (job.transcribe or job.watch or job.title) and job.origin.checksum and not job.seen:
        return _relink(graph, job)
    from vision.frames import probe

    info = probe(job.path)
    origin = replace(job.origin, checksum=job.origin.checksum or file_sum(job.path))
    stored = store.find_videos(graph, [origin.id], vectors=True).get(origin.id)
    attached = stored is not None and origin.transcript == Transcript.IMPORTED and not job.transcribe
    same_file = job.before is not None and job.before.checksum == origin.checksum
    kept_title = stored.title if stored and (same_file or attached or not stored.width) else None
    video = replace(
        stored or Video(origin.id, origin.app, "", 0),
        title=job.title or kept_title or info.title or job.path.stem,
        duration=max(info.duration, stored.duration) if stored and attached else info.duration,
        source=origin.path,
        width=info.width,
        height=info.height,
    )
    notes: list[str] = []
    # Speech and the screen each take about half of the time.
    listened = 0.5 if job.transcribe and not job.subtitles else 0.0
    if job.transcribe:
        captions, origin = _listen(graph, job, origin, info.duration, notes, lambda share: progress(share * listened))
        video = replace(video, sentences=tuple(regroup(captions)))
    elif stored is None:
        raise CuegraphError(f"The video {origin.id!r} was removed meanwhile. Run the command again.")
    if video.sentences and (last := video.sentences[-1].begin) > info.duration + 1:
        notes.append(
            f"Its sentences run to {format_time(last)}, but it ends at {format_time(info.duration)}. "
            "Check that they are this video's."
        )
    # Watching leaves part of a core idle, which is enough for the rest of the reading.
    with ThreadPoolExecutor(1) as meanwhile:
        encoding = meanwhile.submit(store.with_vectors, [video]) if job.transcribe else None
        if job.watch:
            meanwhile.submit(prepare_matcher, graph, origin.app)  # if it fails, the write tries again and reports
        sightings, origin = _look(graph, job, origin, lambda share: progress(listened + (1 - listened) * share))
    video = encoding.result()[0] if encoding else video

    def write(transaction: Transaction) -> int:
        matcher = locked_matcher(transaction, graph, origin.app)
        _check_unclaimed(transaction, job, origin)
        named = replace(video, cues=matcher.name(sightings))
        store.write_videos(transaction, [named], matcher.linker, origin.transcript)
        write_sightings(transaction, origin.id, sightings, origin.checksum)
        write_origin(transaction, origin)
        return len(named.cues)

    cues = graph.transaction(write)
    status = "added" if job.before is None else "updated" if job.before.path else "attached"
    return Outcome(origin.path, status, origin.id, len(video.sentences), cues, str(origin.transcript), tuple(notes))


def _relink(graph: Graph, job: Job) -> Outcome:
    def write(transaction: Transaction) -> None:
        transaction.write("app_lock", app=job.origin.app)
        _check_unclaimed(transaction, job, job.origin)
        write_origin(transaction, job.origin)

    graph.transaction(write)
    moved = job.before is not None and job.before.path != job.origin.path
    return Outcome(job.origin.path, "relinked" if moved else "unchanged", job.origin.id)


def _check_unclaimed(transaction: Transaction, job: Job, origin: Origin) -> None:
    """Another command may have taken the id since the plan was made. A job that is run twice finds its own work."""
    now = load_origins(transaction, origin.id).get(origin.id)
    if now and now != job.before and (now.app, now.checksum) != (origin.app, origin.checksum):
        raise CuegraphError(f"Another command has just written the video {origin.id!r}. Run this one again.")


def _listen(
    graph: Graph, job: Job, origin: Origin, duration: float, notes: list[str], progress: Progress
) -> tuple[list[Caption], Origin]:
    if job.subtitles:
        captions = read_subtitles(job.subtitles)
        notes += [] if captions else [f"{job.subtitles} holds no spoken text. Without it, the sound is transcribed."]
        return captions, origin
    from tutorials.transcripts import tracks

    def transcribed(kind: Transcript, model: str = "") -> Origin:
        return replace(origin, transcript=kind, transcript_sum=model)

    if captions := tracks.embedded_captions(job.path):
        return captions, transcribed(Transcript.EMBEDDED)
    if not tracks.has_sound(job.path):
        return [], transcribed(Transcript.SILENT)
    if not job.options.speech:
        return [], transcribed(Transcript.PENDING)
    model = job.options.model or speech.DEFAULT_MODEL
    catalog = load_catalog(graph, origin.app) if origin.app in list_apps(graph) else Catalog(origin.app, [])
    pieces = tracks.sound_pieces(job.path, duration)
    try:
        captions = speech.transcribe_pieces(
            pieces, catalog, model, job.options.language, lambda t: progress(t / duration)
        )
    except UnavailableError as error:
        if job.options.model:
            raise
        notes.append(f"It has sound and no subtitles, and was not transcribed. {error}")
        return [], transcribed(Transcript.PENDING)
    return captions, transcribed(Transcript.SPEECH if captions else Transcript.SILENT, model)


def _look(graph: Graph, job: Job, origin: Origin, progress: Progress) -> tuple[list[Sighting], Origin]:
    if job.seen:
        sightings, checksum = unpack_sightings(job.seen.read_bytes())
        if checksum != origin.checksum:
            log.warning("%s is of another version of %s, which so has no cues.", job.seen, job.path.name)
            return [], origin
        return sightings, origin
    if not job.watch:
        return load_sightings(graph, [origin.id]).get(origin.id, []) if origin.screen else [], origin
    watched = replace(origin, screen=WATCHED, demo=False)
    others = () if job.options.force else load_origins(graph).values()
    copies = [each.id for each in others if each.checksum == origin.checksum and each.screen]
    if copies and (seen := load_sightings(graph, copies[:1])):
        return seen[copies[0]], watched
    from vision.video import watch

    return watch(job.path, progress=progress), watched
