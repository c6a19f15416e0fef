"""The picture of a step: the part of the frame where it was done, with its control marked."""

from io import BytesIO
from pathlib import Path

from PIL import Image, ImageDraw

from tutorials.video import Video
from vision.boxes import Box
from vision.frames import frame_at
from vision.steps.step import Step

MARK = "#e8362d"
FINE = 3  # the mark is drawn this much larger, and shrunk
WIDTH_SHARE, LEAST_WIDTH_PIXELS = 0.36, 560  # of the frame, round a control
ASPECT = 2.2
MOST_WIDTH_PIXELS = 1100
BEFORE_SECONDS = 0.2  # a click's picture is from before its effect
AFTER_SECONDS = 0.25  # a value's is from when it shows


def picture_of(video: Video, step: Step) -> bytes:
    """A JPEG, or nothing for a key, which has no place on screen."""
    if step.box is None or step.action == "press":
        return b""
    t = _time(video, step, step.box)
    frame = frame_at(Path(video.source), t)
    view = _view(
        step.box,
        [cue.box for cue in video.cues_at(t) if cue.box and cue.type in ("menu", "dialog")],
        Box.of(frame),
        step,
    )
    picture = Image.fromarray(view.crop(frame))
    mark, mask = step.box.grow(5).clip(view).shift(-view.x, -view.y).scale(FINE), Image.new("L", view.scale(FINE)[2:])
    ImageDraw.Draw(mask).rounded_rectangle((mark.x, mark.y, mark.right, mark.bottom), 6 * FINE, None, 255, 3 * FINE)
    picture.paste(MARK, (0, 0), mask.reduce(FINE))
    picture.thumbnail((MOST_WIDTH_PIXELS, MOST_WIDTH_PIXELS))
    data = BytesIO()
    picture.save(data, "JPEG", quality=88, subsampling=0)
    return data.getvalue()


def _time(video: Video, step: Step, box: Box) -> float:
    if step.action in ("click", "choose"):
        return max(0, (step.begin if step.action == "click" else step.end) - BEFORE_SECONDS)
    later = [each.begin - 0.1 for each in video.steps if each.begin > step.end]
    closing = [
        cue.end - 0.1 for cue in video.cues_at(step.begin) if cue.type == "dialog" and cue.box and cue.box.touches(box)
    ]
    return max(step.begin, min([step.end + AFTER_SECONDS * (step.control != "line"), *later[:1], *closing]))


def _view(box: Box, popups: list[Box], frame: Box, step: Step) -> Box:
    """Enough round the control to tell where it is: a whole small dialog, or a menu's way from its top."""
    width = max(LEAST_WIDTH_PIXELS, round(WIDTH_SHARE * frame.width))
    height, wanted = round(width / ASPECT), box.grow(24)
    own = [each for each in popups if each.touches(box)]
    if step.action == "choose":
        for menu in (each for each in popups if each.width < 2 * box.width and abs(each.x - box.x) < 3 * box.width):
            wanted = wanted.join(Box(menu.x - 12, menu.y - 34, menu.width + 24, 60))
    elif own and (window := min(own, key=lambda each: each.area)).width < 1.4 * width:
        whole = window.grow(14)
        wanted = whole if window.height < 1.7 * height else wanted.join(Box(whole.x, box.y, whole.width, box.height))
    width, height = min(max(width, wanted.width), frame.width), min(max(height, wanted.height), frame.height)
    x, y = (
        round(min(max(0, at - side / 2), limit - side))
        for at, side, limit in zip(wanted.centre, (width, height), frame[2:], strict=True)
    )
    return Box(x, y, width, height)
