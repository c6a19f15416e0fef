"""python -m tools.record"""

import click

from kg.errors import CuegraphError
from tools.desktop import DesktopError
from tools.record.recording import WORK, files_of, record
from tools.record.script import all_scripts
from tools.record.sheet import contact_sheet


@click.command()
@click.argument("names", nargs=-1, required=True)
@click.option("--missing", is_flag=True, help="Skip the recordings that are already complete.")
def main(names: tuple[str, ...], missing: bool) -> None:
    """Record tutorials. NAMES are ids such as v3 and e1, or "demos" or "evaluation"."""
    try:
        scripts = all_scripts()
        groups = {script.id: [script] for script in scripts}
        groups["demos"] = [script for script in scripts if script.demo]
        groups["evaluation"] = [script for script in scripts if not script.demo]
        if unknown := [name for name in names if name not in groups]:
            raise click.UsageError(f"No script is called {unknown[0]!r}. Choose from: {', '.join(groups)}.")
        for script in (script for name in names for script in groups[name]):
            files = files_of(script)
            if not (missing and files.truth.exists()):
                record(script, files)
                contact_sheet(files).save(WORK / f"{script.id}.png")
            click.echo(files.video)
    except (CuegraphError, DesktopError) as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
