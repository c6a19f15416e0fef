"""Pixels to cues: which dialogs, panels, menus and tool a screenshot or a recording shows."""
