"""Who may talk to the server, and what a browser may do with its replies."""

import hashlib
import hmac
import ipaddress
import re
from functools import lru_cache
from urllib.parse import urlsplit

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kg.errors import BadInputError
from web.replies import failure

MAX_BODY_BYTES = 16_384
MAX_ADDRESS_BYTES = 8192
DEFAULT_PORTS = {"http": 80, "https": 443}
SIGN_IN = "/api/session"
_POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; "
# With trusted types required and none allowed, the browser refuses to parse any string of the player's as HTML.
PLAYER_POLICY = _POLICY + "require-trusted-types-for 'script'; trusted-types 'none'"
DOCS_POLICY = _POLICY + "script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'"
# For replies that do not set their own.
HEADERS = {
    b"cache-control": b"no-cache",
    b"cross-origin-resource-policy": b"same-origin",
    b"referrer-policy": b"same-origin",
    b"x-content-type-options": b"nosniff",
}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def check_token(token: str) -> None:
    if not re.fullmatch(r"[!-~]{16,}", token):
        raise BadInputError(
            "The token must be at least 16 ASCII characters, with no spaces. "
            "To make one: python -c 'import secrets; print(secrets.token_urlsafe())'"
        )


class Guard:
    """Refuses requests of other websites, oversized ones and, if there is a token, API calls without it."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app = app
        self._token = token
        # Cookies are shared by all ports of a host, so two servers need two names, and neither holds the token.
        digest = hmac.new((token or "").encode(), b"cuegraph session", hashlib.sha512).hexdigest()
        self._cookie, self._session = f"cuegraph-{digest[:8]}", digest[64:]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                policy = DOCS_POLICY if scope["path"] == "/docs" else PLAYER_POLICY
                own = dict(message["headers"])
                usual = (header for header in HEADERS.items() if header[0] not in own)
                message["headers"] = [*message["headers"], *usual, (b"content-security-policy", policy.encode())]
            await send(message)

        request = Request(scope)
        reply = self._foreign(request) or _oversized(request) or self._sign_in(request)
        await (reply or self._app)(scope, receive, send_with_headers)

    def _foreign(self, request: Request) -> Response | None:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        # A website can point its own name at 127.0.0.1. With a token, that gains it nothing.
        if self._token is None and not _names_this_machine(host):
            return failure(403, f"The host {host[:80]!r} is not this machine. Use 127.0.0.1, or serve with a token.")
        if origin is not None and not self._is_own_page(request, origin, host):
            return failure(
                403,
                f"Pages of {origin[:80]!r} may not use this server, {host[:80]!r}. Only its own player may. "
                "If this is the player, make the proxy pass the Host header on unchanged.",
            )
        # Images and videos are fetched with no Origin. A link to the player from elsewhere is welcome.
        if request.headers.get("sec-fetch-site") in ("cross-site", "same-site") and _is_api(request):
            return failure(403, "Pages of other sites may not use this server. Only its own player may.")
        return None

    def _is_own_page(self, request: Request, origin: str, host: str) -> bool:
        scheme, _, authority = origin.lower().partition("://")
        page, server = _name_and_port(authority), _name_and_port(host)
        if scheme not in DEFAULT_PORTS or page is None or server is None or page[0] != server[0]:
            return False
        if (page[1] or DEFAULT_PORTS[scheme]) == (server[1] or DEFAULT_PORTS[scheme]):
            return True
        # A proxy may have dropped the port, and then a page on another port of this host looks just like the player.
        # No page can set Sec-Fetch-Site, and no other page has the token.
        proven = request.headers.get("sec-fetch-site") == "same-origin" or self._has_token(request)
        return proven and server[1] in (None, *DEFAULT_PORTS.values())

    def _has_token(self, request: Request) -> bool:
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        return self._token is not None and scheme.lower() == "bearer" and _same(given.strip(), self._token)

    def _sign_in(self, request: Request) -> Response | None:
        if self._token is None or not _is_api(request):
            return None
        if not self._has_token(request) and not _same(request.cookies.get(self._cookie, ""), self._session):
            refusal = failure(401, "This server needs its token. Send it in the header 'Authorization: Bearer TOKEN'.")
            refusal.headers["WWW-Authenticate"] = "Bearer"
            return refusal
        if (request.method, request.scope["path"]) == ("POST", SIGN_IN):
            welcome = Response(status_code=204)
            secure = request.headers.get("origin", "").startswith("https:")
            welcome.set_cookie(self._cookie, self._session, httponly=True, samesite="strict", secure=secure)
            return welcome
        return None


def _oversized(request: Request) -> Response | None:
    if len(request.scope["path"]) + len(request.scope["query_string"]) > MAX_ADDRESS_BYTES:
        return failure(414, f"The address is over the limit of {MAX_ADDRESS_BYTES:,} bytes. Shorten it.")
    if (size := int(request.headers.get("content-length", 0))) > MAX_BODY_BYTES:
        return failure(413, f"The request has {size:,} bytes, and the limit is {MAX_BODY_BYTES:,}. Shorten it.")
    return None


def _is_api(request: Request) -> bool:
    return bool(request.scope["path"].startswith("/api/"))


@lru_cache(maxsize=16)
def _names_this_machine(host_header: str) -> bool:
    found = _name_and_port(host_header)
    return found is not None and is_loopback(found[0])


def _name_and_port(authority: str) -> tuple[str, int | None] | None:
    """None if the text is anything but HOST or HOST:PORT."""
    try:
        parts = urlsplit(f"//{authority}")
        well_formed = parts.netloc == authority and "@" not in authority and parts.port != 0
    except ValueError:
        return None
    return (parts.hostname, parts.port) if well_formed and parts.hostname else None


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(), secret.encode())
