"""Measure everything beside its peer, and write docs/speed.md: python -m benchmarks PSTUTS_FOLDER

Run it from the project's root on a quiet machine, with the bench extra and with ffmpeg on the PATH. Each part starts a
Neo4j of its own. Finished parts are kept in build/benchmarks, so a stopped run goes on with --resume.
"""

import json
import logging
from importlib import import_module
from pathlib import Path

import click

from benchmarks.page import write_page
from kg.errors import require_extra
from kg.runtime.progress import log

ROOT = Path(__file__).parent.parent
KEPT = ROOT / "build" / "benchmarks"
# Whether each needs the PsTuts files.
PARTS = {"answering": True, "training": True, "serving": True, "video": False, "scale": False, "fresh_demo": False}


@click.command(help=__doc__)
@click.argument("pstuts", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.option("--only", multiple=True, type=click.Choice(list(PARTS)), help="Measure only this part again.")
@click.option("--resume", is_flag=True, help="Measure only the parts that have no kept result.")
def main(pstuts: Path, only: tuple[str, ...], resume: bool) -> None:
    require_extra("train,bench", "neo4j_graphrag", "torch_geometric")
    logging.basicConfig(format="%(message)s")
    log.setLevel(logging.INFO)
    KEPT.mkdir(parents=True, exist_ok=True)
    paths = {part: KEPT / f"{part}.json" for part in PARTS}
    for part in only or PARTS:
        if not (resume and paths[part].is_file()):
            log.info("Measuring %s", part)
            figures = import_module(f"benchmarks.{part}").measure(*[pstuts] * PARTS[part])
            paths[part].write_text(json.dumps(figures, indent=1), encoding="utf-8")
    if missing := [part for part, path in paths.items() if not path.is_file()]:
        raise click.ClickException(f"The page also needs {', '.join(missing)}. Run it again with --resume.")
    write_page({part: json.loads(path.read_text(encoding="utf-8")) for part, path in paths.items()}, ROOT / "docs")


if __name__ == "__main__":
    main()
