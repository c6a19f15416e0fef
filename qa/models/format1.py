"""Reading model files of format 1, which did not record the order of their inputs.

The names below are that order. They describe files that already exist, so they must never follow the code.
"""

from typing import Any

_TYPES = ["tool", "dialog", "panel", "menu", "shortcut", "key", "item", "action", "option"]
_FINER_KINDS = [
    "check box", "slider", "field", "list", "tab", "button", "confirm", "cancel", "drag", "double-click",
    "right-click", "click", "type", "open menu", "modifier",
]  # fmt: skip
_KIND_CLASSES = [*_TYPES, *_FINER_KINDS, "no answer"]
_CHANNELS = ["cover", "phrase", "full", "overlap", "place", "meaning"]
_SHARED = [
    "asked", "asked_meaning", "now", "attended", "before", "after", "earlier", "topic", "tracked", "visible",
    "was_visible", "last_seen", "will_be_visible", "previous", "overlap", "foremost", "shown_then",
]  # fmt: skip


def upgraded(details: dict[str, Any]) -> dict[str, Any]:
    """A format 1 file's details, as format 2 has them. The arrays are the same in both."""
    details = {"concepts" if key == "pool" else key: value for key, value in details.items()}
    if details.get("kind") == "evidence":
        details["layout"] = {"features": _features(), "facts": _facts()}
    return details


def _groups(names: str, columns: list[str] | None = None) -> list[dict[str, Any]]:
    return [{"name": name, "width": len(columns) if columns else 1, "columns": columns or []} for name in names.split()]


def _features() -> list[dict[str, Any]]:
    return [
        *_groups("now before after earlier later often topic tracked title title_meaning"),
        *_groups("visible foremost was_visible last_seen will_be_visible fresh"),
        *_groups("located placed counted beside pointed seen"),
        *_groups("asked asked_meaning previous attended echoed overlap like_previous shown_then"),
        *_groups("graph_near_asked graph_near_said graph_near_in_use"),
        *_groups("lead_over_siblings", ["asked", "asked_meaning", "overlap", "attended", "previous"]),
        *_groups("rough_score"),
        *_groups("question_match attended_match two_before_match one_before_match now_match next_match", _CHANNELS),
        *_groups("via_owner via_parts via_opening via_keys via_two_hops via_relatives", _SHARED),
        *_groups("type", _TYPES),
        *_groups("finer_kind", _FINER_KINDS),
        *_groups("owner_type", ["tool", "dialog", "panel", "menu", "item"]),
        *_groups("has_parts has_owner has_opener opens has_keys has_general has_special owner_has_owner distinctness"),
        *_groups("guessed_kind guessed_type"),
        *_groups("remembered_log remembered", ["kind", "caption", "host", "name"]),
        *_groups("track_record", ["answer", "decoy"]),
    ]


def _facts() -> list[dict[str, Any]]:
    return [
        {"name": "question_embedding", "width": 384, "columns": []},
        *_groups("has_cues has_pointer points_at_unknown any_placed any_counted any_beside"),
        *_groups("known_dialog unknown_dialog known_tool unknown_tool known_menu unknown_menu"),
        *_groups("has_previous no_sentence cosine_now cosine_best overlap_now overlap_best attention_now"),
        *_groups("best_question_match", _CHANNELS),
        *_groups("best_asked_by_type previous_type", _TYPES),
        *_groups("unknown_terms"),
        *_groups("guessed_kinds remembered_kinds", _KIND_CLASSES),
        *_groups("has_memory"),
    ]
