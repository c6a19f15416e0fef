"""The player and Neo4j Browser, in a real Chromium."""

import json
import re
import shutil
from urllib.parse import urlsplit

import pytest

from kg.loading import load_pack
from kg.pack import read_pack
from kg.server.process import LocalServer
from kg.settings import BUNDLED
from qa.corrections import correct, list_corrections
from tutorials.importing import import_files
from tutorials.ingest.demos import load_demos

from support.samples import ROOT, SHEET, pstuts_video
from support.serving import TOKEN, add_resize, serving

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
MARKUP = '<img src=x onerror="document.title=1">'
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on PATH")


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=30_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


@pytest.fixture
def tab(browser):
    """A page that must send nothing beyond loopback. What its content policy blocks is never sent, nor routed."""
    outside = []
    with browser.new_context(viewport={"width": 1400, "height": 900}) as context:
        context.route(
            lambda url: urlsplit(url).hostname != "127.0.0.1",
            lambda route: outside.append(route.request.url) or route.abort(),
        )
        yield context.new_page()
    assert outside == []


@pytest.fixture
def page(tab):
    """One that must also raise no error, and try nothing that its content policy forbids."""
    faults = []
    tab.on("pageerror", lambda error: faults.append(error))
    tab.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    yield tab
    assert faults == []


def visit(page, client, path):
    page.goto(str(client.base_url.join(path)))


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def ask(page, question):
    page.get_by_label("Your question").fill(question)
    page.keyboard.press("Enter")
    return last_answer(page)


def last_answer(page):
    return page.locator(".turn").last.locator(".answer")


def test_pause_ask_follow_up_click_correct_and_search(graph, page):
    load_pack(graph, read_pack(BUNDLED / "gimp"))
    load_demos(graph, BUNDLED / "gimp", "gimp")
    with serving(graph) as client:
        visit(page, client, "/")
        page.locator('a[href="/watch/v12"]').click()
        picture = page.locator("video")
        expect(picture).to_have_js_property("videoWidth", 1280)
        button(page, "Play (K)").click()
        expect(picture).not_to_have_js_property("currentTime", 0)
        button(page, "Pause (K)").click()
        page.get_by_role("slider").fill("34")
        expect(picture).to_have_js_property("currentTime", 34)
        expect(page).to_have_url(re.compile(r"/watch/v12\?t=34$"))
        expect(page.locator(".line[aria-current] time")).to_have_text("0:32")

        card = ask(page, "What is this dialog?")
        expect(card.locator("h3")).to_have_text("New Layer Dialog")
        expect(card).to_contain_text(re.compile("Layer . New Layer"))
        expect(card.locator("img")).not_to_have_js_property("naturalWidth", 0)
        button(page, "Is there a shortcut for that?").click()
        expect(card.locator("h3 kbd")).to_have_text(["Ctrl", "Shift", "N"])

        dialog = page.locator('.box[data-type="dialog"]').bounding_box()
        page.mouse.click(dialog["x"] + 0.8 * dialog["width"], dialog["y"] + 0.65 * dialog["height"])
        expect(page.locator(".question p").last).to_have_text("What is this?")
        expect(card.locator("h3")).to_have_text("New Layer Dialog")
        expect(page.locator(".spotlight")).to_be_visible()
        card.locator(".fix").click()
        page.get_by_label("Find a concept").fill("new layer dialog lock pixels")
        page.keyboard.press("Enter")
        expect(card.locator("h3")).to_have_text("Lock pixels Check Box")
        button(page, "Boxes").click()
        expect(page.locator(".boxes")).to_be_hidden()

        ask(page, "Which one should I leave alone?").locator(".fix").click()
        page.get_by_label("Find a concept").fill("new layer dialog lock alpha")
        page.keyboard.press("Enter")
        expect(card.locator("h3")).to_have_text("Lock alpha Check Box")
        assert [(each["t"], bool(each["box"])) for each in list_corrections(graph)] == [(34, False), (34, True)]

        page.get_by_role("searchbox").fill("mode and opacity can stay as they are")
        page.keyboard.press("Enter")
        page.locator(".hit h3 a").first.click()
        expect(picture).to_have_js_property("currentTime", 32.1)


def test_a_transcript_alone_by_keyboard_on_a_phone(library, page):
    page.set_viewport_size({"width": 360, "height": 740})
    with serving(library) as client:
        visit(page, client, "/watch/7?t=0:11")
        expect(page.locator(".words")).to_contain_text("Drag the width")
        page.keyboard.press("ArrowRight")
        expect(page.locator(".time")).to_have_text("0:16 / 0:30")
        page.keyboard.press("a")
        page.keyboard.type("Why is my computer so slow today?\n")
        expect(last_answer(page).locator("h3")).to_have_text("I don't know")
        page.keyboard.press("Escape")
        page.keyboard.press("Space")
        expect(page.locator(".time")).not_to_have_text("0:16 / 0:30")
        widths = [page.locator("html").evaluate("root => root.scrollWidth")]

        page.get_by_role("link", name="Review").click()
        button(page, "Answer").click()
        page.get_by_label("Find a concept").fill("crop")
        page.get_by_role("option", name="Crop Tool").click()
        expect(page.get_by_text("Nothing is waiting")).to_be_visible()
        page.get_by_role("link", name="Crop Tool").click()
        expect(page.locator("h1")).to_have_text("Crop Tool")
        assert [*widths, page.locator("html").evaluate("root => root.scrollWidth")] == [360, 360]


def test_a_double_click_in_review_removes_one_row_and_can_be_undone(library, page):
    for question in ("What is one?", "What is two?"):
        correct(library, "7", 16, question, "Drag")
    with serving(library) as client:
        visit(page, client, "/review")
        button(page, "Remove").first.dblclick()
        expect(button(page, "Undo")).to_have_count(1)
        assert [each["question"] for each in list_corrections(library)] == ["What is one?"]
        button(page, "Undo").click()
        expect(button(page, "Remove")).to_have_count(2)
        assert len(list_corrections(library)) == 2


def test_markup_stays_text_and_the_graph_unfolds(library, page, pack_folder, tmp_path, raw):
    quoted = MARKUP.replace('"', '""')
    (pack_folder / "concepts.csv").write_text(f'{SHEET}"{quoted}",option,,Scale Image Dialog,,,,"{quoted}",\n')
    load_pack(library, read_pack(pack_folder))
    add_resize(library, tmp_path)
    raw("MATCH (v:Video)-->(s:Sentence) SET v.title = $markup, s.text = $markup", markup=MARKUP)
    correct(library, "resize", 34, MARKUP, MARKUP)
    with serving(library) as client:
        visit(page, client, "/watch/resize?t=34")
        expect(page.locator("video")).to_have_js_property("videoWidth", 480)  # once it has been converted
        card = ask(page, MARKUP)
        for shown in (card.locator("h3"), page.locator("h1"), page.locator(".question p"), page.locator(".line").first):
            expect(shown).to_contain_text(MARKUP)
        card.locator("h3 a").click()
        expect(page.locator(".lead")).to_have_text(MARKUP)
        button(page, "Neighbours of Scale Image Dialog").click()
        page.locator(".diagram").get_by_role("link", name="Width Slider").click()
        expect(page.locator("h1")).to_have_text("Width Slider")
        page.go_back()
        page.go_back()
        expect(card.locator("h3")).to_have_text(MARKUP)


def test_a_large_library_and_a_long_video_come_in_parts(sketch, page, tmp_path, raw):
    (tmp_path / "many.json").write_text(json.dumps([pstuts_video(f"n{number}", []) for number in range(60)]))
    import_files(sketch, [tmp_path / "many.json"], "sketch")
    add_resize(sketch, tmp_path)
    raw("MATCH (v:Video {id: 'resize'})-[cue:SHOWS]->() SET v.duration = 900, cue.begin = 290, cue.end = 330")
    with serving(sketch) as client:
        visit(page, client, "/")
        expect(page.locator(".tile")).to_have_count(48)
        button(page, "13 more").click()
        expect(page.locator(".tile")).to_have_count(61)
        page.get_by_label("Filter by title").fill("n59 shrink")
        expect(page.locator(".tile")).to_have_count(1)

        visit(page, client, "/concept/sketch?name=Crop Tool")
        expect(page.locator(".hit")).to_have_count(24)
        button(page, "37 more").click()
        expect(page.locator(".hit")).to_have_count(61)

        timeline = page.get_by_role("region", name="Timeline")
        for t, stretch, spans in [(10, "0:00 to 5:00", 1), (400, "5:00 to 10:00", 1), (900, "10:00 to 15:00", 0)]:
            visit(page, client, f"/watch/resize?t={t}")
            expect(timeline).to_contain_text(stretch)
            expect(timeline.locator(".span")).to_have_count(spans)


def test_signing_in_and_the_empty_and_failed_states(graph, page):
    with serving(graph, TOKEN) as client:
        visit(page, client, "/docs")
        expect(page.get_by_text("/api/ask").first).to_be_visible()
        visit(page, client, "/watch/v1")
        for token, shown in [("a wrong one", "not accepted"), (TOKEN, "There is no video 'v1'")]:
            page.get_by_label("Token").fill(token)
            page.keyboard.press("Enter")
            expect(page.get_by_text(shown)).to_be_visible()
        page.get_by_role("link", name="Go to the library").click()
        expect(page.get_by_text("No videos yet")).to_be_visible()
    page.get_by_role("link", name="Review").click()
    expect(page.get_by_text("Cuegraph is not answering")).to_be_visible()


def test_neo4j_browser_logs_in_and_runs_a_concepts_query_and_a_documented_one(library, tab):
    if not LocalServer(library.settings.home).status().has_browser:
        pytest.skip("the jar of Neo4j Browser could not be fetched")
    with serving(library) as client:
        tab.goto(client.get("/api/apps/sketch/concept?name=Crop Tool").json()["browser_url"])
    tab.get_by_test_id("password").fill(library.login.password)
    tab.get_by_test_id("connect").click()
    expect(tab.get_by_text("You are connected").first).to_be_visible()
    tab.get_by_test_id("editor-Run").click()
    expect(tab.locator("g.node").filter(has_text=re.compile(r"Crop\s*Tool"))).to_be_visible()

    documented = re.search(r"```cypher\n(.*?)\n```", (ROOT / "docs" / "neo4j.md").read_text(), re.DOTALL)[1]
    tab.get_by_test_id("activeEditor").click()
    tab.keyboard.insert_text(documented)
    tab.get_by_test_id("editor-Run").click()
    expect(tab.get_by_test_id("frame").first.get_by_role("row", name=re.compile('"sketch".*"tool".*3'))).to_be_visible()
