"""Packs on disk: one app's concepts and example images."""

import hashlib
import io
import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from kg.concepts import RELATIONS, Catalog, Concept
from kg.errors import MAX_PROBLEMS, BadInputError, CuegraphError, report_all, suggestion
from kg.pack.rules import Problem, concepts_from_rows
from kg.pack.sheets import Row, read_sheet
from kg.runtime.files import read_bytes, read_text
from kg.settings import BUNDLED

PACK_FORMAT = 1
COLUMNS = ("name", "type", *RELATIONS, "aliases", "description", "images", "label", "mac", "windows", "place")
ADDS_TO, SUGGESTION = "adds_to", "suggestion"  # columns that `kg suggest` writes
SHEET_NAMES = ("concepts.csv", "concepts.xlsx")
MAX_APP_LENGTH = 64
MAX_IMAGE_BYTES = 20_000_000
MAX_IMAGE_PIXELS = 50_000_000
MAX_TOTAL_IMAGE_BYTES = 200_000_000


@dataclass(frozen=True)
class Pack:
    catalog: Catalog
    title: str = ""
    image_files: dict[str, bytes] = field(default_factory=dict, repr=False)
    adds: bool = False  # it adds to the app's pack, and may link to concepts that it lacks
    bundled: bool = False
    includes: tuple[str, ...] = ()  # for an export: the ids of the added sheets that it holds
    suggestions: dict[str, str] = field(default_factory=dict)  # for rows from `kg suggest`: names by suggestion id

    @property
    def app(self) -> str:
        return self.catalog.app

    @property
    def images(self) -> dict[str, list[bytes]]:
        """Example images by concept name."""
        return {each.name: [self.image_files[path] for path in each.images] for each in self.catalog if each.images}


def image_sums(files: dict[str, bytes]) -> dict[str, str]:
    return {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}


def app_id(text: str) -> str:
    """Apps are named without regard to case. The name is also used for files, so it stays plain."""
    app = text.strip().lower()
    if not re.fullmatch(r"\w[\w .+-]*", app) or len(app) > MAX_APP_LENGTH:
        raise BadInputError(
            f"{text!r} cannot name an app. Use up to {MAX_APP_LENGTH} letters, digits, spaces and . + - _"
        )
    return app


def bundled_packs(app: str | None = None) -> list[Path]:
    """All of them, or the one of `app`."""
    folders = sorted(manifest.parent for manifest in BUNDLED.glob("*/pack.toml"))
    chosen = [folder for folder in folders if not app or folder.name == app_id(app)]
    if app and not chosen:
        names = ", ".join(folder.name for folder in folders)
        raise BadInputError(f"No pack for {app!r} is bundled. Name its folder or sheet too, or choose from: {names}.")
    return chosen


def find_pack(path: Path | str) -> Path:
    """A folder or sheet that exists, else the bundled pack of that name."""
    if Path(path).exists():
        return Path(path)
    bundled = {folder.name: folder for folder in bundled_packs()}
    if str(path).lower() not in bundled:
        raise BadInputError(f"{path} does not exist. Give a folder, a sheet, or one of: {', '.join(bundled)}.")
    return bundled[str(path).lower()]


def read_pack(path: Path | str, app: str | None = None, *, adds: bool = False) -> Pack:
    """Read a pack folder, a sheet, or a bundled pack by name. Raises one error that lists every problem.

    With `adds`, or if the sheet has the column adds_to, loading it adds to the app's pack and replaces nothing.
    """
    path = find_pack(path)
    sheet = _find_sheet(path) if path.is_dir() else path
    manifest = _read_manifest(sheet.parent / "pack.toml") if sheet.name.lower() in SHEET_NAMES else {}
    rows = read_sheet(sheet, (*COLUMNS, ADDS_TO, SUGGESTION), ("name", "type"))
    app = app or str(manifest.get("app", "")) or next((row[ADDS_TO] for row in rows if row[ADDS_TO]), None)
    if not app:
        raise BadInputError(f"{path} does not say which app it describes. Add --app NAME.")
    adding_only, adds = adds, adds or _has_column(sheet, rows, ADDS_TO)
    concepts, row_numbers, problems = concepts_from_rows(rows, whole=not adds)
    image_files = _read_images(sheet.parent, concepts, row_numbers, problems)
    listed = [f"{sheet}, row {number}: {text}" for number, text in sorted(problems)]
    count = f"over {MAX_PROBLEMS}" if len(listed) > MAX_PROBLEMS else len(listed)
    report_all(f"{sheet} has {count} problem{'s' * (count != 1)}:", listed)
    return Pack(
        Catalog(app_id(app), concepts),
        str(manifest.get("title", "")),
        image_files,
        adds,
        bundled=sheet.parent.resolve() == (BUNDLED / app_id(app)).resolve(),
        includes=tuple(str(manifest.get("includes", "")).split()),
        suggestions={row[SUGGESTION]: row["name"] for row in rows if row[SUGGESTION] and not adding_only},
    )


def _has_column(sheet: Path, rows: list[Row], column: str) -> bool:
    """A row holds only its filled cells, so an empty column takes a second look."""
    if any(row[column] for row in rows):
        return True
    try:
        read_sheet(sheet, (column,), ("name", "type", column))
    except BadInputError:
        return False
    return True


def _find_sheet(folder: Path) -> Path:
    sheets = sorted(path for path in folder.iterdir() if path.name.lower() in SHEET_NAMES)
    if len(sheets) != 1:
        raise BadInputError(f"{folder} must hold one of {' or '.join(SHEET_NAMES)}, and has {len(sheets)}.")
    return sheets[0]


def _read_manifest(path: Path) -> dict[str, object]:
    if not path.is_file():
        return {}
    try:
        manifest = {key.lower(): value for key, value in tomllib.loads(read_text(path)).items()}
    except tomllib.TOMLDecodeError as error:
        raise BadInputError(f"{path} is not valid TOML: {error}.") from error
    version = str(manifest.get("format", PACK_FORMAT)).strip().removesuffix(".0")
    if not version.isdecimal():
        raise BadInputError(f"{path} has format {version!r}, which is not a number. Write: format = {PACK_FORMAT}")
    if int(version) != PACK_FORMAT:
        raise BadInputError(f"{path} has format {version}, and this Cuegraph reads {PACK_FORMAT}. Upgrade Cuegraph.")
    return manifest


def _read_images(
    folder: Path, concepts: list[Concept], row_numbers: dict[str, int], problems: list[Problem]
) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    total = 0
    for concept in concepts:
        for name in (name for name in concept.images if name not in files):
            try:
                files[name] = _read_image(folder, name)
            except CuegraphError as error:
                problems.append((row_numbers[concept.name], str(error)))
            if len(problems) > MAX_PROBLEMS:
                return files
            total += len(files.get(name, b""))
            if total > MAX_TOTAL_IMAGE_BYTES:
                raise BadInputError(f"The images of {folder} pass the limit of {MAX_TOTAL_IMAGE_BYTES // 10**6} MB.")
    return files


def _read_image(folder: Path, name: str) -> bytes:
    from PIL import Image, UnidentifiedImageError

    path = folder / name
    relative = PurePosixPath(name)
    if relative.is_absolute() or ".." in relative.parts or not path.resolve().is_relative_to(folder.resolve()):
        raise BadInputError(f"the image {name!r} is outside the pack's folder. Copy it into images/.")
    if not path.is_file():
        beside = (str(relative.parent / each.name) for each in path.parent.glob("*"))
        raise BadInputError(f"the image {name!r} does not exist.{suggestion(name, beside)}")
    data = read_bytes(path, MAX_IMAGE_BYTES)
    try:
        with Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "WEBP", "GIF", "BMP")) as image:
            if image.width * image.height > MAX_IMAGE_PIXELS:
                raise ValueError(f"it has more than the limit of {MAX_IMAGE_PIXELS:,} pixels")
            image.load()
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        cause = "it is not PNG, JPEG, WebP, GIF or BMP" if isinstance(error, UnidentifiedImageError) else error
        raise BadInputError(f"the image {name!r} cannot be used: {cause}.") from error
    return data
