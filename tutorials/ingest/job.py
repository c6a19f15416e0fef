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
from tutorials.ingest.fingerprints import fingerprint
from tutorials.ingest.origins import Origin, Transcript, file_sum, load_origins, write_origin
from tutorials.ingest.plan import Job
from tutorials.learning.findings import write_findings
from tutorials.linking.matching import locked_namers, prepare_namers
from tutorials.sightings import load_sightings, unpack_sightings, write_sightings
from tutorials.times import format_time
from tutorials.transcripts import speech
from tutorials.transcripts.captions import Caption
from tutorials.transcripts.sentences import regroup
from tutorials.transcripts.subtitles import read_subtitles
from tutorials.video import Video
from vision.cues import Sighting
from vision.weights import vision_stamp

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
    if not (job.transcribe or job.watch or job.title) and job.origin.checksum and job.seen is None:
        return _relink(graph, job)
    from tutorials.ingest.damage import damage_notes
    from vision.frames import probe

    info = probe(job.path)
    origin = replace(job.origin, checksum=job.origin.checksum or file_sum(job.path))
    stored = store.find_videos(graph, [origin.id], vectors=True).get(origin.id)
    attached = stored is not None and origin.transcript == Transcript.IMPORTED and not job.transcribe
    kept_title = stored.title if stored and (job.same_recording or attached or not stored.width) else None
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
        if captions or not (job.before and job.same_recording and video.sentences) or job.subtitles:
            video = replace(video, sentences=tuple(regroup(captions)))
        else:  # what was heard before is better than nothing
            origin = replace(origin, transcript=job.before.transcript, transcript_sum=job.before.transcript_sum)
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
            meanwhile.submit(prepare_namers, graph, origin.app)  # if it fails, the write tries again and reports
        wanted = not origin.fingerprint and not origin.demo
        fingerprinting = meanwhile.submit(fingerprint, job.path, video.duration) if wanted else None
        sightings, origin = _look(graph, job, origin, lambda share: progress(listened + (1 - listened) * share))
    origin = replace(origin, fingerprint=fingerprinting.result()) if fingerprinting else origin
    notes += _notes(job, origin)
    video = encoding.result()[0] if encoding else video
    notes += damage_notes(job.path)

    def write(transaction: Transaction) -> int:
        namers = locked_namers(transaction, graph, origin.app)
        matcher, finder = namers.matcher(transaction), namers.finder(transaction)
        _check_unclaimed(transaction, job, origin)
        named = matcher.named(video, sightings)
        store.write_videos(transaction, [named], matcher.linker, origin.transcript)
        write_sightings(transaction, origin.id, sightings, origin.checksum, origin.screen, named.steps)
        write_findings(transaction, origin.id, finder.findings(video, sightings), store.MATCHING_VERSION)
        _write_origins(transaction, job, origin)
        return len(named.cues)

    cues = graph.transaction(write)
    status = "added" if job.before is None else "updated" if job.before.path else "attached"
    return Outcome(origin.path, status, origin.id, len(video.sentences), cues, str(origin.transcript), tuple(notes))


def _relink(graph: Graph, job: Job) -> Outcome:
    def write(transaction: Transaction) -> None:
        transaction.write("app_lock", app=job.origin.app)
        _check_unclaimed(transaction, job, job.origin)
        _write_origins(transaction, job, job.origin)

    graph.transaction(write)
    moved = job.before is not None and job.before.path != job.origin.path
    return Outcome(job.origin.path, "relinked" if moved else "unchanged", job.origin.id)


def _write_origins(transaction: Transaction, job: Job, origin: Origin) -> None:
    write_origin(transaction, origin)
    if (old := job.overwritten) and load_origins(transaction, old.id).get(old.id) == old:
        write_origin(transaction, old.overwritten())


def _notes(job: Job, origin: Origin) -> list[str]:
    notes = []
    if job.watch and job.before and job.before.screen not in ("", origin.screen) and job.same_recording:
        notes.append("Its screen was read again, because vision has changed since it was added.")
    if job.overwritten:
        notes.append(
            f"It is not the recording that had this path before. That one is still {job.overwritten.id!r}, with its "
            "corrections and transcript. 'video add' on its file links it again."
        )
    return notes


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
    if isinstance(job.seen, Path):
        seen = unpack_sightings(job.seen.read_bytes())
        if seen.checksum != origin.checksum:
            log.warning("%s is of another version of %s, which so has no cues.", job.seen, job.path.name)
            return [], origin
        return seen.sightings, origin
    if not job.watch:
        return load_sightings(graph, [origin.id]).get(origin.id, []) if origin.screen else [], origin
    watched = replace(origin, screen=vision_stamp(job.weights), demo=False)
    if job.seen is not None:
        return list(job.seen), watched
    others = () if job.options.force else load_origins(graph).values()
    copies = [each.id for each in others if each.checksum == origin.checksum and each.screen == watched.screen]
    if copies and (copied := load_sightings(graph, copies[:1])):
        return copied[copies[0]], watched
    from vision.video import watch

    return watch(job.path, progress, job.weights), watched
