"""Start an app in a throwaway home, with its own X display, window manager and session bus."""

import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from string import Template
from typing import Any

from tools.desktop.apps import App, Look, load_app
from tools.desktop.desktop import Desktop
from tools.desktop.errors import DesktopError

HERE = Path(__file__).parent
SYSTEM_PYTHON = "/usr/bin/python3"
PROGRAMS = (
    "setpriv",
    "Xvfb",
    "dbus-daemon",
    "openbox",
    "xdotool",
    "xwininfo",
    "xprop",
    "wmctrl",
    "xsetroot",
    SYSTEM_PYTHON,
)
DIE_WITH_PARENT = ("setpriv", "--pdeathsig", "TERM")  # so that a killed script leaves no display behind
START_SECONDS = 240


@contextmanager
def launch(app: str | App, look: Look | None = None, files: Sequence[Path] = ()) -> Iterator[Desktop]:
    """Run `app` with copies of `files` open (they lie in ~/Pictures), and end every process afterwards."""
    app = load_app(app) if isinstance(app, str) else app
    look = look or Look()
    values = app.values(look)
    if missing := [program for program in (*PROGRAMS, app.command[0]) if not shutil.which(program)]:
        raise DesktopError(f"Not installed: {', '.join(missing)}. docs/harvesting.md lists the packages.")

    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="home", ignore_cleanup_errors=True)))
        home = scratch / "user"
        env = _prepare_home(home, app, values | {"home": str(home)})
        copies = [str(shutil.copy(file, home / "Pictures")) for file in files]
        log = stack.enter_context((scratch / "log.txt").open("w"))

        def start(*command: str, **options: Any) -> "subprocess.Popen[str]":
            options = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log, "cwd": home / "Pictures", **options}
            process = subprocess.Popen(
                (*DIE_WITH_PARENT, *command), env=env, text=True, start_new_session=True, **options
            )
            stack.callback(_stop, process)
            return process

        def first_line(*command: str) -> str:
            output = start(*command, stdout=subprocess.PIPE).stdout
            if not (output and (line := output.readline().strip())):
                raise DesktopError(f"{command[0]} did not start: {Path(log.name).read_text()[-500:]}")
            return line

        screen = f"{look.width}x{look.height}x24"
        env["DISPLAY"] = ":" + first_line("Xvfb", "-displayfd", "1", "-screen", "0", screen, "-dpi", "96", "-noreset")
        env["DBUS_SESSION_BUS_ADDRESS"] = first_line("dbus-daemon", "--session", "--nofork", "--print-address")
        start("openbox", "--config-file", str(home / "openbox.xml"))
        server = start(
            SYSTEM_PYTHON, "-I", str(HERE / "atspi_server.py"), stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )

        desktop = Desktop(app, look, home, env, server)
        desktop.run("xsetroot", "-solid", look.background, "-cursor_name", "left_ptr")
        desktop.tree()  # starts the accessibility bus, which the app looks for only once
        desktop.process = start(*app.command, *copies)
        _await_main_window(desktop, Path(copies[-1]).stem if copies else "")
        yield desktop


def _prepare_home(home: Path, app: App, values: dict[str, str]) -> dict[str, str]:
    """Write the configuration files, and return the environment that points at them."""
    for folder in ("Pictures", "Documents", "Desktop", ".run"):
        (home / folder).mkdir(parents=True, mode=0o700)
    for name, template in (app.files | {"openbox.xml": (HERE / "openbox.xml").read_text()}).items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(Template(template).substitute(values), encoding="utf-8")
    return {
        "PATH": os.defpath,
        "HOME": str(home),
        "XDG_RUNTIME_DIR": str(home / ".run"),
        "LANG": "C.UTF-8",
        "GTK_MODULES": "gail:atk-bridge",
        "GSETTINGS_BACKEND": "memory",
        "GIO_USE_VFS": "local",
    } | {key: Template(value).substitute(values) for key, value in app.environment.items()}


def _await_main_window(desktop: Desktop, document: str) -> None:
    desktop.wait(lambda: (w := desktop.find_main_window()) and document in w.title, "the main window", START_SECONDS)
    if desktop.look.maximized:
        desktop.run("wmctrl", "-ir", str(desktop.main_window().id), "-b", "add,maximized_vert,maximized_horz")
    desktop.wait(desktop.menu_bar, "the menu bar", START_SECONDS)
    desktop.settle()


def _stop(process: "subprocess.Popen[str]") -> None:
    """End the process and whatever it started."""
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGTERM)
    with suppress(subprocess.TimeoutExpired):
        process.wait(3)
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    with suppress(BrokenPipeError), process:
        pass  # leaving the block closes the pipes and reaps the process
