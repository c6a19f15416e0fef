"""Messages on stderr. A file's name or contents must not be able to send escape codes to the terminal."""

import logging
import re
import sys
import threading
import traceback
import warnings
from typing import Any

# Control characters but tab and newline, those that reorder text, and the bytes of a name that is not UTF-8.
_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_format_warning = warnings.formatwarning


def printable(text: str) -> str:
    """The text with each unsafe character spelled out as Python would, so that a name can still be recognised."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


class PrintableFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))


def set_up_messages(quiet: bool, debug: bool) -> None:
    """Send this process's log lines, warnings and tracebacks to stderr, made printable."""
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(PrintableFormatter())
    handler.addFilter(lambda record: not (quiet and record.levelno == logging.INFO))
    log = logging.getLogger("cuegraph")
    log.handlers = [handler]
    log.setLevel(logging.DEBUG if debug else logging.WARNING if quiet else logging.INFO)
    log.propagate = False
    log.getChild("progress").setLevel(logging.WARNING if quiet else logging.NOTSET)
    # These log each retry and each fallback; a failure that lasts is reported as an error.
    for library in ("neo4j", "bs4"):
        logging.getLogger(library).setLevel(logging.WARNING if debug else logging.CRITICAL)
    if logging.lastResort:  # where other libraries' lines go
        logging.lastResort.setFormatter(PrintableFormatter())
    warnings.formatwarning = _printable_warning
    # A debugger's or a test runner's own hooks stay.
    if sys.excepthook is sys.__excepthook__:
        sys.excepthook = lambda _kind, error, _traceback: _show_traceback(error)
    if threading.excepthook is threading.__excepthook__:
        threading.excepthook = lambda failure: _show_traceback(failure.exc_value)


def _printable_warning(*arguments: Any, **options: Any) -> str:
    return printable(_format_warning(*arguments, **options))


def _show_traceback(error: BaseException | None) -> None:
    if error and not isinstance(error, SystemExit):
        sys.stderr.write(printable("".join(traceback.format_exception(error))))
