"""A manual's files. Nothing outside its folder is read, whatever a link or a page points at."""

import os
import posixpath
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from kg.errors import BadInputError
from kg.manuals.limits import MAX_ENTRIES, MAX_FILES
from kg.manuals.readers import READERS, SAVE_AS

# What site generators keep beside the pages, or make of them.
SKIPPED_FOLDERS = frozenset({
    "_build", "_includes", "_layouts", "_modules", "_site", "_sources", "_static", "_templates", "__macosx",
    "node_modules", "site-packages",
})  # fmt: skip
SKIPPED_FILES = frozenset({
    "404.html", "cmakelists.txt", "genindex.html", "py-modindex.html", "requirements.txt", "robots.txt", "search.html",
})  # fmt: skip
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp")


@dataclass(frozen=True)
class Folder:
    path: Path  # resolved: a folder, or the one file that is the manual

    @property
    def root(self) -> Path:
        return self.path if self.path.is_dir() else self.path.parent

    def pages(self) -> tuple[list[str], dict[str, str]]:
        """The files to read, by their paths from the root, and why each of some others cannot be."""
        if not self.path.is_dir():
            return [self.path.name], {}
        found: list[str] = []
        problems: dict[str, str] = {}
        entries = 0

        def unlisted(error: OSError) -> None:
            problems[self._name(Path(error.filename))] = f"Cannot read {error.filename}: {error.strerror}."

        for folder, folders, files in os.walk(self.path, onerror=unlisted):
            folders[:] = filter(_may_hold_pages, list(folders))
            entries += len(files) + len(folders)
            for path in (Path(folder, each) for each in (*filter(_may_be_page, files), *folders)):
                if path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(self.path):
                    problems[self._name(path)] = f"{path} is a link to outside the manual's folder. Copy it in."
                elif path.is_file() and not path.is_symlink():  # what a link leads to is read in its own place
                    found.append(self._name(path))
            if len(found) > MAX_FILES or entries > MAX_ENTRIES:
                raise BadInputError(
                    f"{self.path} is over the limit of {MAX_FILES:,} pages, or of {MAX_ENTRIES:,} files of any kind. "
                    "Give the folder that holds only the manual."
                )
        return sorted(found), problems

    def holds(self, path: Path) -> bool:
        """Whether a file or folder is read as a part of this one."""
        if self.path not in path.parents:
            return False
        *folders, last = path.relative_to(self.path).parts
        return all(map(_may_hold_pages, folders)) and (_may_hold_pages if path.is_dir() else _may_be_page)(last)

    def picture(self, page: str, source: str) -> str:
        """The path from the root of a picture that a page shows, or nothing if it is not a file in the folder."""
        if source.startswith("#"):  # inside a PDF or Word file
            return page + source if page.lower().endswith((".pdf", ".docx")) else ""
        source = unquote(source.partition("?")[0].partition("#")[0]).replace("\\", "/")
        if ":" in source or source.startswith("//") or not source.lower().endswith(PICTURE_SUFFIXES) or "\0" in source:
            return ""
        # A path that begins with a slash is from the site's root.
        beside = [f"static{source}", source[1:]] if source[0] == "/" else [f"{posixpath.dirname(page) or '.'}/{source}"]
        root = self.root
        for name in map(posixpath.normpath, beside):
            path = Path(os.path.realpath(root / name))
            if path.is_relative_to(root) and os.path.isfile(path):  # noqa: PTH113 (which never raises)
                return self._name(path)
        return ""

    def _name(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()


def _may_hold_pages(name: str) -> bool:
    return name[0] != "." and name.lower() not in SKIPPED_FOLDERS


def _may_be_page(name: str) -> bool:
    suffix = os.path.splitext(name)[1].lower()  # noqa: PTH122
    is_wanted = suffix in READERS or SAVE_AS.get(suffix) == ".docx"
    return is_wanted and not name.startswith((".", "~$")) and name.lower() not in SKIPPED_FILES
