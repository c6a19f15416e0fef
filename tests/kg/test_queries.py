"""The plans of the queries in cypher/, as a real server runs them."""

import cypher
from benchmarks import tour
from benchmarks.profiling import profiled
from benchmarks.synthetic import PACK, Studio, grown_pack
from kg.loading import load_pack
from qa.answering import Answerer
from tutorials.ingest.demos import load_demos

# Their job is to list every app, video or question.
LISTS = {
    "apps",
    "videos",
    "videos_stale",
    "video_origins",
    "corrections",
    "unanswered",
    "video_findings",
    "format_2_app",
}
# Earlier tests leave the statistics of an all but empty graph, in which a scan is as cheap as a seek.
REPLAN = "CALL db.prepareForReplanning()"


def test_only_lists_scan_and_a_question_costs_the_same_among_more_videos(graph, raw, tmp_path):
    pack = grown_pack(300)
    load_pack(graph, pack)
    load_demos(graph, PACK, pack.app)
    raw(REPLAN)

    def question():
        with profiled() as profiles:
            Answerer(graph).ask("v12", "What is this dialog?", 34)
        return profiles

    with profiled() as asking:
        tour.ask_and_search(graph)
    before = question()
    Studio(graph, pack.catalog).add_videos(range(20))
    assert question() == before and before.keys() == {"moment", "video_contents"}
    assert [name for name, profile in before.items() if profile.scans] == []

    raw(REPLAN)
    with profiled() as others:
        tour.life_of_an_app(graph, tmp_path)
    assert {*asking, *others, "schema"} == {path.stem for path in cypher.FOLDER.glob("*.cypher")}
    assert {name: each.scans for name, each in (others | asking).items() if each.scans and name not in LISTS} == {}
