"""Fetching jars and models through a company's network. Every server is the test's own, on loopback."""

import base64
import hashlib
import traceback
from pathlib import Path

import pytest

from kg.errors import UnavailableError, explain
from kg.runtime import hub
from kg.server import jars, maven
from kg.text import encoder

from support.networks import Socks, deaf_address, own_network, self_signed, serving
from support.processes import small_disk

CONTENT = b"whole file"
JAR = jars.Jar(hashlib.sha256(CONTENT).hexdigest(), "org.example", "part", "1.0")
JAR_PATH = f"/{JAR.path(Path()).as_posix()}"
FILES = {JAR_PATH: CONTENT, "/some/model/resolve/main/file": CONTENT}
SECRET = "sesame"


@pytest.fixture(autouse=True)
def use_hub(tmp_path, monkeypatch):
    with own_network(tmp_path, monkeypatch) as use:
        yield use


@pytest.fixture
def server():
    with serving(FILES) as running:
        yield running


def xml(tag, *children, **values):
    return f"<{tag}>{''.join(children)}{''.join(f'<{key}>{value}</{key}>' for key, value in values.items())}</{tag}>"


def mirror(url, of="*", name="company", **more):
    return xml("mirror", id=name, mirrorOf=of, url=url, **more)


def write_settings(*mirrors, **sections):
    maven.settings_file().parent.mkdir(exist_ok=True)
    text = xml("settings", mirrors="".join(mirrors), **sections)
    maven.settings_file().write_text(text.replace("<settings>", '<settings xmlns="urn:example">'), encoding="utf-8")


def fetch_jar():
    assert jars.fetch([JAR], jars.local_repository()) == [JAR]
    return JAR.path(jars.local_repository()).read_bytes()


def basic(login):
    return "Basic " + base64.b64encode(login.encode()).decode()


def failure(fetch):
    """Its message. Not even the traceback that --debug prints may hold the secret."""
    with pytest.raises(UnavailableError) as raised:
        fetch()
    assert SECRET not in "".join(traceback.format_exception(raised.value))
    return str(raised.value)


@pytest.fixture(params=["maven", "hub"])
def fetch_from(request, use_hub, monkeypatch):
    """Fetches a file from an address, with a secret for a login."""
    monkeypatch.setenv("HF_TOKEN", SECRET)

    def fetch(url):
        if request.param == "hub":
            use_hub(url)
            return hub.download("some/model", "file").read_bytes()
        write_settings(mirror(url), servers=xml("server", id="company", username="me", password=SECRET))
        return fetch_jar()

    return fetch


def test_an_untrusted_certificate_is_named_and_the_remedy_works(fetch_from, tmp_path, monkeypatch):
    certificate = self_signed(tmp_path)
    with serving(FILES, certificate=certificate) as server:
        message = failure(lambda: fetch_from(server.url))
        assert f"certificate of {server.address} is not trusted (self" in message and "SSL_CERT_FILE" in message
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "absent.pem"))
        assert "absent.pem, which does not exist" in failure(lambda: fetch_from(server.url))
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert fetch_from(server.url) == CONTENT


@pytest.mark.parametrize(
    ("status", "cause"), [(401, "401 Unauthorized"), (403, "403 Forbidden"), (404, "404 Not Found"), (503, "503 Serv")]
)
def test_a_refusal_is_named(status, cause, fetch_from, server):
    server.refusal = lambda _: status
    message = failure(lambda: fetch_from(server.url))
    assert cause in message and "network" not in message
    assert ("HF_TOKEN" in message or "<server> with the id 'company'" in message) == (status in (401, 403))


def test_a_server_that_is_down_is_named(fetch_from):
    with deaf_address() as nowhere:
        assert f"{nowhere} refused the connection" in failure(lambda: fetch_from(f"http://{nowhere}"))


@pytest.mark.parametrize("scheme", ["socks5", "socks5h", "socks", "http"])
def test_a_proxy_that_fails_is_named(scheme, fetch_from, server, monkeypatch):
    with deaf_address() as nowhere:
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://me:{SECRET}@{nowhere}")
        message = failure(lambda: fetch_from(server.url))
    assert f"the {'' if scheme == 'http' else 'SOCKS '}proxy {nowhere}" in message and not server.asked


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_proxy_that_refuses_the_login_is_named(scheme, fetch_from, server, monkeypatch):
    server.refusal = lambda _: 407
    monkeypatch.setenv(f"{scheme}_proxy", f"http://me:{SECRET}@{server.address}")
    with deaf_address() as nowhere:
        assert "the proxy refused the login (407)" in failure(lambda: fetch_from(f"{scheme}://{nowhere}"))


def test_a_socks_proxy_is_used(fetch_from, server, monkeypatch):
    pytest.importorskip("socks")
    with serving(handler=Socks) as proxy:
        monkeypatch.setenv("ALL_PROXY", f"socks5://{proxy.address}")
        assert fetch_from(server.url) == CONTENT and server.server_port in proxy.asked


def test_hf_token_is_sent(server, use_hub, monkeypatch):
    use_hub(server.url)
    server.refusal = lambda headers: headers["Authorization"] != f"Bearer {SECRET}" and 401
    assert "set HF_TOKEN" in failure(lambda: hub.download("some/model", "file"))
    monkeypatch.setenv("HF_TOKEN", SECRET)
    assert hub.download("some/model", "file").read_bytes() == CONTENT


def test_an_expired_token_does_not_keep_a_public_model_away(server, use_hub, monkeypatch):
    use_hub(server.url)
    server.refusal = lambda headers: "Authorization" in headers and 401
    monkeypatch.setenv("HF_TOKEN", SECRET)
    assert hub.download("some/model", "file").read_bytes() == CONTENT


def test_a_new_commit_of_minilm_changes_nothing(server, use_hub, monkeypatch):
    monkeypatch.setitem(encoder.FILES, "file", JAR.sha256)
    use_hub(server.url)
    server.commit = encoder.REVISION
    server.files[f"/{encoder.REPOSITORY}/resolve/main/file"] = b"retrained"
    server.files[f"/{encoder.REPOSITORY}/resolve/{encoder.REVISION}/file"] = CONTENT
    assert encoder._fetch("file") == CONTENT


def test_the_mirrors_login_and_variables_come_from_the_settings(server, monkeypatch):
    server.refusal = lambda headers: headers["Authorization"] != basic(f"josé:{SECRET}") and 401
    logins = xml("server", id="other", username="else", password="${env.NEVER_SET}")
    logins += xml("server", id="company", username="josé", password="${env.REPO_PASSWORD}")
    write_settings(mirror("http://${env.REPO_HOST}/"), servers=logins)
    monkeypatch.setenv("REPO_HOST", server.address)
    assert "REPO_PASSWORD, which is not set" in failure(fetch_jar)
    monkeypatch.setenv("REPO_PASSWORD", "{COQLCE6DU6GtcS5PCOQLCE6DU6GtcS5P=}")
    assert "is encrypted" in failure(fetch_jar)
    monkeypatch.setenv("REPO_PASSWORD", SECRET)
    assert fetch_jar() == CONTENT


def test_a_token_in_a_header_goes_to_the_mirror_and_no_further(server):
    token = xml("configuration", xml("httpHeaders", xml("property", name="Private-Token", value=SECRET)))
    with serving() as front:
        front.moved_to = server.url
        write_settings(mirror(front.url), servers=xml("server", token, id="company", username="me", password=SECRET))
        assert fetch_jar() == CONTENT
    assert front.asked[0][1]["Private-Token"] == SECRET
    assert not {"Private-Token", "Authorization"} & set(server.asked[0][1])


def test_the_variable_outranks_the_settings_and_gets_none_of_their_logins(server, monkeypatch):
    with deaf_address() as nowhere:
        write_settings(mirror(f"http://{nowhere}"), servers=xml("server", id="company", username="me", password="x"))
        server.refusal = lambda headers: headers["Authorization"] != basic(f"you:{SECRET}/") and 401
        monkeypatch.setenv(maven.MIRROR_VARIABLE, server.url)
        assert "login in CUEGRAPH_MAVEN_MIRROR" in failure(fetch_jar) and "Authorization" not in server.asked[0][1]
    monkeypatch.setenv(maven.MIRROR_VARIABLE, f"http://you:{SECRET}/@{server.address}")
    assert "write / as %2F" in failure(fetch_jar)
    maven.settings_file().write_text("<settings>")
    monkeypatch.setenv(maven.MIRROR_VARIABLE, f"http://you:{SECRET}%2F@{server.address}")
    assert fetch_jar() == CONTENT


@pytest.mark.parametrize(
    ("patterns", "chosen"),
    [
        (["*", "central"], 1),
        (["external:*", "*"], 0),
        (["*,!central", "snapshots", "external:http:*", "releases, central"], 3),
        (["*", "central,releases"], 0),
        (["!central,*"], None),
    ],
)
def test_mirrors_are_chosen_in_mavens_order(patterns, chosen):
    write_settings(*(mirror(f"file:///{number}", of) for number, of in enumerate(patterns)))
    remote = maven.remote()
    assert remote.title == "Maven Central" if chosen is None else remote.route.url == f"file:///{chosen}"


def test_an_active_profile_may_replace_central_and_a_mirror_may_block_it():
    def profile(name):
        return xml("profile", xml("repositories", xml("repository", id="central", url=f"file:///{name}")), id=name)

    write_settings(profiles=profile("work") + profile("idle"), activeProfiles=xml("activeProfile", "work"))
    assert maven.remote().route.url == "file:///work"
    write_settings(mirror("file:///wall", blocked="true"))
    assert "blocks Maven Central" in failure(maven.remote)


def test_a_folder_is_a_mirror(tmp_path):
    write_settings(mirror("file://${user.home}/caf%C3%A9 jars"))
    path = JAR.path(tmp_path / "café jars")
    assert f"{path} cannot be read" in failure(fetch_jar)
    path.parent.mkdir(parents=True)
    path.write_bytes(CONTENT)
    assert fetch_jar() == CONTENT


@pytest.mark.parametrize(("exempt", "proxied"), [("*.example", True), ("*.example|127.0.*", False)])
def test_the_settings_proxy_outranks_the_environments(exempt, proxied, server, monkeypatch):
    with serving(FILES) as proxy, deaf_address() as nowhere:
        monkeypatch.setenv("http_proxy", f"http://{nowhere}")
        proxy.refusal = lambda headers: headers["Proxy-Authorization"] != basic(f"me:{SECRET}@/") and 407
        proxies = xml("proxy", active="false", host="127.0.0.1", port=nowhere.partition(":")[2])
        login = {"username": "me", "password": f"{SECRET}@/"}
        proxies += xml("proxy", host="127.0.0.1", port=proxy.server_port, nonProxyHosts=exempt, **login)
        write_settings(mirror(server.url), proxies=proxies)
        assert fetch_jar() == CONTENT
    assert (bool(proxy.asked), bool(server.asked)) == (proxied, not proxied)


def test_a_half_finished_download_heals(server):
    write_settings(mirror(server.url))
    path = JAR.path(jars.local_repository())
    path.parent.mkdir(parents=True)
    path.write_bytes(CONTENT[:5])
    assert fetch_jar() == CONTENT


def test_a_jar_with_the_wrong_sum_is_refused_and_not_kept(server):
    write_settings(mirror(server.url))
    server.files[JAR_PATH] = b"other file"
    message = failure(fetch_jar)
    assert "org.example:part:1.0" in message and "SHA-256" in message
    assert not JAR.path(jars.local_repository()).exists()


def test_a_download_to_a_full_disk_says_so_and_leaves_nothing(server, tmp_path):
    write_settings(mirror(server.url))
    with small_disk(tmp_path / "disk", 1) as disk:
        disk.fill()
        with pytest.raises(OSError) as raised:
            jars.fetch([JAR], disk.path)
        assert f"{JAR.path(disk.path)}: the disk is full" in explain(raised.value)
        assert not any(disk.files().values())
        disk.free()
        assert jars.fetch([JAR], disk.path) == [JAR]


def test_only_browser_may_be_missing(server, tmp_path):
    write_settings(mirror(server.url))
    browser = next(jar for jar in jars.listed_jars() if jar.is_browser)
    assert jars.fetch([JAR, browser], tmp_path / "local") == [JAR]
    assert "404 Not Found" in failure(lambda: jars.fetch(jars.listed_jars()[:1], tmp_path / "local"))
