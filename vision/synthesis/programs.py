"""Composing labelled screens of whole programs, from screenshots and drawn windows."""

from PIL import Image

from vision.boxes import Box
from vision.detection import FRAME, PADDING
from vision.synthesis import popups
from vision.synthesis.assets import Picture, Region
from vision.synthesis.canvas import Canvas, Layer, Style, any_colour, grey
from vision.synthesis.controls import artwork
from vision.synthesis.scenes import SCREENS, PastedScenes, compressed, fitted
from vision.synthesis.workspace import Workspace


class VariedScenes(PastedScenes):
    """The default: whole programs, real and drawn, with dialogs and menus over them, seen whole or in part."""

    def _compose(self) -> Layer:
        rng = self.rng
        real = bool(self.assets.pictures["scene"]) and rng.random() < 0.45
        scale = 2 if not real and rng.random() < 0.1 else 1
        size = rng.choice(SCREENS[:5] if scale == 2 else [*SCREENS, (2560, 1440)] if rng.random() < 0.4 else SCREENS)
        canvas = Canvas(*size, Style.random(self.assets, rng, scale), rng, self.phrases)
        screen = self._screenshot(canvas) if real else self._drawn(canvas)
        self._paint_canvas(screen, canvas)
        if rng.random() < 0.12:
            screen = self._on_desktop(screen, canvas)
        if rng.random() < 0.1:
            self._floating_panel(screen, canvas)
        for _ in range(rng.choices([0, 1, 2], [3, 6, 1.3])[0]):
            self._dialog(screen, canvas, real)
        if rng.random() < 0.36:
            self._menus(screen, canvas, real)
        if rng.random() < 0.3:
            near = rng.choice([screen.box, *(region.box for region in screen.regions)])
            captured = real and self.assets.pictures["tooltip"] and canvas.chance(0.6)
            note = Layer(self._picture("tooltip").open()) if captured else popups.note(canvas)
            self._drop(screen, note, (near.x + rng.randint(0, 40), near.y + rng.randint(20, 60)))
        self._pointer(screen)
        if rng.random() < 0.15 and real:
            screen = screen.resized(rng.uniform(0.55, 0.8))
            screen.image = compressed(screen.image, rng.randint(25, 70))
        view = rng.random()
        if view < 0.27 and screen.regions:
            return self._cut_outs(screen, scale if screen.box.width > 1000 else 0.7)
        return fitted(self._zoomed(screen) if view < 0.42 else screen)

    def _picture(self, role: str) -> Picture:
        return self.rng.choice(self.assets.pictures[role])

    def _screenshot(self, canvas: Canvas) -> Layer:
        picture = self._picture("scene")
        screen = Layer(picture.open(), list(picture.regions))
        if (window := picture.box("window")) and canvas.chance(0.5):
            return self._opaque(popups.framed(canvas, screen.cropped(window), None))
        return screen

    def _drawn(self, canvas: Canvas) -> Layer:
        if self.assets.pictures["window"] and canvas.chance(0.05):
            return Layer(self._picture("window").open())
        if canvas.chance(0.1):
            canvas.picture(artwork(self.assets, self.rng), canvas.box)
        elif canvas.chance(0.95):
            return Workspace(canvas, self.assets).draw()
        return canvas.layer

    def _opaque(self, layer: Layer) -> Layer:
        return Layer(layer.image.convert("RGB"), layer.regions)

    def _paint_canvas(self, screen: Layer, canvas: Canvas) -> None:
        rng = self.rng
        area = (screen.find("canvas") or screen.box).grow(-30)
        area = Box.between(area.x, area.y + 45, area.right, area.bottom - 15)
        if min(area[2:]) < 100 or canvas.chance(0.08):
            return
        size = [int(side * min(1, rng.uniform(0.45, 1.15))) // canvas.style.scale for side in area[2:]]
        sheet = canvas.another(*size)
        sheet.picture(artwork(self.assets, rng), sheet.box)
        for _ in range(rng.choice([0, 0, 1, 2, 7])):
            line = Box(rng.randrange(size[0] // 2), rng.randrange(size[1]), size[0], 40)
            sheet.text(canvas.phrase(5), line, any_colour(rng), size=rng.choice([14, 20, 32, 60]))
        if canvas.chance(0.25):  # a selection or a crop frame
            frame = sheet.box.grow(-rng.randint(5, min(size) // 3))
            sheet.rectangle(frame, None, grey(rng.choice([0, 255])))
        width, height = sheet.layer.image.size
        screen.image.paste(
            sheet.layer.image, (area.x + (area.width - width) // 2, area.y + (area.height - height) // 2)
        )

    def _on_desktop(self, window: Layer, canvas: Canvas) -> Layer:
        size = window.box.scale(self.rng.uniform(1.04, 1.3))[2:]
        desktop = Layer(artwork(self.assets, self.rng).resize(size, Image.Resampling.BILINEAR))
        bar = canvas.another(size[0] // canvas.style.scale, 44)
        for x in range(self.rng.choice([10, 300]), bar.box.width, 46)[: self.rng.randint(5, 20)]:
            bar.icon(Box(x, 7, 30, 30), any_colour(self.rng))
        desktop.paste(bar.layer, 0, size[1] - bar.layer.image.height)
        self._drop(desktop, window, shadow=True)
        return desktop

    def _floating_panel(self, screen: Layer, canvas: Canvas) -> None:
        docked = [region.box for region in screen.regions if region.kind == "panel"]
        if docked and canvas.chance(0.6):
            panel = screen.cropped(self.rng.choice(docked))
        else:
            panel = Workspace(canvas, self.assets).panel(self.rng.randint(220, 420), self.rng.randint(180, 520))
        self._drop(
            screen, popups.framed(canvas, panel, None) if canvas.chance(0.6) else panel, shadow=canvas.chance(0.5)
        )

    def _dialog(self, screen: Layer, canvas: Canvas, real: bool) -> None:
        rng, corner, page = self.rng, None, screen.find("canvas")
        if canvas.chance(0.3):
            canvas = Canvas(1280, 720, Style.random(self.assets, rng, canvas.style.scale), rng, self.phrases)
        source = rng.random() * (1 if real else 3.5)
        if source < 0.55 and self.assets.pictures["dialog"]:
            picture = self._picture("dialog")
            layer = Layer(picture.open())
            layer.regions = [Region("dialog", layer.box)]
            if picture.box("canvas") and page and canvas.chance(0.6):
                corner = (page.right - layer.box.width - rng.randint(15, 30), page.y + rng.randint(20, 75))
                layer.image.putalpha(rng.randint(210, 255))
            if (client := picture.box("window")) and canvas.chance(0.5):
                layer = popups.framed(canvas, layer.cropped(client).resized(canvas.style.scale), title=picture.name)
            elif client and canvas.chance(0.25):  # no title bar
                layer = layer.cropped(client).resized(canvas.style.scale)
            else:
                layer = layer.resized(canvas.style.scale)
            layer = layer.resized(rng.uniform(0.8, 1.15)) if canvas.chance(0.5) else layer
        elif source < 0.75 and self.examples["dialog"]:
            layer = self._example("dialog").resized(rng.uniform(0.75, 1.2) * canvas.style.scale)
        else:
            layer = popups.dialog(canvas, self.assets)
        self._drop(screen, layer, corner, canvas.chance(0.35 if real else 0.7))

    def _menus(self, screen: Layer, canvas: Canvas, real: bool) -> None:
        rng, shadow = self.rng, canvas.chance(0.3 if real else 0.8)
        corner = (rng.randint(0, screen.box.width // 2), rng.randint(20, 60)) if canvas.chance(0.75) else None
        captured = self.assets.pictures["menu"] if canvas.chance(0.85 if real else 0.15) else []
        first = rng.choice(captured) if captured else None
        for _ in range(rng.choice([1, 1, 2, 2, 3])):
            if first:
                # Neighbours in the list were mostly captured in the same look, as a menu and its submenu are.
                near = min(len(captured) - 1, max(0, captured.index(first) + rng.randint(-2, 2)))
                layer = Layer(captured[near].open()).resized(canvas.style.scale)
                layer.regions = [Region("menu", layer.box)]
            else:
                layer = popups.menu(canvas)
            box = self._drop(screen, layer, corner, shadow)
            corner = (box.right - rng.randint(0, 4), rng.randint(box.y, box.bottom))

    def _zoomed(self, screen: Layer) -> Layer:
        rng, (width, height) = self.rng, screen.image.size
        share = rng.uniform(0.45, 0.9)
        size = (int(width * share), min(height, int(height * share * rng.uniform(0.9, 1.4))))
        x, y = (rng.choice([0, spare, rng.randint(0, spare)]) for spare in (width - size[0], height - size[1]))
        return screen.cropped(Box(x, y, *size))

    def _cut_outs(self, screen: Layer, scale: float) -> Layer:
        """Single things close up, as in the detector's second pass over a toolbox or panel, or a cropped screenshot."""
        rng = self.rng
        sheet = Layer(Image.new("RGB", FRAME, grey(PADDING)))
        parts = [region for region in screen.regions if region.kind in ("dialog", "panel", "toolbox", "menu")]
        parts += [Region("nothing", screen.box)] * (rng.random() < 0.3)
        x = 0
        for kind, box, _ in rng.sample(parts, len(parts)):
            margin = rng.choice([0, 0, 4, 12, 12, 30]) if kind != "toolbox" else rng.randint(6, 20)
            if kind == "panel" and rng.random() < 0.4:
                box = box._replace(height=min(box.height, int(box.width * rng.uniform(0.5, 1))))
            elif kind == "toolbox":
                box = box._replace(height=min(box.height, int(rng.randint(450, 900) * scale)))
            part = screen.cropped(box.grow(margin).clip(screen.box))
            if kind == "nothing":  # so that the detector does not take every lone cut-out for a window
                part = Layer(artwork(self.assets, rng).resize((rng.randint(120, 600), rng.randint(120, 500))))
            limit = min((FRAME[0] - 32) / part.box.width, (FRAME[1] - 32) / part.box.height)
            part = part.resized(min(limit, rng.uniform(0.45, 1.1) / scale))
            if x + part.box.width + 16 < FRAME[0]:
                sheet.paste(part, x + 16, rng.choice([16, rng.randint(0, FRAME[1] - part.box.height)]))
                x += part.box.width + rng.randint(24, 60)
        return sheet
