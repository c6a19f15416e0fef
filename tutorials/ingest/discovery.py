"""Finding the videos among the paths that a user gives, and the subtitles beside each."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from tutorials.transcripts import subtitles
from vision.formats import VIDEO_SUFFIXES

NOT_SPEECH = frozenset({"chapters", "thumbnails", "forced", "info", "live_chat"})
_ENGLISH = re.compile(r"(en|eng|english)([-_ ].*)?")
# Zoom names a recording X_1920x1080.mp4 or X_gallery_1280x720.mp4, and its subtitles X.transcript.vtt.
_RENDITION = re.compile(r"(?:_(?:as|avo|gvo|gallery|speaker))?[_ .-](?:\d{3,4}x\d{3,4}|\d{3,4}p)$", re.IGNORECASE)
NAMED_IN_A_NOTE = 5


def find_videos(paths: Sequence[Path]) -> tuple[list[Path], list[tuple[Path, str]]]:
    """Absolute paths, each once, and the paths that gave none, with the reason. A named file may have any suffix."""
    videos: dict[Path, Path] = {}
    problems: list[tuple[Path, str]] = []
    for given in paths:
        # Links are not resolved: the id and the subtitles go by the name that the user sees.
        path = Path(os.path.abspath(given.expanduser()))  # noqa: PTH100
        found = sorted(filter(_is_video, _walk(path, problems))) if path.is_dir() else [path]
        if not found:
            problems.append((path, f"{path} holds no videos ({', '.join(VIDEO_SUFFIXES)})."))
        for each in found:
            if not each.is_file():
                problems.append((each, f"Cannot read {each}: there is no such file."))
            elif re.search("[\ud800-\udfff]", str(each)):
                problems.append((each, f"The path {str(each)!a} is not valid Unicode. Rename it."))
            else:
                videos.setdefault(each.resolve(), each)
    return list(videos.values()), problems


def _walk(folder: Path, problems: list[tuple[Path, str]]) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        problems.append((Path(error.filename), f"Cannot read {error.filename}: {error.strerror}."))

    for parent, folders, names in os.walk(folder, onerror=unreadable):
        folders[:] = [name for name in folders if not name.startswith(".") and name != "__MACOSX"]
        yield from (Path(parent, name) for name in names if name[0] != ".")


def _is_video(path: Path) -> bool:
    if path.suffix.lower() not in (".ts", ".mts"):
        return path.suffix.lower() in VIDEO_SUFFIXES
    # TypeScript has these suffixes too. A transport stream starts each packet, of 188 or 192 bytes, with a G.
    try:
        with path.open("rb") as stream:
            start = stream.read(3 * 192)
    except OSError:
        return True  # so that it is reported
    return b"GGG" in (start[:564:188], start[4::192])


def stray_subtitles(paths: Sequence[Path]) -> list[str]:
    """A note on subtitles that no video's name matches: in the given folders, or beside a given video with none."""
    finder, files = SubtitleFinder(), set[Path]()
    for path in (Path(os.path.abspath(each.expanduser())) for each in paths):  # noqa: PTH100
        with suppress(OSError):  # reported when the videos are read
            if path.is_dir():
                files.update(_walk(path, []))
            elif path.is_file() and not finder.beside(path):
                files.update(each for each in path.parent.iterdir() if each.name[0] != ".")
    strays = []
    with suppress(OSError):
        owned = {each for path in files if _is_video(path) for _, each in finder.candidates(path)}
        strays = sorted(path for path in files - owned if _holds_speech(path))
    if not strays:
        return []
    more = f" and {len(strays) - NAMED_IN_A_NOTE:,} more" * (len(strays) > NAMED_IN_A_NOTE)
    names = ", ".join(map(str, strays[:NAMED_IN_A_NOTE])) + more
    return [f"No video's name matches the subtitles {names}. Name them as their video, beside it, or use --subtitles."]


def _holds_speech(path: Path) -> bool:
    suffix = path.suffix.lower()
    if suffix not in subtitles.SUFFIXES or NOT_SPEECH & set(_folded(path.stem).split(".")[1:]) or not path.is_file():
        return False
    return suffix != ".json" or subtitles.is_transcript(path)


class SubtitleFinder:
    """Lists each folder once."""

    def __init__(self) -> None:
        self._folders: dict[Path, dict[str, list[tuple[list[str], Path]]]] = {}

    def beside(self, video: Path) -> Path | None:
        """name.srt, else name.en.srt, else name.LANGUAGE.srt; in any of the formats."""

        def preference(candidate: tuple[list[str], Path]) -> tuple[bool, int, Path]:
            # Zoom's transcript is made afterwards, and is better than its live captions.
            tags, path = [tag for tag in candidate[0] if tag != "transcript"], candidate[1]
            foreign = bool(tags) and not any(map(_ENGLISH.fullmatch, tags))
            return foreign, 10 * len(tags) + subtitles.SUFFIXES.index(path.suffix.lower()), path

        candidates = self.candidates(video)
        # Where both Intro.srt and intro.srt exist, each belongs to its own video.
        exact = [each for each in candidates if each[1].name.startswith(video.stem)]
        ranked = (path for _, path in sorted(exact or candidates, key=preference))
        return next((path for path in ranked if path.suffix.lower() != ".json" or subtitles.is_transcript(path)), None)

    def candidates(self, video: Path) -> list[tuple[list[str], Path]]:
        """The files whose names make them this video's, each with the tags in its name."""
        if video.parent not in self._folders:
            self._folders[video.parent] = _by_stem(video.parent)
        by_stem, stem = self._folders[video.parent], _folded(video.stem)
        named = [each for key in dict.fromkeys([stem, _RENDITION.sub("", stem)]) for each in by_stem.get(key, [])]
        suffix = video.suffix.lower()
        return [
            ([tag for tag in tags if f".{tag}" != suffix], path)
            for tags, path in named
            if not any(f".{tag}" in VIDEO_SUFFIXES and f".{tag}" != suffix for tag in tags)
        ]


def _by_stem(folder: Path) -> dict[str, list[tuple[list[str], Path]]]:
    """The subtitle files that a video of each stem could own, with the tags between that stem and their suffix."""
    files = list(folder.iterdir())
    video_stems = {_folded(path.stem) for path in files if path.suffix.lower() in VIDEO_SUFFIXES}
    found = defaultdict(list)
    for path in files:
        if path.suffix.lower() not in subtitles.SUFFIXES or not path.is_file():
            continue
        stem, tags = _folded(path.stem), list[str]()
        found[stem].append((tags, path))
        while "." in stem and stem not in video_stems:
            stem, _, tag = stem.rpartition(".")
            if tag in NOT_SPEECH or not tag[:2].isalpha():
                break
            tags = [tag, *tags]
            found[stem].append((tags, path))
    return found


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
