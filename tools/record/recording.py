"""From a script to its video, subtitles and ground truth."""

import json
import shutil
import tempfile
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import pysubs2
from tqdm import tqdm

from tools.desktop import launch
from tools.record.camera import Camera, add_sound, encoder
from tools.record.observer import Observer
from tools.record.pictures import make_picture
from tools.record.player import Player
from tools.record.profile import load_profile
from tools.record.screen import Screen
from tools.record.script import Script, ScriptError, Step
from tools.record.truth import Timeline
from tools.record.voice import Clip, speak, write_track
from tutorials.video import Sentence

ROOT = Path(__file__).parents[2]
WORK = ROOT / "build" / "record"


@dataclass(frozen=True)
class Files:
    video: Path
    subtitles: Path
    truth: Path


def files_of(script: Script) -> Files:
    folder = ROOT / "packs" / script.app / "videos" if script.demo else ROOT / "build" / "evaluation"
    truth = folder.with_name("truth") if script.demo else folder
    return Files(folder / f"{script.id}.mp4", folder / f"{script.id}.vtt", truth / f"{script.id}.json")


def record(script: Script, files: Files) -> None:
    """Earlier files stay until the new take has succeeded. The truth is written last, to mark it complete."""
    clips = {sentence: speak(sentence, script.voice, WORK / "voice") for sentence in script.sentences}
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        sentences, timeline = _film(script, clips, scratch)
        write_track(scratch / "sound.wav", [(it.begin, clips[it.text]) for it in sentences], timeline.now)
        add_sound(scratch / "silent.mp4", scratch / "sound.wav", script.title, scratch / "video.mp4")
        for path in (files.video, files.truth):
            path.parent.mkdir(parents=True, exist_ok=True)
        files.truth.unlink(missing_ok=True)
        shutil.move(scratch / "video.mp4", files.video)
    write_subtitles(sentences, files.subtitles)
    write_truth(script, timeline, files.truth)


def _film(script: Script, clips: dict[str, Clip], scratch: Path) -> tuple[list[Sentence], Timeline]:
    profile = load_profile(script.app)
    pictures = [make_picture(name, scratch) for name in script.pictures]
    with launch(profile.app(), script.look, pictures) as desktop, closing(Screen(desktop)) as screen:
        for name in script.nearby:
            make_picture(name, desktop.home / "Pictures")
        camera = Camera(Observer(desktop, screen, profile))
        player = Player(camera, clips, seed=script.id)
        try:
            for step in (Step("key", profile.fit_key), *script.setup):
                player.play(step)
            desktop.settle()
            camera.observer.look()
            with encoder(script, scratch / "silent.mp4") as camera.film:
                camera.hold(0.5)
                for step in tqdm(script.steps, desc=script.id, unit="step", disable=None):
                    player.play(step)
                player.finish_sentence()
                camera.hold(0.5)
        except ScriptError as error:
            screenshot = WORK / f"{script.id}-failed.png"
            screen.picture().save(screenshot)
            raise ScriptError(f"{script.id}: {error} The screen is saved as {screenshot}.") from error
    return player.sentences, camera.timeline


def write_subtitles(sentences: Sequence[Sentence], path: Path) -> None:
    subtitles = pysubs2.SSAFile()
    subtitles.extend(pysubs2.SSAEvent(round(it.begin * 1000), round(it.end * 1000), it.text) for it in sentences)
    subtitles.save(str(path), format_="vtt")


def write_truth(script: Script, timeline: Timeline, path: Path) -> None:
    about = {"id": script.id, "app": script.app, "title": script.title}
    about_film = {"width": script.look.width, "height": script.look.height, "duration": timeline.now}
    lists = {"cues": timeline.cues, "steps": timeline.steps, "controls": timeline.controls}
    # A line each, for diffs.
    lines = {
        name: ",\n".join(f"  {json.dumps(row, ensure_ascii=False)}" for row in rows) for name, rows in lists.items()
    }
    parts = "".join(f', "{name}": [\n{text}\n]' for name, text in lines.items())
    path.write_text(f"{json.dumps(about | about_film)[:-1]}{parts}}}\n", encoding="utf-8")
