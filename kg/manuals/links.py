"""The address at which a passage is published."""

import posixpath
import re
from urllib.parse import quote

from kg.errors import BadInputError

PAGE = "{page}"  # in a URL: the file's path without its suffix
SOURCE_SUFFIXES = (".md", ".markdown", ".mdx", ".rst", ".rest")  # published as .html
_ONE_FILE = re.compile(r"\.(?:pdf|docx|html?|txt|csv|tsv|xlsx|md|rst)$", re.IGNORECASE)


def checked_url(url: str) -> str:
    """An empty one takes a manual's links away."""
    if (url and not re.fullmatch(r"(?i:https?://[^\s/?#\[\]]+|file://)[^\s#]*", url)) or not url.isprintable():
        raise BadInputError(f"{url!r} is not a web address. Give one like https://example.org/docs/, with no # part.")
    return url


def names_one_file(url: str) -> bool:
    return PAGE not in url and bool(_ONE_FILE.search(url.partition("?")[0]))


def link_to(url: str, file: str, anchor: str) -> str | None:
    if not url:
        return None
    page, suffix = posixpath.splitext(file)
    if PAGE in url:
        # Such sites serve a folder's index at the folder.
        bare = re.sub(r"(?:^|/)(?:index|README)$", "", page) if url.endswith((PAGE, f"{PAGE}/")) else page
        address = url.replace(PAGE if bare or not url.endswith("/") else f"{PAGE}/", quote(bare))
    elif names_one_file(url):
        address = url
    else:
        address = f"{url.rstrip('/')}/{quote(page)}{'.html' if suffix.lower() in SOURCE_SUFFIXES else suffix}"
    return f"{address}#{quote(anchor, safe='=')}" if anchor else address
