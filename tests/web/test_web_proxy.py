"""Which pairs of Host and Origin the guard takes for the player's own."""

import asyncio

import httpx
import pytest
from starlette.responses import Response

from web.guard import Guard

from support.serving import TOKEN

PLAYER = {"Sec-Fetch-Site": "same-origin"}
PROGRAM = {"Authorization": f"Bearer {TOKEN}"}


async def post(headers, token):
    transport = httpx.ASGITransport(Guard(Response(), token))
    async with httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1") as client:
        cookie = (await client.post("/api/session", headers=PROGRAM)).headers.get("set-cookie", "").partition(";")[0]
        return (await client.post("/api/ask", headers=headers | {"Cookie": cookie})).status_code


@pytest.mark.parametrize(
    ("host", "origin", "more", "status"),
    [
        ("library.example", "https://library.example", {}, 200),
        ("library.example:443", "https://library.example", {}, 200),
        ("Library.Example", "https://library.example:443", {}, 200),
        ("library.example:80", "http://library.example", {}, 200),
        ("[::1]:443", "https://[::1]", {}, 200),
        ("library.example", "https://library.example:8443", PLAYER, 200),
        ("library.example", "https://library.example:8443", PROGRAM, 200),
        ("library.example:80", "https://library.example", PLAYER, 200),
        ("library.example", "https://library.example:8443", {}, 403),
        ("library.example", "https://library.example:8443", {"Sec-Fetch-Site": "same-site"}, 403),
        ("library.example", "https://library.example:8443", {"Authorization": "Bearer wrong"}, 403),
        ("library.example:443", "http://library.example", {}, 403),
        ("library.example:8443", "https://library.example", PLAYER, 403),
        ("library.example:8443", "https://library.example:9443", PROGRAM, 403),
        ("library.example", "https://site.example", PLAYER, 403),
        ("library.example", "https://library.example.site.example", PLAYER, 403),
        ("library.example", "https://site.example@library.example", PLAYER, 403),
        ("library.example", "https://library.example:port", PLAYER, 403),
        ("library.example", "ftp://library.example", PLAYER, 403),
        ("library.example", "null", PLAYER, 403),
    ],
)
def test_behind_a_proxy(host, origin, more, status):
    assert asyncio.run(post({"Host": host, "Origin": origin} | more, TOKEN)) == status


@pytest.mark.parametrize("more", [{}, {"Sec-Fetch-Site": "same-site"}, {"Authorization": "Bearer "}])
def test_other_local_ports_are_refused_without_a_token(more):
    assert asyncio.run(post({"Host": "localhost", "Origin": "http://localhost:3000"} | more, None)) == 403
