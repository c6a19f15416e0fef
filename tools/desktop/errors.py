"""The one error that driving an app raises."""


class DesktopError(RuntimeError):
    """The app, or the desktop around it, did not do what was asked."""
