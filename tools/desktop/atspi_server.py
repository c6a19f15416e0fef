"""Answers questions about the accessibility tree, one JSON line each.

It runs under the system's Python, the only one that has the AT-SPI bindings, and so imports nothing of this project.
"""

import json
import sys
from typing import Any

import gi  # type: ignore[import-not-found,unused-ignore]

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi, GLib  # type: ignore[import-not-found,unused-ignore]  # noqa: E402

MAX_CHILDREN = 300  # lists of fonts or procedures have thousands of cells
ENTRY_ROLES = {"text", "spin button", "entry"}
VALUE_ROLES = {"slider", "spin button", "scroll bar"}

known: dict[int, Any] = {}


def describe(widget: Any, depth: int, hidden: bool, prune: list[str]) -> dict[str, Any] | None:
    """The widget and its subtree; None if it is out of sight or has gone."""
    try:
        widget.clear_cache()
        states = [state.value_nick for state in widget.get_state_set().get_states()]
        role = widget.get_role_name()
        if not (hidden or "showing" in states or role == "application"):
            return None
        known[id(widget)] = widget
        node = {"id": id(widget), "role": role, "states": states, **details(widget, role, "showing" in states)}
        if depth and role not in prune:
            children = (widget.get_child_at_index(i) for i in range(min(widget.get_child_count(), MAX_CHILDREN)))
            described = (describe(child, depth - 1, hidden, prune) for child in children if child)
            node["children"] = [child for child in described if child]
    except GLib.Error:
        return None
    return node


def details(widget: Any, role: str, showing: bool) -> dict[str, Any]:
    found: dict[str, Any] = {"name": widget.get_name() or "", "description": widget.get_description() or ""}
    interfaces = widget.get_interfaces()
    # GTK 2 does not mark the items of an open menu as showing. Those of a closed one keep their last box.
    if (showing or role == "menu" or role.endswith("menu item")) and "Component" in interfaces:
        box = widget.get_extents(Atspi.CoordType.SCREEN)
        found["box"] = [box.x, box.y, box.width, box.height]
    if role in ENTRY_ROLES and "Text" in interfaces:
        found["text"] = Atspi.Text.get_text(widget, 0, -1)
    if role in VALUE_ROLES and "Value" in interfaces:
        found["value"] = widget.get_current_value()
    if role.endswith("menu item"):
        if "Action" in interfaces and widget.get_n_actions():
            found["keys"] = widget.get_key_binding(0) or ""
    elif role not in ("filler", "label", "menu", "separator"):
        for relation in widget.get_relation_set():
            if relation.get_relation_type() == Atspi.RelationType.LABELLED_BY and relation.get_n_targets():
                found["label"] = relation.get_target(0).get_name() or ""
    return found


def process_id(app: Any) -> int:
    try:
        return int(app.get_process_id())
    except GLib.Error:
        return -1


def answer(request: dict[str, Any]) -> Any:
    widget = known[request["id"]] if request["id"] else Atspi.get_desktop(0)
    match request["do"]:
        case "read":
            if request["id"]:
                return describe(widget, request["depth"], request["hidden"], request["prune"])
            widget.clear_cache()
            apps = [widget.get_child_at_index(i) for i in range(widget.get_child_count())]
            if "processes" in request:  # a plug-in that lingers without a window may never answer
                apps = [app for app in apps if app and process_id(app) in request["processes"]]
            trees = (describe(app, request["depth"], request["hidden"], request["prune"]) for app in apps if app)
            windows = [window for tree in trees if tree for window in tree.get("children", [])]
            return {"id": 0, "role": "desktop frame", "children": windows}
        case "activate":
            return widget.do_action(0)
        case "select":
            return widget.get_parent().select_child(widget.get_index_in_parent())
    raise ValueError(request["do"])


def main() -> None:
    Atspi.set_timeout(10_000, 20_000)
    for line in sys.stdin:
        try:
            reply = {"result": answer(json.loads(line))}
        except (GLib.Error, KeyError, ValueError) as error:
            reply = {"error": repr(error)}
        sys.stdout.write(json.dumps(reply) + "\n")
        sys.stdout.flush()


if __name__ == "__main__":
    main()
