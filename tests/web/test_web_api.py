"""The HTTP API, through a real server."""

import io
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image
from pydantic import TypeAdapter

from kg.graph import connect
from kg.loading import load_pack
from kg.pack import read_pack
from kg.server.process import LocalServer
from kg.settings import Login, Settings
from qa import corrections
from qa.library import Library
from qa.models.selection import trained_model_path
from tutorials.store import remove_video
from web import schemas
from web.guard import PLAYER_POLICY
from web.server import listen

from support.samples import SHEET
from support.serving import TOKEN, add_resize, serving

ASKED = {"video": "7", "t": 16, "question": "Which tool is this?"}


@pytest.fixture
def client(library):
    with serving(library) as client:
        yield client


def answer(client, **changes):
    found = client.post("/api/ask", json=ASKED | changes).raise_for_status().json()["answer"]
    return found and found["name"]


def refusal(reply):
    return reply.status_code, reply.json()["error"]


def test_ask_returns_what_the_command_prints(client, library, cuegraph, tmp_path):
    add_resize(library, tmp_path)
    for body, options in [
        ({"video": "7", "t": 16}, ["--t", 16]),
        ({"video": 7, "t": "0:21", "top": 2, "platform": "mac"}, ["--t", "0:21", "--top", 2, "--platform", "mac"]),
        ({"video": "7", "sentence": 2, "previous": "Image"}, ["--sentence", 2, "--previous", "Image"]),
        ({"video": "resize", "t": 34, "box": [30, 45, 0, 0]}, ["--t", 34, "--at", "30,45"]),
    ]:
        reply = client.post("/api/ask", json=body | {"question": "What is this, “é”?"})
        printed = cuegraph("ask", "What is this, “é”?", "--video", body["video"], *options, "--json").stdout
        assert reply.text == printed.strip()
        schemas.Answer.model_validate(reply.json())


def test_replies_are_as_the_reference_describes(client, library, tmp_path):
    add_resize(library, tmp_path)
    replies = {}
    for path, model in {
        "apps": list[schemas.App],
        "videos": list[schemas.Listed],
        "videos/resize": schemas.Video,
        "videos/resize/moment?t=0:34": schemas.Moment,
        "videos/7/playback": schemas.Playback,
        "search?q=crop": list[schemas.Hit],
        "apps/sketch/concept?name=resize": schemas.ConceptPage,
        "apps/sketch/concepts?q=opacty slider": list[schemas.Concept],
    }.items():
        replies[model] = TypeAdapter(model).validate_python(client.get(f"/api/{path}").json())
        assert replies[model], path
    page = replies[schemas.ConceptPage]
    assert (page.menu_path, page.shortcuts) == ("Image > Scale Image", ["Ctrl+I"])
    assert ("resize", "shown") in [(each.video, each.how) for each in page.appearances]
    assert library.read_text(page.cypher)[0]["concept"]["name"] == "Scale Image Dialog"
    assert replies[list[schemas.Concept]][0].name == "Layers Panel#Opacity Slider"
    assert [(each.id, each.has_file) for each in replies[list[schemas.Listed]]] == [("7", False), ("resize", True)]
    image = client.get("/api/apps/sketch/image", params={"name": page.images[0]})
    assert (image.headers["content-type"], Image.open(io.BytesIO(image.content)).size) == ("image/png", (40, 30))
    assert "/api/ask" in client.get("/openapi.json").json()["paths"]


def test_an_empty_filter_leaves_nothing_out_and_a_wrong_one_is_refused(client):
    client.post("/api/corrections", json=ASKED | {"answer": "Drag"})
    for path in ("search?q=crop&app=", "videos?app=", "corrections?video="):
        assert client.get(f"/api/{path}").json(), path
        assert refusal(client.get(f"/api/{path}skech"))[0] == 404
    assert [each["id"] for each in client.get("/api/videos?app=Sketch").json()] == ["7"]


def test_long_lists_are_bounded(client, library, tmp_path, monkeypatch):
    add_resize(library, tmp_path, [(t, t + 2, "Pick the Crop tool.") for t in (1, 11, 21)])
    monkeypatch.setattr("web.concepts.MAX_VIDEOS", 1)
    monkeypatch.setattr("web.concepts.MAX_MOMENTS_PER_VIDEO", 2)
    page = client.get("/api/apps/sketch/concept?name=Crop Tool").json()
    assert [(each["video"], each["begin"]) for each in page["appearances"]] == [("resize", 1), ("resize", 11)]
    assert (page["appearance_count"], page["video_count"]) == (4, 2)
    for question in ("one", "two", "three"):
        corrections.correct(library, "7", 16, question, "Drag")
    assert [each["question"] for each in client.get("/api/corrections?skip=1&top=1").json()] == ["two"]


def test_every_reply_has_the_protective_headers_once(client, library, tmp_path):
    add_resize(library, tmp_path)
    for path, caching in {
        "apps": "no-cache",
        "nothing": "no-cache",
        "videos/resize/frame": "private, max-age=60",
    }.items():
        headers = client.get(f"/api/{path}").headers
        assert (headers["cache-control"], headers["x-content-type-options"]) == (caching, "nosniff")
        assert headers["content-security-policy"] == PLAYER_POLICY


def test_mistakes_get_a_status_and_a_message(client):
    for changes, status, cause in [
        ({"video": "77"}, 404, "Nearest: '7'"),
        ({"t": 99}, 400, "past the end"),
        ({"t": "soon"}, 400, "not a time"),
        ({"t": float("nan")}, 400, "not a time"),
        ({"t": None}, 400, "Give the moment"),
        ({"t": True}, 422, "t: "),
        ({"video": "\ud800"}, 422, "video: "),
        ({"question": " "}, 400, "empty"),
        ({"question": "x" * 1001}, 400, "limit"),
        ({"question": "x" * 20_000}, 413, "limit"),
        ({"box": [1, 2]}, 422, "box: "),
    ]:
        body = json.dumps(ASKED | changes)
        found = refusal(client.post("/api/ask", content=body, headers={"Content-Type": "application/json"}))
        assert found[0] == status and cause in found[1], found
    assert client.post("/api/ask", content=iter([b" " * 9000] * 3)).status_code == 413
    assert refusal(client.post("/api/ask", data=ASKED))[0] == 415
    assert refusal(client.get("/api/search", params={"q": "x" * 9000}))[0] == 414
    for path in ["videos/7/file", "videos/7/frame", "apps/x/concept?name=a", "apps/sketch/concept?name=a", "nothing"]:
        assert refusal(client.get(f"/api/{path}"))[0] == 404


def test_only_stored_files_are_served(client, pack_folder):
    sheet = pack_folder / "concepts.csv"
    assert client.get("/api/apps/sketch/image", params={"name": str(sheet)}).status_code == 404
    assert client.get(f"/api/videos/{str(sheet).replace('/', '%2F')}/file").status_code == 404
    assert client.get("/static/%2E%2E/app.py").status_code == 404


def test_other_websites_are_refused(client):
    own = f"http://127.0.0.1:{client.base_url.port}"
    correction = ASKED | {"answer": "Drag"}
    for headers in [
        {"Host": "site.example"},
        {"Host": "localhost.site.example"},
        {"Origin": "http://site.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ]:
        assert client.get("/api/videos", headers=headers).status_code == 403
        assert client.post("/api/corrections", json=correction, headers=headers).status_code == 403
    assert client.get("/api/corrections", headers={"Origin": own}).json() == []
    assert client.get("/api/videos", headers={"Host": "localhost:80"}).is_success
    linked = client.get("/watch/7?t=3", headers={"Sec-Fetch-Site": "cross-site"})
    assert linked.is_success and "frame-ancestors 'none'" in linked.headers["content-security-policy"]


def test_a_token_guards_the_api(library):
    with serving(library, TOKEN) as client:
        bearer = {"Authorization": f"Bearer {TOKEN}"}
        assert client.get("/api/videos").status_code == 401
        assert client.post("/api/session", headers={"Authorization": "Bearer wrong"}).status_code == 401
        assert client.get("/api/videos", headers=bearer | {"Host": "library.example"}).is_success
        cookie = client.post("/api/session", headers=bearer).headers["set-cookie"]
        assert "HttpOnly" in cookie and TOKEN not in cookie
        assert client.get("/api/videos").is_success
        assert client.get("/api/videos", headers={"Origin": "http://site.example"}).status_code == 403


def test_serve_refuses_before_it_starts(cuegraph):
    assert "needs a token" in cuegraph("serve", "--host", "0.0.0.0", "--port", 0, fails=True).stderr
    assert "at least 16" in cuegraph("serve", "--token", "short", "--port", 0, fails=True).stderr
    assert "no model file" in cuegraph("serve", "--model", "absent", "--port", 0, fails=True).stderr
    with listen("127.0.0.1", 0) as taken:
        assert "another --port" in cuegraph("serve", "--port", taken.getsockname()[1], fails=True).stderr


def test_a_correction_holds_at_its_moment_and_is_trained_on(client, library):
    before = answer(client)
    for right in ("Drag", "paintbrush"):
        stored = client.post("/api/corrections", json=ASKED | {"answer": right}).json()
    assert client.get("/api/corrections").json() == [stored]
    assert answer(client, t=18, question="which tool is this") == "Brush Tool"
    assert answer(client, t=26) != "Brush Tool"
    trained = [
        (each.query.sentence, each.answer) for each in Library.load(library, "sketch").training_part().examples()
    ]
    assert (3, "Brush Tool") in trained and (3, "Drag") not in trained
    status, message = refusal(client.post("/api/corrections", json=ASKED | {"answer": "Brish Tool"}))
    assert status == 400 and "'Brush Tool'" in message
    assert [client.delete(f"/api/corrections/7/{stored['number']}").status_code for _ in range(2)] == [204, 404]
    assert answer(client) == before


def test_a_correction_holds_however_its_accents_are_typed(client):
    asked = {"question": "Which cafe\u0301 tool is this?"}
    client.post("/api/corrections", json=ASKED | asked | {"answer": "Drag"})
    assert answer(client, **asked) == answer(client, question="Which caf\u00e9 tool is this?") == "Drag"


def test_with_no_speech_a_correction_holds_for_two_seconds_and_the_newest_wins(client, library, tmp_path):
    add_resize(library, tmp_path, [])
    for t, right in [(10, "File"), (13, "Image"), (11.5, "Drag")]:
        corrections.correct(library, "resize", t, ASKED["question"], right)
    assert [answer(client, video="resize", t=t) for t in (8.5, 11.5, 13)] == ["File", "Drag", "Drag"]


def test_concurrent_corrections_are_all_kept_while_questions_are_answered(client):
    def correct_and_ask(number):
        asked = ASKED | {"question": f"What is thing {number}?"}
        client.post("/api/corrections", json=asked | {"answer": "Drag"}).raise_for_status()
        return answer(client, **asked)

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(correct_and_ask, range(16))) == {"Drag"}
    assert sorted(each["number"] for each in client.get("/api/corrections").json()) == list(range(16))


def test_unanswered_questions_are_listed_until_settled_or_dismissed(client):
    def unanswered_twice(question):
        assert answer(client, question=question) is answer(client, question=question, t=17) is None
        (listed,) = client.get("/api/unanswered").json()
        return schemas.Unanswered.model_validate(listed)

    why = {"question": "Why is my computer so slow today?"}
    assert unanswered_twice(**why).times == 2
    client.post("/api/corrections", json=ASKED | why | {"answer": None}).raise_for_status()
    assert answer(client, **why) is None and client.get("/api/unanswered").json() == []
    path = f"/api/unanswered/7/{unanswered_twice('Who won the football last night?').key}"
    assert [client.delete(path).status_code for _ in range(2)] == [204, 404]
    assert client.put(path).status_code == 204 and len(client.get("/api/unanswered").json()) == 1


def test_a_corrections_number_is_never_used_again(client):
    def correct(question):
        return client.post("/api/corrections", json=ASKED | {"question": question, "answer": "Drag"}).json()["number"]

    path = f"/api/corrections/7/{correct('What is one?')}"
    client.delete(path).raise_for_status()
    correct("What is two?")
    assert client.delete(path).status_code == 404 and len(client.get("/api/corrections").json()) == 1


def test_unanswered_questions_are_bounded_untrained_and_go_with_their_video(sketch, raw, tmp_path, monkeypatch):
    add_resize(sketch, tmp_path)
    monkeypatch.setattr(corrections, "MAX_UNANSWERED_PER_VIDEO", 2)
    for question in ("one", "two", "one", "three"):
        corrections.note_unanswered(sketch, "resize", 31, question)
    assert [(each["question"], each["times"]) for each in corrections.list_unanswered(sketch)] == [
        ("one", 2),
        ("three", 1),
    ]
    assert Library.load(sketch, "sketch").questions == []
    assert remove_video(sketch, "resize") == 0
    assert raw("MATCH (n:CuegraphUnanswered) RETURN n") == []


def test_a_changed_pack_video_or_model_is_picked_up(client, library, pack_folder, tmp_path):
    assert client.get("/api/apps/sketch/concept?name=Lasso Tool").status_code == 404
    (pack_folder / "concepts.csv").write_text(SHEET + "Lasso Tool,tool,,,,,,Selects by hand.,\n", encoding="utf-8")
    load_pack(library, read_pack(pack_folder))
    assert client.get("/api/apps/sketch/concept?name=Lasso Tool").is_success
    assert "Lasso Tool" in client.post("/api/ask", json=ASKED | {"top": 99}).text
    assert client.get("/api/apps/sketch/concepts?q=lass").json()[0]["name"] == "Lasso Tool"
    assert client.post("/api/corrections", json=ASKED | {"answer": "Lasso Tool"}).is_success
    for text in ("First words.", "Second words."):
        add_resize(library, tmp_path, [(1, 4, text)])
        assert client.get("/api/videos/resize/moment?t=2").json()["sentence"]["text"] == text
    model = trained_model_path(library.settings.home, "sketch")
    model.parent.mkdir(exist_ok=True)
    model.write_bytes(b"not a model")
    assert model.name in refusal(client.post("/api/ask", json=ASKED))[1]
    model.unlink()
    assert client.post("/api/ask", json=ASKED).is_success


def test_the_server_recovers_when_neo4j_restarts(library, monkeypatch):
    """With NEO4J_URI, the outage shows as 503. The local server is started again by the next question."""
    login, state = library.login, LocalServer(library.settings.home).status()
    # On the same ports, which the other tests hold connections to.
    monkeypatch.setattr("kg.server.process._free_ports", lambda _: [state.bolt_port, state.http_port])
    remote = Settings(library.settings.home, Login(login.uri, login.username, login.password))
    with connect(remote) as theirs, serving(theirs) as outside, serving(library) as client:
        before = client.post("/api/ask", json=ASKED).json()
        LocalServer(library.settings.home).stop()
        status, message = refusal(outside.post("/api/ask", json=ASKED))
        assert status == 503 and "Cannot reach Neo4j" in message
        assert client.post("/api/ask", json=ASKED, timeout=300).json() == before
        assert outside.post("/api/ask", json=ASKED).json() == before
