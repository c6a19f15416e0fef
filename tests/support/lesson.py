"""A short lesson whose screen has been read already: a dialog is opened, filled in and confirmed."""

from support.films import add_watched, did, seen

MARKUP = "<img src=x onerror=1> [a](b) *c*"
LINES = [
    (1, 4, "Open the Filter menu and choose Blur Edges."),
    (7, 11, "I keep the radius small, because a large one would smear the hair."),
    (30, 34, "That is all for today, and thanks for watching."),
]
SIGHTINGS = [
    seen("menu", "Filter", 2, 5, ["Blur Edges...\tCtrl+B", "Sharpen"], chosen="Blur Edges..."),
    did("choose", 4.8, "menu", "Filter > Blur Edges"),
    seen("dialog", "Blur Edges", 5.5, 20, ["Radius:\t4.5", "Name:", "Preview", "Cancel\tOK"]),
    did("set", 9, "field", "Radius", "2.75 px"),
    did("set", 13, "field", "Name", MARKUP, row=1),
    did("set", 16, "tick", "Preview", "on", row=2),
    did("click", 19.9, "button", "OK", row=3),
]
STEPS = ["Choose Filter > Blur Edges", "Set Radius to 2.75 px", f"Set Name to {MARKUP}", "Tick Preview", "Click OK"]


def add_lesson(graph, folder):
    add_watched(graph, folder, "fresh", {"lesson": (LINES, SIGHTINGS)})
    return graph
