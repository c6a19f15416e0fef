"""Every group of features and facts that this release computes.

Trained models ask for groups by name, so a released group keeps its name, columns and meaning. To give the scorer
something new, compute a new group and list it here. Older models go on without it.
"""

from kg.concepts import TYPES
from kg.text.encoder import DIMENSIONS
from qa.evidence import narration, screen
from qa.evidence.features import AMONG_SIBLINGS, MATCHED_SENTENCES, SHARED
from qa.evidence.guesses import KIND_CLASSES, MEMORY_GUESSES, RECORD_COLUMNS
from qa.evidence.layout import Group, Layout
from qa.index.concepts import FINER_KINDS, OWNER_TYPES
from qa.index.lexicon import Channel
from qa.models.files import ModelFile

_CHANNELS = [channel.name.lower() for channel in Channel]


def _single(*names: str) -> list[Group]:
    return [Group(name) for name in names]


def _each(names: list[str], columns: list[str] | tuple[str, ...]) -> list[Group]:
    return [Group.of(name, columns) for name in names]


FEATURES = (
    *_single(*narration.ROWS, *screen.ROWS),
    # The question, the last answer, and the sentence that the question is about.
    *_single("asked", "asked_meaning", "previous", "attended", "echoed", "overlap", "like_previous", "shown_then"),
    *_single("graph_near_asked", "graph_near_said", "graph_near_in_use"),
    Group.of("lead_over_siblings", AMONG_SIBLINGS),
    Group("rough_score"),
    *_each(["question_match", "attended_match", *MATCHED_SENTENCES], _CHANNELS),
    *_each(["via_owner", "via_parts", "via_opening", "via_keys", "via_two_hops", "via_relatives"], SHARED),
    # The concept's place in the graph.
    Group.of("type", TYPES),
    Group.of("finer_kind", FINER_KINDS),
    Group.of("owner_type", OWNER_TYPES),
    *_single("has_parts", "has_owner", "has_opener", "opens", "has_keys", "has_general", "has_special"),
    *_single("owner_has_owner", "distinctness"),
    # Guesses from the question's wording.
    *_single("guessed_kind", "guessed_type"),
    *_each(["remembered_log", "remembered"], MEMORY_GUESSES),
    Group.of("track_record", RECORD_COLUMNS),
)
FACTS = (
    Group("question_embedding", DIMENSIONS),  # the Scorer expects this group first
    *_single("has_cues", "has_pointer", "points_at_unknown", "any_placed", "any_counted", "any_beside"),
    *_single("known_dialog", "unknown_dialog", "known_tool", "unknown_tool", "known_menu", "unknown_menu"),
    *_single("has_previous", "no_sentence"),
    *_single("cosine_now", "cosine_best", "overlap_now", "overlap_best", "attention_now"),
    Group.of("best_question_match", _CHANNELS),
    *_each(["best_asked_by_type", "previous_type"], TYPES),
    Group("unknown_terms"),
    *_each(["guessed_kinds", "remembered_kinds"], KIND_CLASSES),
    Group("has_memory"),
)
ALL_GROUPS = Layout(FEATURES, FACTS)


def layout_of(model: ModelFile) -> Layout:
    """The layout that an evidence model was trained on. Raises LayoutError if this release cannot supply it."""
    layout = Layout.from_json(model.details["layout"])
    layout.check_against(ALL_GROUPS)
    return layout
