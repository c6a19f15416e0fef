"""Which stored video a file is. Its content decides first, and its place only where that says nothing."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from kg.errors import CuegraphError
from tutorials.ids import plain_id
from tutorials.ingest.fingerprints import same_recording
from tutorials.ingest.origins import Origin, file_sum


class Identifier:
    def __init__(self, stored: Iterable[Origin], trust_dates: bool = True) -> None:
        """With `trust_dates`, a file whose path, size and date are as stored is not read."""
        self._stored = [each for each in stored if each.path]
        self._trust_dates = trust_dates
        self.by_path = {Path(each.path).resolve(): each for each in self._stored}
        self._by_size = defaultdict(list)
        for each in self._stored:
            self._by_size[each.size].append(each)
        self._sum = cache(file_sum)

    def same_file(self, stored: Origin, path: Path) -> bool:
        status = path.stat()
        if not stored.checksum or stored.size != status.st_size:
            return False
        untouched = (stored.path, stored.modified) == (str(path), status.st_mtime_ns) and self._trust_dates
        return untouched or self._sum(path) == stored.checksum

    def copies(self, path: Path) -> list[Origin]:
        """The stored videos with this very content, those whose path is most alike first."""
        found = (each for each in self._by_size[path.stat().st_size] if self.same_file(each, path))
        return sorted(found, key=lambda each: (-_likeness(each, path), each.id))

    def match(self, paths: Sequence[Path], app: str | None) -> dict[Path, Origin]:
        """The stored video that each file is, where it is one. No video goes to two files."""
        matched: dict[Path, Origin] = {}
        ways: list[Callable[[Path], Iterable[Origin]]] = [self._in_place, self._moved, self._converted]
        for way in ways:
            pairs: list[tuple[Path, Origin]] = []
            for path in (path for path in paths if path not in matched):
                # What is wrong with a file is reported when it is planned or read.
                with suppress(OSError, CuegraphError):
                    pairs += [(path, each) for each in way(path) if app in (None, each.app) or way == self._in_place]
            taken = {each.id for each in matched.values()}
            for path, origin in sorted(pairs, key=lambda pair: -_likeness(pair[1], pair[0])):
                if path not in matched and origin.id not in taken:
                    matched[path] = origin
                    taken.add(origin.id)
        return matched

    def _in_place(self, path: Path) -> list[Origin]:
        stored = self.by_path.get(path.resolve())
        return [stored] if stored and self.same_file(stored, path) else []

    def _moved(self, path: Path) -> list[Origin]:
        """A copy under another name is a video of its own for as long as the first is still in its place."""
        return [
            each
            for each in self.copies(path)
            if Path(each.path).name == path.name
            or each.id == plain_id(path.stem)
            or each.missing
            or not self.same_file(each, Path(each.path))
        ]

    def _converted(self, path: Path) -> list[Origin]:
        """The same recording in other bytes: written over its file, or under its stem once that file is gone."""
        here = self.by_path.get(path.resolve())
        left = [each for each in self._stored if each is here or (Path(each.path).stem == path.stem and each.missing)]
        if not left:
            return []
        from vision.frames import probe

        duration = probe(path).duration
        return [each for each in left if same_recording(each, path, duration)]


def _likeness(stored: Origin, path: Path) -> int:
    """How many names the two paths share at their ends."""
    pairs = zip(reversed(Path(stored.path).parts), reversed(path.parts), strict=False)
    return next((count for count, (one, other) in enumerate(pairs) if one != other), len(path.parts))
