"""Rebuild packs/text/interface-words.txt: the English words that programs use in their captions.

They are counted in the message catalogues of Debian packages, which are downloaded into FOLDER. Run it on Debian:
python -m tools.interface_words FOLDER
"""

import gettext
import json
import re
import subprocess
from collections import Counter
from pathlib import Path

import click

from kg.runtime.progress import track
from kg.text.interface import WORDS_FILE

PACKAGES = (
    "ardour-data audacity-data blender-data codeblocks-common darktable dolphin evolution-common geany-common "
    "gedit-common gimp-data gitg gnome-builder gnome-terminal-data gnucash-common gnumeric-common gramps grass-core "
    "inkscape kate5-data kdenlive-data kdevelop-l10n kmail konsole krita-l10n labplot-data libgtk-3-common "
    "libreoffice-l10n-de meld nautilus-data okular pspp thunar-data vlc-l10n"
)
# Programs list countries and languages too, but on a screen those are nearly always the user's data.
NAMES_PACKAGE, NAME_LISTS = "iso-codes", ("iso_3166-1", "iso_639-2")
MOST_CAPTION_WORDS = 6
LEAST_PROGRAMS = 2


def unpacked(package: str, folder: Path) -> Path:
    if not (folder / package).is_dir():
        subprocess.run(["apt-get", "download", "-qq", package], cwd=folder, check=True, capture_output=True)
        subprocess.run(["dpkg-deb", "-x", next(folder.glob(f"{package}_*.deb")), folder / package], check=True)
    return folder / package


def caption_words(root: Path) -> set[str]:
    """A catalogue's keys are the English texts, whichever language it translates them into."""
    found: set[str] = set()
    for path in (path for path in root.rglob("*.mo") if "de" in path.parts and path.is_file()):
        with path.open("rb") as stream:
            keys = vars(gettext.GNUTranslations(stream))["_catalog"]
        for key in keys:
            text = re.sub("[_&~]", "", (key if isinstance(key, str) else key[0]).rpartition("\x04")[2])
            if len(text.split()) <= MOST_CAPTION_WORDS:
                found.update(word.lower() for word in re.findall(r"\b(?:[A-Za-z][a-z]+|[A-Z]{2,5})\b", text))
    return found


def proper_names(root: Path) -> set[str]:
    files = (next(root.rglob(f"{name}.json")) for name in NAME_LISTS)
    names = (entry["name"] for path in files for entries in json.loads(path.read_bytes()).values() for entry in entries)
    return {name.lower() for name in names if name.isalpha()}


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    programs = Counter(
        word for each in track(PACKAGES.split(), "Programs") for word in caption_words(unpacked(each, folder))
    )
    names = proper_names(unpacked(NAMES_PACKAGE, folder))
    kept = sorted((word for word, count in programs.items() if count >= LEAST_PROGRAMS and word not in names))
    WORDS_FILE.parent.mkdir(exist_ok=True)
    WORDS_FILE.write_text("".join(f"{word} {programs[word]}\n" for word in kept), encoding="utf-8")
    print(f"{len(kept):,} words from {len(PACKAGES.split())} programs")


if __name__ == "__main__":
    main()
