"""Composing labelled screens of whole programs, from screenshots and drawn windows."""

from PIL import Image, ImageEnhance

from vision.boxes import Box
from vision.detection import FRAME, PADDING
from vision.synthesis import popups
from vision.synthesis.assets import Picture, Region
from vision.synthesis.canvas import Canvas, Layer, Style, any_colour, grey, is_detail
from vision.synthesis.controls import artwork
from vision.synthesis.scenes import SCREENS, PastedScenes, compressed, fitted
from vision.synthesis.workspace import Workspace

# How often a screen is of each family of captured pictures. The rest are drawn.
FAMILIES = {"qt": 0.31, "web": 0.29, "gimp": 0.2, "desktop": 0.05}


class VariedScenes(PastedScenes):
    """The default: whole programs, real and drawn, with dialogs and menus over them, seen whole or in part."""

    def _compose(self) -> Layer:
        rng = self.rng
        self._family = rng.choices([*FAMILIES, ""], [*FAMILIES.values(), 1 - sum(FAMILIES.values())])[0]
        real = bool(self._family and self.assets.pictures["scene"])
        scale = 2 if not real and rng.random() < 0.1 else 1
        size = rng.choice(SCREENS[:5] if scale == 2 else [*SCREENS, (2560, 1440)] if rng.random() < 0.4 else SCREENS)
        canvas = Canvas(*size, Style.random(self.assets, rng, scale), rng, self.phrases)
        screen = self._screenshot(canvas) if real else self._drawn(canvas)
        self._paint_canvas(screen, canvas)
        if rng.random() < 0.22:
            screen = self._on_desktop(screen, canvas)
        if rng.random() < 0.05:
            self._floating_panel(screen, canvas)
        under = None
        for _ in range(rng.choices([0, 1, 2, 3], [3.3, 4.5, 2, 0.5])[0]):
            under = self._dialog(screen, canvas, real, under)
        if rng.random() < 0.16:
            self._drop_down(screen, canvas, under or screen.box)
        elif rng.random() < 0.3:
            self._menus(screen, canvas, real)
        if rng.random() < 0.3:
            near = rng.choice([screen.box, *(region.box for region in screen.regions)])
            captured = self._family == "gimp" and self.assets.pictures["tooltip"] and canvas.chance(0.6)
            note = self._layer(self._picture("tooltip")) if captured else popups.note(canvas)
            self._drop(screen, note, (near.x + rng.randint(0, 40), near.y + rng.randint(20, 60)))
        self._overlays(screen, canvas)
        return screen

    def _view(self, screen: Layer) -> Layer:
        rng, view = self.rng, self.rng.random()
        if rng.random() < 0.1:
            screen = screen.resized(rng.uniform(0.55, 0.8))
            screen.image = compressed(screen.image, rng.randint(25, 70))
        if view < 0.16 and screen.regions:
            return self._cut_outs(screen, max(1, screen.box.width // 1280) if screen.box.width > 1000 else 0.7)
        return fitted(self._zoomed(screen) if view < 0.4 else screen)

    def _picture(self, role: str) -> Picture:
        """Mostly of the screen's own family."""
        kin = [each for each in self.assets.pictures[role] if each.family == self._family]
        return self.rng.choice(kin if kin and self.rng.random() < 0.9 else self.assets.pictures[role])

    def _layer(self, picture: Picture, kind: str = "") -> Layer:
        layer = Layer(picture.open(), list(picture.regions))
        if not any(map(is_detail, layer.regions)):
            layer.regions.append(Region("unlabelled", layer.box))
        if kind:
            layer.regions = [Region(kind, layer.box), *filter(is_detail, layer.regions)]
        return layer

    def _screenshot(self, canvas: Canvas) -> Layer:
        picture = self._picture("window" if self._family == "desktop" and self.assets.pictures["window"] else "scene")
        screen = self._layer(picture)
        if (window := picture.box("window")) and canvas.chance(0.5):
            return self._opaque(popups.framed(canvas, screen.cropped(window), None))
        return screen

    def _drawn(self, canvas: Canvas) -> Layer:
        if canvas.chance(0.1):
            canvas.picture(artwork(self.assets, self.rng), canvas.box)
        elif canvas.chance(0.95):
            return Workspace(canvas, self.assets).draw()
        return canvas.layer

    def _opaque(self, layer: Layer) -> Layer:
        return Layer(layer.image.convert("RGB"), layer.regions)

    def _paint_canvas(self, screen: Layer, canvas: Canvas) -> None:
        rng, area = self.rng, screen.find("canvas") or Box(0, 0, 0, 0)
        if self._family not in ("qt", "web"):  # their canvas has no rulers or tabs
            area = Box.between(area.x + 30, area.y + 75, area.right - 30, area.bottom - 45)
        if min(area[2:]) < 100 or canvas.chance(0.08):
            return
        size = [int(side * min(1, rng.uniform(0.45, 1.4))) // canvas.style.scale for side in area[2:]]
        sheet = canvas.another(*size)
        sheet.picture(artwork(self.assets, rng), sheet.box)
        for _ in range(rng.choice([0, 0, 0, 1, 3])):
            line = Box(rng.randrange(size[0] // 2), rng.randrange(size[1]), size[0], 40)
            sheet.text(canvas.phrase(5), line, any_colour(rng), size=rng.choice([14, 20, 32, 60]))
        if canvas.chance(0.25):  # a selection or a crop frame
            frame = sheet.box.grow(-rng.randint(5, min(size) // 3))
            sheet.rectangle(frame, None, grey(rng.choice([0, 255])))
        width, height = sheet.layer.image.size
        screen.paste(sheet.layer, area.x + (area.width - width) // 2, area.y + (area.height - height) // 2)

    def _on_desktop(self, window: Layer, canvas: Canvas) -> Layer:
        """With a task bar or a launcher, which is no toolbox."""
        rng, upright, thickness = self.rng, canvas.chance(0.4), self.rng.randint(36, 64)
        canvas = Canvas(1, 1, Style.random(self.assets, rng), rng, self.phrases)
        width, height = window.box.scale(rng.choice([1, 1, rng.uniform(1.04, 1.25)]))[2:]
        size = (width + thickness, height + 26) if upright else (width, height + thickness)
        desktop = Layer(artwork(self.assets, rng).resize(size, Image.Resampling.BILINEAR))
        bar = canvas.another(*((thickness, size[1]) if upright else (size[0], thickness)))
        for along in range(rng.choice([30, 30, 300]), max(bar.box[2:]), thickness)[: rng.randint(5, 20)]:
            icon = Box(*((0, along) if upright else (along, 0)), thickness, thickness).grow(-thickness / 6)
            if self.assets.pictures["icon"]:
                bar.place(Layer(self._picture("icon").open("RGBA").resize(icon[2:])), icon.x, icon.y)
            else:
                bar.icon(icon, any_colour(rng))
        bar.label("unlabelled", bar.box)
        desktop.paste(bar.layer, 0, size[1] - bar.box.height)
        if upright:
            top = canvas.another(size[0], 26)
            for align in (0, 0.5, 1):
                top.text(canvas.phrase(2), top.box.grow(-4), align=align)
            desktop.paste(top.layer, 0, 0)
        x, y = (rng.randint(0, spare) for spare in (width - window.box.width, height - window.box.height))
        self._drop(desktop, window, (x + thickness * upright, y + 26 * upright), shadow=width > window.box.width)
        return desktop

    def _overlays(self, screen: Layer, canvas: Canvas) -> None:
        """What an editor lays over a recording: a presenter's picture, and a caption with no box round it."""
        rng, (width, height) = self.rng, screen.image.size
        if canvas.chance(0.07):
            inset = Layer(artwork(self.assets, rng).resize((width // rng.randint(4, 7), height // 4)))
            corner = (rng.choice([10, width]), rng.choice([40, height]))
            self._drop(screen, popups.rounded(inset, rng.choice([0, 12, height // 9])), corner, canvas.chance(0.4))
        if canvas.chance(0.12):
            canvas.layer, before = screen, canvas.layer
            place = Box(0, height - rng.randint(50, 120), width, 50).scale(1 / canvas.style.scale)
            words = f"{canvas.phrase(5)} {canvas.phrase(5).lower()}"
            canvas.text(words, place, grey(rng.choice([30, 130, 255])), rng.random(), rng.randint(20, 34))
            canvas.layer = before

    def _floating_panel(self, screen: Layer, canvas: Canvas) -> None:
        docked = [region.box for region in screen.regions if region.kind == "panel"]
        if docked and canvas.chance(0.6):
            panel = screen.cropped(self.rng.choice(docked))
        else:
            panel = Workspace(canvas, self.assets).panel(self.rng.randint(220, 420), self.rng.randint(180, 520))
        self._drop(
            screen, popups.framed(canvas, panel, None) if canvas.chance(0.6) else panel, shadow=canvas.chance(0.5)
        )

    def _dialog(self, screen: Layer, canvas: Canvas, real: bool, under: Box | None) -> Box:
        rng, corner, page = self.rng, None, screen.find("canvas")
        if canvas.chance(0.2):
            canvas = Canvas(1280, 720, Style.random(self.assets, rng, canvas.style.scale), rng, self.phrases)
        source, modal = rng.random() * (1 if real else 3.5), canvas.chance(0.06)
        if source < (0.55 if self._family == "gimp" else 0.9) and self.assets.pictures["dialog"]:
            picture = self._picture("dialog")
            layer, client = self._layer(picture, "dialog"), picture.box("window")
            if picture.box("canvas") and page and canvas.chance(0.6):
                corner = (page.right - layer.box.width - rng.randint(15, 30), page.y + rng.randint(20, 75))
                layer.image.putalpha(rng.randint(210, 255))
            if client and canvas.chance(0.97 if client == layer.box else 0.5):
                layer = popups.framed(canvas, layer.cropped(client).resized(canvas.style.scale), title=picture.name)
            elif client and canvas.chance(0.25):  # no title bar
                layer = layer.cropped(client).resized(canvas.style.scale)
            else:
                layer, modal = layer.resized(canvas.style.scale), picture.family == "web" and canvas.chance(0.7)
            layer = layer.resized(rng.uniform(0.8, 1.15)) if canvas.chance(0.3) else layer
        elif source < 0.9 and self.examples["dialog"]:
            layer = self._example("dialog").resized(rng.uniform(0.75, 1.2) * canvas.style.scale)
        else:
            layer = popups.dialog(canvas, self.assets)
        if modal:
            screen.image = ImageEnhance.Brightness(screen.image).enhance(rng.uniform(0.45, 0.85))
        if not corner and canvas.chance(0.65 if under or modal else 0.3):
            x, y = (under or screen.box).centre
            corner = (max(0, int(x - layer.box.width / 2)), max(0, int(y - layer.box.height / 2) + rng.randint(-9, 50)))
        return self._drop(screen, layer, corner, canvas.chance(0.35 if self._family == "gimp" else 0.75))

    def _drop_down(self, screen: Layer, canvas: Canvas, window: Box) -> None:
        lists = [each.box for each in screen.regions if each.kind == "control list" and each.box.inside(window) == 1]
        if lists := [box for box in lists if box.width > 50 and box.height > 10]:
            box = self.rng.choice(lists)
            paper = screen.image.getpixel((box.right - 28, box.y + 4))
            paper = grey(255) if sum(paper) > 600 and canvas.chance(0.7) else paper  # type: ignore[arg-type]
            top = box.bottom if canvas.chance(0.7) else max(0, box.y - self.rng.choice([0, 20, 60]))
            self._drop(screen, popups.drop_down(canvas, box, paper), (box.x, top), canvas.chance(0.3))  # type: ignore[arg-type]

    def _menus(self, screen: Layer, canvas: Canvas, real: bool) -> None:
        rng, shadow = self.rng, canvas.chance(0.3 if self._family == "gimp" else 0.8)
        corner = (rng.randint(0, screen.box.width // 2), rng.randint(20, 60)) if canvas.chance(0.5) else None
        first = (
            self._picture("menu") if self.assets.pictures["menu"] and canvas.chance(0.85 if real else 0.15) else None
        )
        captured = [each for each in self.assets.pictures["menu"] if first and each.family == first.family]
        for _ in range(rng.choice([1, 1, 2, 2, 3])):
            if first:
                # Neighbours in the list were mostly captured in the same look, as a menu and its submenu are.
                near = min(len(captured) - 1, max(0, captured.index(first) + rng.randint(-1, 1)))
                layer = self._layer(captured[near], "menu").resized(canvas.style.scale)
            else:
                layer = popups.menu(canvas)
            box = self._drop(screen, layer, corner, shadow)
            corner = (box.right - rng.randint(0, 4), rng.randint(box.y, box.bottom))

    def _zoomed(self, screen: Layer) -> Layer:
        rng, (width, height) = self.rng, screen.image.size
        share = rng.uniform(0.35, 0.9)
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
        for kind, box, *_ in rng.sample(parts, len(parts)):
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
