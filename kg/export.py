"""Writing a pack to disk."""

import json
from pathlib import Path

from kg.concepts import Concept
from kg.errors import BadInputError
from kg.pack import COLUMNS, PACK_FORMAT, Pack
from kg.pack.sheets import join_values, write_sheet
from kg.runtime.files import scratch_beside


def write_pack(pack: Pack, folder: Path, *, overwrite: bool = False) -> None:
    """No file in `folder` is added or changed until the whole pack has been written."""
    if folder.is_file():
        raise BadInputError(f"{folder} is a file. Name a folder.")
    with scratch_beside(folder / "concepts.csv") as staged:
        if not overwrite and any(folder.iterdir()):
            raise BadInputError(f"{folder} is not an empty folder. Choose another, or add --overwrite.")
        _write_files(pack, staged)
        for path in [path for path in staged.rglob("*") if path.is_file()]:
            target = folder / path.relative_to(staged)
            target.parent.mkdir(parents=True, exist_ok=True)
            path.replace(target)


def _write_files(pack: Pack, folder: Path) -> None:
    for name, data in pack.image_files.items():
        path = folder / name
        if not path.resolve().is_relative_to(folder.resolve()):
            raise BadInputError(f"The image {name!r} would be written outside the pack. Load the pack again.")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    write_sheet(folder / "concepts.csv", COLUMNS, map(cells_of, pack.catalog.as_stated()))
    manifest = {"format": PACK_FORMAT, "app": pack.app, "title": pack.title}
    manifest |= {"includes": " ".join(pack.includes)} if pack.includes else {}
    lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in manifest.items())
    (folder / "pack.toml").write_text("".join(lines), encoding="utf-8")


def cells_of(concept: Concept) -> dict[str, str]:
    values = {column: getattr(concept, column) for column in COLUMNS}
    return {column: value if isinstance(value, str) else join_values(value) for column, value in values.items()}
