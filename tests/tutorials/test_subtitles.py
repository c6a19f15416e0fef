import json
import subprocess
import sys
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg.errors import CuegraphError
from tutorials.ingest.discovery import SubtitleFinder, find_videos, stray_subtitles
from tutorials.times import stamp
from tutorials.transcripts import sentences as splitting
from tutorials.transcripts.captions import MAX_CHARACTERS, MAX_CUES, Caption, spoken
from tutorials.transcripts.sentences import BARE_MAX_WORDS, MAX_SENTENCES, regroup
from tutorials.transcripts.subtitles import read_subtitles

from support.samples import ROOT, shared_data

EXPECTED = [(1.5, 3.0, "Open the café's photo."), (4.0, 6.25, "Press <Enter> & wait.")]
SEGMENTS = [{"start": begin, "end": end, "text": f" {text}"} for begin, end, text in EXPECTED]
FORMATS = {
    "srt": "1\n00:00:01,500 --> 00:00:03,000\n<i>Open the\ncafé's photo.</i>\n\n"
    "2\n00:00:04,000 --> 00:00:06,250\n{\\an8}Press <Enter> & wait.\n",
    "loose srt": "0:01.5 --> 0:03\nOpen the café's photo.\n\n[Music]\n0:00:04 -> 0:00:06,25 X1:4\n"
    "Press <Enter> & wait.",
    "vtt": "WEBVTT - x\n\nNOTE not said\n\n"
    "id/1\n00:01.500 --> 00:03.000 align:start\n<v Ann>Open the café's photo.</v>\n\n"
    "NOTE nor this\n\nid/2\n00:04.000 --> 00:06.250\n<v Ann>Press &lt;Enter&gt; &amp; wait.\n",
    "sbv": "0:00:01.500,0:00:03.000\nOpen the\ncafé's photo.\n\n0:00:04.000,0:00:06.250\nPress <Enter> & wait.\n",
    "ass": "[Script Info]\n[Events]\nFormat: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
    "Dialogue: 0,0:00:01.50,0:00:03.00,A,,0,0,0,,{\\b1}Open the\\Ncafé's photo.\n"
    "Dialogue: 1,0:00:01.50,0:00:03.00,B,,0,0,0,,Open the\\Ncafé's photo.\n"
    "Comment: 0,0:00:03.00,0:00:04.00,A,,0,0,0,,Not said.\n"
    "Dialogue: 0,0:00:04.00,0:00:06.25,A,,0,0,0,,Press <Enter> & wait.\n",
    "whisper": json.dumps({"text": "", "segments": SEGMENTS}, ensure_ascii=False),
    "segments": json.dumps(SEGMENTS),
    "whisper.cpp": json.dumps(
        {"transcription": [{"offsets": {"from": b * 1000, "to": e * 1000}, "text": t} for b, e, t in EXPECTED]}
    ),
}
HORRIBLE = "How did we end up here? This place is horrible. Smells like balls."
SAMPLES = {
    "aegisub_images.ass": (0, ""),
    "bom.vtt": (4, "Caption text #1 Caption text #2"),
    "carriage_return.srt": (3, "Did one of the last stories"),
    "comments.vtt": (5, "Ta en kopp varmt te. Det är inte varmt. Har en kopp te. Det smakar som te. Ta en kopp"),
    "missing_index.srt": (4, HORRIBLE),
    "plain.ass": (2, "Senator, we're making our final"),
    "plain.srt": (5, "Caption text #1 Caption text #2"),
    "plain.vtt": (16, "Caption text #1 Caption text #2"),
    "podcast.srt": (139, "When you first get started in podcasting, it's almost"),
    "regions.vtt": (4, HORRIBLE),
    "styled.srt": (3, "'The time is 7:35.' Test with multi line"),
    "styles.ssa": (4, HORRIBLE),
    "teams.vtt": (11, "OK, I think now we should be recording properly. Good. Yeah."),
    "utf16.srt": (4, HORRIBLE),
    "youtube.sbv": (5, "Caption text #1 Caption text #2"),
    "youtube_auto_old.vtt": (1, "yeah what this will happen is I'm telling"),
    "youtube_auto_rolling.vtt": (2, "hey everyone welcome back to the channel today we're building"),
    "zoom.vtt": (4, "Can everyone hear me okay? Yep, coming through fine."),
}


def timed(captions):
    return [(each.begin, each.end, each.text) for each in regroup(captions)]


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "a.srt").write_bytes(text.encode(encoding))
    return timed(read_subtitles(tmp_path / "a.srt"))


def srt(*texts):
    return "".join(f"{n + 1}\n00:00:{2 * n:02},000 --> 00:00:{2 * n + 2:02},000\n{t}\n\n" for n, t in enumerate(texts))


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-16", "\r\n"), ("utf-8-sig", "\r")])
def test_every_format_gives_the_same_sentences(tmp_path, name, encoding, newline):
    assert read(tmp_path, FORMATS[name].replace("\n", newline), encoding) == EXPECTED


@pytest.mark.parametrize("name", SAMPLES)
def test_files_from_real_programs(name):
    sentences = regroup(read_subtitles(shared_data("subtitles") / name))
    text = " ".join(each.text for each in sentences)
    assert (len(sentences), text[: len(SAMPLES[name][1])]) == SAMPLES[name]
    assert not any(junk in text for junk in ("<", "{", "-->", "62357a1d", "NOTE", "Travis:", "\\"))


def test_rolling_lines_are_said_once_but_a_repeated_line_twice(tmp_path):
    rolling = srt("open the", "open the\nlayers panel", "layers panel", "layers panel\nand click")
    assert " ".join(text for *_, text in read(tmp_path, rolling)) == "open the layers panel and click"
    assert [text for *_, text in read(tmp_path, srt("Click.", "Click.", "Done."))] == ["Click.", "Click.", "Done."]


def test_speakers_names_go_but_other_colons_and_brackets_stay(tmp_path):
    assert [text for *_, text in read(tmp_path, srt("Ann Lee: Hello.", "Bo: Hi.", "Ann Lee: Go."))] == [
        "Hello.",
        "Hi.",
        "Go.",
    ]
    kept = ["Save it (Ctrl+S) now.", "Tip: press [Enter].", "Note: it is slow."]
    assert [text for *_, text in read(tmp_path, srt(*kept, "(door slams)"))] == kept


def test_sentences_cross_cues_and_split_them():
    captions = [Caption(0, 2, "Press B. Now choose Save"), Caption(2, 4, "As... PNG, e.g. at 2.5 px. Done!")]
    first, second, third = timed(captions)
    assert [first[2], second[2], third[2]] == ["Press B.", "Now choose Save As... PNG, e.g. at 2.5 px.", "Done!"]
    assert 0 == first[0] < first[1] < second[0] < 2 < second[1] < third[0] < third[1] == 4
    assert [text for *_, text in timed([Caption(0, 4, "打开图层。然后保存。")])] == ["打开图层。", "然后保存。"]


def test_splitting_sentences_neither_loads_torch_nor_keeps_it_hidden():
    program = (
        "import sys; from tutorials.transcripts.sentences import Caption, regroup;"
        "print(len(regroup([Caption(0, 4, 'Pick it. Then paint.')])), 'torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).split() == ["2", "False"]


def test_a_cue_that_is_one_sentence_keeps_its_times():
    whole = ["Choose Export As... in the File menu.", "Hit Ctrl+S.", "Then " + "go on and " * 30 + "stop.", "It's 3.5."]
    captions = [Caption(n * 2.5, n * 2.5 + 2, text) for n, text in enumerate(whole)]
    assert timed(captions) == [(each.begin, each.end, each.text) for each in captions]


def test_unpunctuated_captions_break_at_pauses_and_openers():
    parts = ["first we open the photo that we", "want to fix and look at the sky", "so now pick the crop tool and"]
    parts += ["drag a frame round the house", "that is all"]
    captions = [Caption(3 * n + (n == 4) * 2, 3 * n + 3 + (n == 4) * 2, text) for n, text in enumerate(parts)]
    assert [text for *_, text in timed(captions)] == [" ".join(parts[:2]), " ".join(parts[2:4]), parts[4]]
    assert max(len(text.split()) for *_, text in timed([Caption(0, 90, "word " * 299 + "end")])) <= BARE_MAX_WORDS


def test_whispers_word_times_are_used(tmp_path):
    words = [
        {"word": f" {w}", "start": t, "end": t + 0.5} for t, w in [(1, "Hi"), (2, "there."), (8, "Go"), (9, "on.")]
    ]
    segment = {"start": 0, "end": 10, "text": " Hi there. Go on.", "words": words}
    assert read(tmp_path, json.dumps({"segments": [segment]})) == [(1, 2.5, "Hi there."), (8, 9.5, "Go on.")]


@given(st.lists(st.text("aB .!?。…'\"(", min_size=1).map(lambda text: " ".join(text.split())).filter(bool), max_size=6))
def test_regrouping_loses_and_invents_nothing(texts):
    sentences = regroup([Caption(n, n + 1, text) for n, text in enumerate(texts)])
    assert "".join(each.text for each in sentences).replace(" ", "") == "".join(texts).replace(" ", "")
    assert all(0 <= each.begin <= each.end <= len(texts) for each in sentences)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Just some notes.", "no timed cues"),
        (srt("Hi.") + "2\n00:00:xx,000 --> 00:00:09,000\nLost.", "00:00:xx"),
        ('{"segments": [{"start": 1, "text": "Hi"}]}', "segment 1"),
        ('{"segments": [', "not valid JSON"),
        ('{"title": "x"}', "no list of 'segments'"),
        ("[Events]\nDialogue: 0,soon,later,A,,0,0,0,,Hi", "Dialogue"),
    ],
)
def test_a_damaged_file_is_named_with_its_cause(tmp_path, text, cause):
    with pytest.raises(CuegraphError, match=f"a.srt.*{cause}"):
        read(tmp_path, text)


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["a.de.srt", "a.en-US.vtt"], "a.en-US.vtt"),
        (["a.en.vtt", "A.SRT"], "a.en.vtt"),
        (["A.SRT"], "A.SRT"),
        (["a.mp4.srt", "a.en.srt"], "a.mp4.srt"),
        (["a.fr.srt"], "a.fr.srt"),
        (["a.2.srt", "ab.srt", "a.chapters.vtt", "a.mov.srt", "a.json", "a.info.json"], None),
        (["a.old.srt", "a.old.mp4"], None),
    ],
)
def test_which_file_beside_a_video_is_its_subtitles(tmp_path, names, expected):
    for name in ["a.mp4", *names]:
        (tmp_path / name).write_text("{}")
    assert SubtitleFinder().beside(tmp_path / "a.mp4") == (expected and tmp_path / expected)


def test_zooms_transcript_belongs_to_each_of_its_recordings(tmp_path):
    videos = ["X_Recording_1920x1080.mp4", "X_Recording_gallery_1280x720.mp4"]
    for name in [*videos, "X_Recording.transcript.vtt", "X_Recording.cc.vtt"]:
        (tmp_path / name).touch()
    assert {SubtitleFinder().beside(tmp_path / name).name for name in videos} == {"X_Recording.transcript.vtt"}
    assert stray_subtitles([tmp_path]) == []


def test_subtitles_that_match_no_video_are_named(tmp_path):
    for name in ["a.mp4", "a.srt", "a.de.srt", "a.chapters.vtt", "package.json", "b.mp4", "lesson b.srt"]:
        (tmp_path / name).write_text("{}")
    for named in (tmp_path, tmp_path / "b.mp4"):
        assert f"the subtitles {tmp_path / 'lesson b.srt'}. " in stray_subtitles([named])[0]
    assert stray_subtitles([tmp_path / "a.mp4"]) == []


def test_folders_give_every_container_but_no_typescript(tmp_path):
    for name in ["a.ogv", "b.WMV", "c.flv", "d.ts"]:
        (tmp_path / name).write_bytes(b"G".ljust(188, b"\0") * 4)
    (tmp_path / "main.ts").write_text("Greeter.greet();\n" * 50)
    assert [path.name for path in find_videos([tmp_path])[0]] == ["a.ogv", "b.WMV", "c.flv", "d.ts"]


def written(kind, texts):
    """A file in which each text is shown for a second, with a second between them."""
    cues = [(n + 1, stamp(2 * n), stamp(2 * n + 1), text) for n, text in enumerate(texts)]
    if kind == "ass":
        lines = (f"Dialogue: {a},{b},A," + text.replace("\n", "\\N") + "\n" for _, a, b, text in cues)
        return "[Events]\nFormat: Start, End, Style, Text\n" + "".join(lines)
    layout = {
        "srt": "{0}\n{1} --> {2}\n{3}\n\n",
        "srt without numbers": "{1} --> {2}\n{3}\n\n",
        "srt without gaps": "{0}\n{1} --> {2}\n{3}\n",
        "srt with more gaps": "{0}\n\n{1} --> {2}\n\n{3}\n\n\n",
        "vtt": "{1} --> {2} align:start\n{3}\n\n",
        "vtt with ids": "NOTE unsaid\n\ncue-{0}\n{1} --> {2}\n{3}\n\n",
        "sbv": "{1},{2}\n{3}\n\n",
    }[kind]
    return "WEBVTT\n\n" * kind.startswith("vtt") + "".join(layout.format(*cue) for cue in cues)


def said(folder, text):
    (folder / "a.srt").write_text(text, encoding="utf-8")
    return [each.text for each in read_subtitles(folder / "a.srt")]


KINDS = ["srt", "srt without numbers", "srt without gaps", "vtt", "vtt with ids", "sbv", "ass"]
TECHNICAL = [
    *("File --> Save As", "16:9 --> 4:3", "1:1 --> actual size", "00:00:10:00 --> 00:00:20:00", "1920", "2"),
    *("from 00:01:10.500 to 00:01:20.000", "[events]", "[Script Info]", "NOTE the gap", "WEBVTT", "(the blue one)"),
    *(r"in C:\Users\new\Notes now", "add a <span> here", "type {name}, then, a, comma", "?a=1&copy=2", "[Enter]"),
]


@pytest.mark.parametrize("kind", KINDS)
def test_text_that_looks_like_structure_stays(tmp_path, kind):
    texts = [text for line in TECHNICAL for text in (line, f"see\n{line}", f"{line}\nand so")]
    assert said(tmp_path, written(kind, texts)) == [text.replace("\n", " ") for text in texts]


@given(st.sampled_from(KINDS), st.lists(st.lists(st.sampled_from(TECHNICAL), min_size=1, max_size=3), max_size=5))
def test_no_mix_of_such_lines_loses_a_word(tmp_path_factory, kind, cues):
    texts = [" \n".join(lines) for lines in cues]
    assert said(tmp_path_factory.getbasetemp(), written(kind, texts)) == [" ".join(lines) for lines in cues]


@given(st.sampled_from([*KINDS, "srt with more gaps"]), st.lists(st.text("a1:-> \n\\{}<[.,", max_size=20), max_size=4))
def test_any_text_gives_captions_or_a_message(tmp_path_factory, kind, texts):
    try:
        assert all(said(tmp_path_factory.getbasetemp(), written(kind, texts)))
    except CuegraphError as error:
        assert "a.srt" in str(error)


def test_a_double_spaced_file_keeps_numbers_that_are_said_and_no_others(tmp_path):
    assert said(tmp_path, written("srt with more gaps", ["Type", "1080", "Done"])) == ["Type", "1080", "Done"]


@pytest.mark.parametrize("style", ["<u>{}</u>", '<font color="#0f0">{}</font>', "{{\\c&HFF&}}{}{{\\r}}"])
def test_a_line_shown_once_for_each_highlighted_word_is_said_once(tmp_path, style):
    words = ["Pick", "the", "tool."]
    shown = [" ".join(style.format(word) if word == lit else word for word in words) for lit in words]
    shown.insert(1, "Pick the tool.")  # between two words
    assert read(tmp_path, srt(*shown, *shown)) == [(0, 8, "Pick the tool."), (8, 16, "Pick the tool.")]


@pytest.mark.parametrize(
    "labels",
    [
        ("Pat Example (they/them): ", "Sam: "),
        ("[SPEAKER_00]: ", "[SPEAKER_01]: "),
        ("[Speaker 1] ", "Speaker 2: "),
        ("pat's iPad 2: ", "Sam Sample | Acme: "),
        ("Мария: ", "José da Silva: "),
    ],
)
def test_labels_go_whatever_people_call_themselves(tmp_path, labels):
    texts = [labels[0] + "Pick it and", labels[0] + "drag.", labels[1] + "Tip: like this?"]
    assert [text for *_, text in read(tmp_path, srt(*texts))] == ["Pick it and drag.", "Tip: like this?"]


@pytest.mark.parametrize(
    "texts",
    [
        ["Opacity: this sets how solid.", "Mode: this sets the blend.", "Click OK.", "Shortcut: Ctrl+N."],
        ["Opacity: How solid it is.", "Blend Mode: How it blends."],
        ["Opacity: half.", "Mode: normal.", "Opacity: full."],
        ["Width: 100.", "Now double the width.", "Width: 200."],
        ["Tip: Save often.", "Tip: Name your layers."],
        ["RGB:\nThree channels."],
    ],
)
def test_a_term_before_a_colon_is_spoken(tmp_path, texts):
    assert said(tmp_path, srt(*texts)) == [text.replace("\n", " ") for text in texts]


@pytest.mark.parametrize(
    "data", ["Откройте меню.".encode("cp1251"), "Otwórz warstwę.".encode("cp1250"), "Größe, ".encode() + b"caf\xe9"]
)
def test_bytes_that_could_be_any_letters_are_blamed_on_the_encoding(tmp_path, data):
    (tmp_path / "a.srt").write_bytes(srt("X").encode().replace(b"X", data))
    with pytest.raises(CuegraphError, match=r"a\.srt.*encoding.*UTF-8"):
        read_subtitles(tmp_path / "a.srt")


@pytest.mark.parametrize("kind", ["srt", "ass"])
@pytest.mark.parametrize("unit", ["Pick it. ", "word ", ".", "(", "{", "<v.", "[a]\n", "1:1\n"])
def test_a_long_cue_takes_time_in_step_with_its_length(tmp_path, kind, unit):
    regroup([Caption(0, 1, "Load. The splitter.")])
    text, before = f"Go. {unit * (60_000 // len(unit))}x", time.process_time()
    sentences = read(tmp_path, written(kind, [text]))
    assert time.process_time() - before < 3
    assert "".join(text for *_, text in sentences).replace(" ", "") == "".join(text.split())


def test_splitting_in_pieces_moves_no_sentence(monkeypatch):
    captions = [Caption(0, 900, "Press B. Choose Save As... PNG, e.g. at 2.5 px. Done! " * 40 + "End.")]
    whole = regroup(captions)
    monkeypatch.setattr(splitting, "SPLIT_AT_ONCE", 97)
    assert regroup(captions) == whole


def test_each_limit_is_named(tmp_path):
    with pytest.raises(CuegraphError, match=f"limit of {MAX_CHARACTERS:,} characters"):
        read(tmp_path, srt("a" * (MAX_CHARACTERS + 1)))
    with pytest.raises(CuegraphError, match=f"limit of {MAX_CUES:,}"):
        spoken([Caption(0, 1, "a")] * (MAX_CUES + 1))
    with pytest.raises(CuegraphError, match=f"limit of {MAX_SENTENCES:,} sentences"):
        regroup([Caption(0, 1, "Go.")] * (MAX_SENTENCES + 1))
