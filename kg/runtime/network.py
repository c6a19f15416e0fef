"""Saying why a download failed.

The HTTP libraries' own messages may quote a password or a token, so they are read here and never shown.
"""

import os
import re
import socket
import ssl
from collections.abc import Iterator
from dataclasses import dataclass
from http.client import responses
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

TRY_AGAIN = "Check the network and try again."


@dataclass(frozen=True, repr=False)
class Route:
    """How a download was tried, and what its user can change. No repr, since a proxy's URL may hold a password."""

    url: str
    login_remedy: str
    proxy: str | None
    proxy_setting: str = "HTTPS_PROXY, HTTP_PROXY or ALL_PROXY"
    certificates_variable: str = "SSL_CERT_FILE"


def environment_proxy(url: str) -> str | None:
    parts, proxies = urlsplit(url), getproxies()
    return None if proxy_bypass(parts.netloc) else proxies.get(parts.scheme) or proxies.get("all")


def address(url: str) -> str:
    """Only the host and port. Any other part of a URL may hold a secret."""
    return re.split("[/?#]", url.rpartition("@")[2].split("://")[-1])[0]


def status_of(error: BaseException) -> int | None:
    statuses = (getattr(getattr(each, "response", None), "status_code", None) for each in _chain(error))
    return next(filter(None, statuses), None)


def diagnose(error: BaseException, route: Route) -> str:
    """The cause and the remedy, to follow a colon."""
    chain, host, status = list(_chain(error)), address(route.url), status_of(error)
    text = " ".join(f"{type(each).__name__} {each}" for each in chain)
    variable = route.certificates_variable
    if status == 407 or (route.proxy and re.search(r"(failed:|ProxyError) 407", text)):
        return f"the proxy refused the login (407). Check the user name and password in {route.proxy_setting}."
    if status in (401, 403):
        return f"{host} refused access ({status} {responses[status]}). {route.login_remedy}"
    if status and status >= 400:
        remedy = "Check the name and the address." if status == 404 else "Try again later."
        return f"{host} answered {status} {responses.get(status, 'Error')}. {remedy}"
    if untrusted := next((each for each in chain if isinstance(each, ssl.SSLCertVerificationError)), None):
        return (
            f"the certificate of {host} is not trusted ({getattr(untrusted, 'verify_message', 'no reason given')}). "
            f"If your company signs its own, set {variable} to the file of its root certificate."
        )
    if (certificates := os.environ.get(variable)) and not Path(certificates).exists():
        return f"{variable} names {certificates}, which does not exist. Correct it or unset it."
    if route.proxy and route.proxy.lower().startswith("socks"):
        proxy = f"the SOCKS proxy {address(route.proxy)}"
        if re.search("Missing dependencies for SOCKS|'socksio' package", text):
            return f"{proxy} needs packages that are missing. Run: pip install PySocks socksio"
        if re.search("Unknown scheme|Unable to determine SOCKS version", text):
            return f"{proxy} has an unsupported scheme. Write it as socks5:// or socks5h:// in {route.proxy_setting}."
        return f"{proxy} gave no connection to {host}. Check it, and its address and login in {route.proxy_setting}."
    if any(isinstance(each, ssl.SSLError) for each in chain):
        return f"no TLS connection to {host} could be made. Check that its address and your proxy's are right."
    if route.proxy:
        return f"the proxy {address(route.proxy)} gave no connection to {host}. Check it, and {route.proxy_setting}."
    if any(isinstance(each, socket.gaierror) for each in chain):
        return f"the name of {host} was not found. {TRY_AGAIN}"
    if any(isinstance(each, ConnectionRefusedError) for each in chain):
        return f"{host} refused the connection. {TRY_AGAIN}"
    if "Timeout" in text:
        return f"{host} did not answer in time. {TRY_AGAIN}"
    return f"the download from {host} failed ({type(chain[-1]).__name__}). {TRY_AGAIN}"


def _chain(error: BaseException) -> Iterator[BaseException]:
    """The error and those that led to it. urllib3 and httpcore keep some of them among the arguments."""
    found = [error]
    for each in found:
        yield each
        linked = (each.__cause__, each.__context__, getattr(each, "reason", None), *each.args)
        found.extend(link for link in linked if isinstance(link, BaseException) and link not in found)
