"""What a real Chromium shows for videos that it would misplay."""

import shutil
from fractions import Fraction

import numpy as np
import pytest

from tutorials.ingest.adding import add_videos
from tutorials.ingest.plan import Options

from support.films import recording, spoil
from support.serving import serving

playwright = pytest.importorskip("playwright.sync_api")
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
FLAGS = ["--disable-gpu", "--disable-background-networking", "--autoplay-policy=no-user-gesture-required"]


@pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on PATH")
def test_a_damaged_anamorphic_video_plays_to_its_end_in_its_shape(sketch, tmp_path):
    path = recording(tmp_path / "a.mp4", [[np.full((180, 240), 200, np.uint8)] * 4], aspect=Fraction(4, 3))
    add_videos(sketch, [spoil(path, "video", 1)], "sketch", Options(screen=False, speech=False))
    with serving(sketch) as client, playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=CHROMIUM, args=FLAGS).new_page()
        page.goto(str(client.base_url.join("/watch/a")))
        video = page.locator("video")
        playwright.expect(page.locator("video[src]")).to_be_attached(timeout=30_000)
        video.evaluate("video => { video.play().catch(() => {}) }")
        playwright.expect(page.locator("video[src*=repaired]")).to_be_visible(timeout=30_000)
        box = video.bounding_box()
        assert box["width"] / box["height"] == pytest.approx(16 / 9, abs=0.01)
        video.evaluate("video => { video.playbackRate = 8; return video.play() }")
        playwright.expect(video).to_have_js_property("ended", True, timeout=30_000)
