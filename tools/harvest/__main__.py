"""python -m tools.harvest APP"""

import logging
import shutil
import tempfile
from pathlib import Path

import click

from kg.errors import CuegraphError
from kg.export import write_pack
from kg.pack import read_pack
from tools.desktop import DesktopError
from tools.harvest.assemble import assemble
from tools.harvest.captures import Store
from tools.harvest.menus import entries, plan
from tools.harvest.recipe import Recipe, load_recipe
from tools.harvest.survey import survey_icons, survey_menus, survey_surfaces

ROOT = Path(__file__).parents[2]


def harvest(recipe: Recipe, store: Store, output: Path) -> int:
    """Survey the app, write its pack, and return the number of concepts."""
    menu = list(entries(survey_menus(recipe, store), recipe.menus))
    surfaces = plan(menu, recipe)
    survey_surfaces(recipe, surfaces, store)
    if missing := [surface.name for surface in surfaces if surface.name not in store]:
        raise CuegraphError(
            f"Could not capture {', '.join(missing)}. Add a scene that enables them, or leave them out of the recipe."
            f" --work {store.folder.parent} resumes this harvest."
        )
    by_path = {entry.path: entry for entry in menu}
    survey_icons(recipe, {s.name: by_path[s.item] for s in surfaces if s.type == "tool" and s.item}, store)

    pack = assemble(recipe, menu, surfaces, store)
    with tempfile.TemporaryDirectory() as trial:  # a pack that fails its checks must not replace one that passes
        write_pack(pack, Path(trial))
        read_pack(trial)
    write_pack(pack, output, overwrite=True)
    return len(pack.catalog)


@click.command()
@click.argument("app")
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), help="Default: the recipe's own folder.")
@click.option("--work", type=click.Path(file_okay=False, path_type=Path), help="Keep captures here, and reuse them.")
def main(app: str, out: Path | None, work: Path | None) -> None:
    """Rebuild APP's pack from the running app."""
    logging.basicConfig(format="%(message)s")
    logging.getLogger("cuegraph").setLevel(logging.INFO)
    try:
        recipe = load_recipe(app)
        folder = work or Path(tempfile.mkdtemp(prefix="harvest"))
        out = out or ROOT / recipe.output
        count = harvest(recipe, Store(folder / app), out)
    except (CuegraphError, DesktopError) as error:
        raise click.ClickException(str(error)) from None
    if work is None:
        shutil.rmtree(folder)
    click.echo(f"Wrote {count} concepts to {out}.", err=True)


if __name__ == "__main__":
    main()
