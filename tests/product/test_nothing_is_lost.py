"""Random sequences of ordinary commands, beside a plain record of all that the user made."""

import shutil
from itertools import count
from pathlib import Path
from random import Random

import pytest

from kg.catalog import load_catalog
from kg.editing import rename_concept
from kg.pack import read_pack
from qa.corrections import correct, list_corrections, remove_correction
from tutorials.importing import import_files
from tutorials.importing.questions import load_questions
from tutorials.ingest.adding import add_videos
from tutorials.ingest.origins import load_origins
from tutorials.ingest.plan import Options
from tutorials.pack_loading import load_with_videos
from tutorials.store import load_video, relink
from vision.frames import frame_at

from support.films import film, subtitles
from support.remuxing import remux
from support.samples import edit

STEPS = 28
SHADE_STEP = 12  # a recording is known by its shade of grey


class User:
    def __init__(self, graph, pack_folder, folder, seed):
        self.graph, self.pack_folder, self.folder, self.random = graph, pack_folder, folder, Random(seed)
        self.library, self.numbers = folder / "disk", count(1)
        self.files = {}  # by recording
        self.in_pack = {"Crop Tool", "Drag", "Brush Tool"}  # the first sheet's own spelling, for those not yet edited
        self.concepts = {name: name for name in sorted(self.in_pack)}  # present names by first names
        self.aliases, self.questions, self.transcripts = {}, {}, {}

    def add(self, path=None, given=None, **options):
        outcomes = add_videos(
            self.graph,
            [path or self.library],
            "sketch",
            Options(screen=False, speech=False, **options),
            subtitles=given,
        )
        assert [each.error for each in outcomes if each.error] == []

    def id_of(self, recording):
        self.add()
        return next(each.id for each in load_origins(self.graph).values() if each.path == str(self.files[recording]))

    def some(self, choices):
        return self.random.choice(sorted(choices))

    def record(self):
        path = self.library / f"week{self.random.randint(1, 2)}" / "intro.mp4"
        for recording in [each for each, file in self.files.items() if file == path]:
            self.move(recording)
        recording = len(self.files) + 1
        self.files[recording] = film(path, shade=SHADE_STEP * recording, times=range(4))
        self.add(self.random.choice([path, None]))

    def move(self, recording=None):
        recording = recording or self.some(self.files)
        self.files[recording] = self.files[recording].rename(
            self.files[recording].with_stem(f"take{next(self.numbers)}")
        )

    def copy_to_a_new_disk(self):
        self.add()
        old, self.library = self.library, self.folder / f"disk{next(self.numbers)}"
        shutil.copytree(old, self.library)
        self.files = {recording: self.library / path.relative_to(old) for recording, path in self.files.items()}
        self.add()

    def remux(self):
        self.add()
        path = self.files[self.some(self.files)]
        self.add(remux(path, path))

    def force(self):
        self.add(force=True)

    def give_subtitles(self):
        recording, text = self.some(self.files), f"Line {next(self.numbers)}."
        self.add()
        self.add(self.files[recording], subtitles(self.folder / "given.vtt", [(0, 2, text)]))
        self.transcripts[recording] = text

    def ask_about(self):
        recording, text, concept = self.some(self.files), f"Question {next(self.numbers)}?", self.some(self.concepts)
        self.questions[text] = recording, concept
        return self.id_of(recording), text, self.concepts[concept]

    def correct(self):
        video, text, answer = self.ask_about()
        correct(self.graph, video, 1, text, answer)

    def remove_a_correction(self):
        for each in list_corrections(self.graph)[-1:]:
            assert remove_correction(self.graph, each["video"], each["number"])
            del self.questions[each["question"]]

    def import_questions(self):
        path = self.folder / str(next(self.numbers)) / self.random.choice(["train.csv", "Corrections.csv"])
        path.parent.mkdir()
        path.write_text("video,question,answer,t\n" + ",".join(self.ask_about()) + ",1\n")
        import_files(self.graph, [path], "sketch")

    def load_the_first_sheet(self):
        load_with_videos(self.graph, read_pack(self.pack_folder))

    def add_a_sheet(self):
        name, concept, path = f"Extra {next(self.numbers)}", self.some(self.concepts), self.folder / "more.csv"
        self.aliases[f"alias of {name}"] = concept
        path.write_text(f"name,type,aliases\n{name},tool,\n{self.concepts[concept]},tool,alias of {name}\n")
        load_with_videos(self.graph, read_pack(path, "sketch", adds=True))
        self.concepts[name] = name

    def rename_in_the_sheet(self):
        for concept in sorted(self.in_pack)[:1]:
            new = self.random.choice([self.concepts[concept].swapcase(), f"Name {next(self.numbers)}"])
            edit(self.pack_folder, (f"\n{self.concepts[concept]},", f"\n{new},"))
            self.concepts[concept] = new
            self.load_the_first_sheet()

    def rename_by_command(self):
        concept, new = self.some(self.concepts), f"Name {next(self.numbers)}"
        rename_concept(self.graph, "sketch", self.concepts[concept], new)
        relink(self.graph, "sketch")
        self.concepts[concept] = new
        self.in_pack.discard(concept)

    def check(self):
        self.add()
        origins, catalog = load_origins(self.graph), load_catalog(self.graph, "sketch")
        recordings = {key: round(frame_at(Path(each.path), 1).mean() / SHADE_STEP) for key, each in origins.items()}
        assert sorted(recordings.values()) == sorted(self.files)
        stored = {
            each.text: (recordings[each.video], each.answer) for each in load_questions(self.graph, list(origins))
        }
        assert stored == {text: (recording, self.concepts[name]) for text, (recording, name) in self.questions.items()}
        said = {recordings[key]: each.text for key in origins for each in load_video(self.graph, key).sentences}
        assert said == self.transcripts
        assert [name for name in self.concepts.values() if name not in catalog] == []
        assert {alias: catalog.find(alias).name for alias in self.aliases} == {
            alias: self.concepts[concept] for alias, concept in self.aliases.items()
        }


COMMANDS = [
    User.record, User.record, User.move, User.copy_to_a_new_disk, User.remux, User.force, User.give_subtitles,
    User.correct, User.correct, User.remove_a_correction, User.import_questions, User.load_the_first_sheet,
    User.add_a_sheet, User.rename_in_the_sheet, User.rename_by_command,
]  # fmt: skip


@pytest.mark.parametrize("seed", range(3))
def test_all_that_was_made_is_still_there_on_the_right_video(sketch, pack_folder, tmp_path, seed):
    user = User(sketch, pack_folder, tmp_path, seed)
    user.record()
    for step in range(STEPS):
        command = user.random.choice(COMMANDS)
        print(command.__name__)
        command(user)
        if step % 7 == 6:
            user.check()
