"""Where Maven would get Maven Central's files, and how: the mirror, login and proxy in the user's settings.xml."""

import os
import re
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from kg.errors import UnavailableError
from kg.runtime.network import Route, environment_proxy

CENTRAL = "central"
MIRROR_VARIABLE = "CUEGRAPH_MAVEN_MIRROR"
ENCRYPTED = re.compile(r"(?<![\\$])\{[A-Za-z0-9+/=]{24,}\}")


@dataclass(frozen=True, repr=False)
class Remote:
    """A repository. It has no repr, because it holds secrets."""

    title: str
    route: Route
    login: tuple[str, str] | None = None
    headers: dict[str, str] = field(default_factory=dict)
    # Otherwise the environment chooses the proxy, anew for each redirect.
    proxy_is_set: bool = False


def settings_file() -> Path:
    return Path.home() / ".m2" / "settings.xml"


def remote() -> Remote:
    from jgo.constants import MAVEN_CENTRAL_URL

    chosen = os.environ.get(MIRROR_VARIABLE, "").strip().rstrip("/")
    try:
        settings = _read_settings()
        server_id, url = _repository(settings)
    except UnavailableError:
        if not chosen:
            raise
        settings, server_id, url = Element("settings"), CENTRAL, ""
    # A login is sent only to the address that it was written for.
    overridden = chosen not in ("", url)
    server = None if overridden else _with_id(settings, "servers/server", server_id)
    origin = MIRROR_VARIABLE if overridden else settings_file()
    title = f"the mirror in {origin}" if chosen or url else "Maven Central"
    url, login = _split_login(chosen or url or MAVEN_CENTRAL_URL, title)
    headers = {}
    if server is not None:
        if username := _text(server, "username"):
            login = (username, _password(server))
        for header in server.findall("configuration/httpHeaders/property"):
            headers[_text(header, "name")] = _text(header, "value")
    remedy = f"Check the login of the <server> with the id {server_id!r} in {settings_file()}."
    if overridden:
        remedy = f"Check the login in {MIRROR_VARIABLE}, as in https://USER:PASSWORD@HOST/PATH."
    # requests reads the first two by itself.
    variables = ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
    certificates = next(filter(os.environ.get, variables), "SSL_CERT_FILE")
    if (proxy := _proxy(settings, url)) is None:
        route = Route(url, remedy, environment_proxy(url), certificates_variable=certificates)
    else:
        route = Route(url, remedy, proxy or None, f"<proxies> of {settings_file()}", certificates)
    return Remote(title, route, login, headers, proxy_is_set=proxy is not None)


def _read_settings() -> Element:
    if not settings_file().is_file():
        return Element("settings")
    try:
        settings = ElementTree.parse(settings_file()).getroot()
    except ElementTree.ParseError as error:
        raise _unusable(f"is not valid XML ({error})") from error
    for element in settings.iter():
        element.tag = element.tag.rpartition("}")[2]
    return settings


def _unusable(cause: str) -> UnavailableError:
    return UnavailableError(f"{settings_file()} {cause}. Fix it, or set {MIRROR_VARIABLE}.")


def _text(entry: Element, tag: str) -> str:
    def value(reference: re.Match[str]) -> str:
        if (name := reference[1]) is None:
            return str(Path.home())
        if name not in os.environ:
            raise UnavailableError(f"{settings_file()} uses the variable {name}, which is not set. Set it.")
        return os.environ[name]

    return re.sub(r"\$\{(?:env\.([^}]+)|user\.home)\}", value, entry.findtext(tag, "").strip())


def _password(entry: Element) -> str:
    if ENCRYPTED.search(password := _text(entry, "password")):
        raise UnavailableError(
            f"The password of {_text(entry, 'id')!r} in {settings_file()} is encrypted, and only Maven can read it. "
            f"Write it as ${{env.NAME}}, or set {MIRROR_VARIABLE} to https://USER:PASSWORD@HOST/PATH."
        )
    return password


def _with_id(settings: Element, path: str, wanted: str) -> Element | None:
    return next((entry for entry in settings.findall(path) if _text(entry, "id") == wanted), None)


def _repository(settings: Element) -> tuple[str, str]:
    """The id and URL of what stands in for Central. As in Maven, a mirror of it alone outranks earlier patterns."""
    mirrors = settings.findall("mirrors/mirror")
    found = [mirror for mirror in mirrors if _text(mirror, "mirrorOf") == CENTRAL]
    found += [mirror for mirror in mirrors if _covers_central(_text(mirror, "mirrorOf"))]
    active = {_text(name, ".") for name in settings.findall("activeProfiles/activeProfile")}
    for profile in reversed(settings.findall("profiles/profile")):
        if _text(profile, "id") in active or _text(profile, "activation/activeByDefault") == "true":
            found += [entry for entry in profile.findall("repositories/repository") if _text(entry, "id") == CENTRAL]
    if not found:
        return CENTRAL, ""
    if _text(found[0], "blocked") == "true":
        raise _unusable(f"blocks Maven Central with the mirror {_text(found[0], 'id')!r}")
    return _text(found[0], "id"), _text(found[0], "url").rstrip("/")


def _covers_central(pattern: str) -> bool:
    parts = [part.strip() for part in pattern.split(",")]
    named = [part for part in parts if part in (CENTRAL, f"!{CENTRAL}")]
    return named[0] == CENTRAL if named else "*" in parts or "external:*" in parts


def _split_login(url: str, title: str) -> tuple[str, tuple[str, str] | None]:
    try:
        parts = urlsplit(url)
        usable = parts.scheme == "file" or (parts.scheme in ("http", "https") and parts.hostname and parts.port != 0)
    except ValueError:
        usable = False
    if not usable:
        raise UnavailableError(
            f"The address of {title} is not an http, https or file URL. Fix it; in a password, write / as %2F."
        )
    if parts.username is None:
        return url, None
    login = unquote(parts.username), unquote(parts.password or "")
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl(), login


def _proxy(settings: Element, url: str) -> str | None:
    """Its URL, "" if the settings exempt this host, or None if they have no proxy for it."""
    parts = urlsplit(url)
    active = [proxy for proxy in settings.findall("proxies/proxy") if _text(proxy, "active").lower() != "false"]
    # <protocol> names what a proxy carries, and one for http serves https too.
    order = [parts.scheme, "http", "socks5"] if parts.scheme != "file" else []
    fitting = [
        (kind, proxy) for kind in order for proxy in active if (_text(proxy, "protocol").lower() or "http") == kind
    ]
    for kind, proxy in fitting:
        exempt = re.split(r"\s*[|,]\s*", _text(proxy, "nonProxyHosts").lower())
        if not any(fnmatch(parts.hostname or "", pattern) for pattern in exempt):
            login = ""
            if username := _text(proxy, "username"):
                login = f"{quote(username, safe='')}:{quote(_password(proxy), safe='')}@"
            scheme = "socks5h" if kind == "socks5" else "http"
            return f"{scheme}://{login}{_text(proxy, 'host')}:{_text(proxy, 'port') or 8080}"
    return "" if fitting else None
