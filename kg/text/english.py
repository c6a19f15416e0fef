"""The English words for parts of an interface and for keys, which reading, linking and ranking all share."""

# What a control is called, and the kind of answer that it is.
WIDGET_KINDS = {
    "button": "button",
    "check box": "check box",
    "combo box": "list",
    "dropdown": "list",
    "dropdown list": "list",
    "dropdown menu": "list",
    "field": "field",
    "icon": "button",
    "list": "list",
    "menu": "list",
    "radio button": "check box",
    "slider": "slider",
    "spin button": "slider",
    "switch": "check box",
    "tab": "tab",
    "text box": "field",
    "toggle": "button",
    "toggle button": "button",
}
# The other words that end a name only to say what kind of thing it is.
THING_WORDS = ("tool", "dialog", "dialog box", "panel", "item", "window", "key")

# Each way to say, write or draw a modifier key, and the name that a shortcut gives it.
MODIFIER_NAMES = {
    "command": "Command", "cmd": "Command", "⌘": "Command",
    "control": "Ctrl", "ctrl": "Ctrl", "⌃": "Ctrl",
    "shift": "Shift", "⇧": "Shift",
    "option": "Option", "opt": "Option", "⌥": "Option",
    "alt": "Alt",
    "super": "Super",
    "meta": "Meta",
}  # fmt: skip
MODIFIER_PATTERN = f"(?:{'|'.join(filter(str.isalpha, MODIFIER_NAMES))})"
# As `terms` gives them. Stored terms have runs of these in order, so the set cannot change without a migration.
MODIFIER_TERMS = frozenset({"command", "control", "shift", "option", "alt"})

ARTICLES = frozenset({"the", "an"})  # "a" may be a key
# Common in speech, whatever the app.
FILLER_WORDS = (
    "a about again also am and are as at be been but by can could did do does for from get go going had has "
    "have he her here him his how i i'll i'm if in into is it it's just let's like me my now of on or our "
    "really she should so that that's their them then there these they this those to use used very want was we "
    "we'll were what when where which while who why will with would you you'll your "
)

# The captions of the buttons that end a dialog.
BUTTON_CAPTIONS = frozenset({"ok", "cancel", "apply", "close", "help", "yes", "done", "run", "save", "reset"})
# What the items of a context menu tend to begin with.
COMMAND_VERBS = frozenset({
    "add", "apply", "change", "clear", "close", "commit", "convert", "copy", "create", "cut", "delete", "disable",
    "download", "duplicate", "edit", "enable", "export", "filter", "find", "go", "group", "hide", "import", "insert",
    "lock", "merge", "move", "new", "open", "paste", "print", "redo", "refresh", "remove", "rename", "replace", "reset",
    "restart", "run", "save", "search", "select", "send", "set", "share", "show", "sort", "split", "stop", "toggle",
    "undo", "view", "zoom",
})  # fmt: skip
