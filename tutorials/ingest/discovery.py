"""Finding the videos among the paths that a user gives, and the subtitles beside each."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from tutorials.transcripts import subtitles
from vision.formats import VIDEO_SUFFIXES

NOT_SPEECH = frozenset({"chapters", "thumbnails", "forced", "info", "live_chat"})
_ENGLISH = re.compile(r"(en|eng|english)([-_ ].*)?")


def find_videos(paths: Sequence[Path]) -> tuple[list[Path], list[tuple[Path, str]]]:
    """Absolute paths, each once, and the paths that gave none, with the reason. A named file may have any suffix."""
    videos: dict[Path, Path] = {}
    problems: list[tuple[Path, str]] = []
    for given in paths:
        # Links are not resolved: the id and the subtitles go by the name that the user sees.
        path = Path(os.path.abspath(given.expanduser()))  # noqa: PTH100
        found = sorted(_walk(path, problems)) if path.is_dir() else [path]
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
        yield from (Path(parent, name) for name in names if name.lower().endswith(VIDEO_SUFFIXES) and name[0] != ".")


class SubtitleFinder:
    """Lists each folder once."""

    def __init__(self) -> None:
        self._folders: dict[Path, dict[str, list[tuple[list[str], Path]]]] = {}

    def beside(self, video: Path) -> Path | None:
        """name.srt, else name.en.srt, else name.LANGUAGE.srt; in any of the formats."""
        if video.parent not in self._folders:
            self._folders[video.parent] = _by_stem(video.parent)

        def preference(candidate: tuple[list[str], Path]) -> tuple[bool, int, Path]:
            tags, path = candidate
            foreign = bool(tags) and not any(map(_ENGLISH.fullmatch, tags))
            return foreign, 10 * len(tags) + subtitles.SUFFIXES.index(path.suffix.lower()), path

        candidates = self._folders[video.parent].get(_folded(video.stem), [])
        candidates = [
            ([tag for tag in tags if f".{tag}" != video.suffix.lower()], path)
            for tags, path in candidates
            if not any(f".{tag}" in VIDEO_SUFFIXES and f".{tag}" != video.suffix.lower() for tag in tags)
        ]
        # Where both Intro.srt and intro.srt exist, each belongs to its own video.
        exact = [each for each in candidates if each[1].name.startswith(video.stem)]
        ranked = (path for _, path in sorted(exact or candidates, key=preference))
        return next((path for path in ranked if path.suffix.lower() != ".json" or subtitles.is_transcript(path)), None)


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
