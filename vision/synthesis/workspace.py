"""A drawn main window: menu bar, toolbox, canvas and docked panels."""

from vision.boxes import Box
from vision.synthesis.assets import Assets
from vision.synthesis.canvas import WHITE, Canvas, Layer, any_colour, grey, ink_on, mix, shade
from vision.synthesis.controls import entry, fill, icon_button
from vision.synthesis.popups import title_bar


class Workspace:
    """Draws one main window, with one style of tabs and buttons throughout."""

    def __init__(self, canvas: Canvas, assets: Assets) -> None:
        self.canvas, self.assets, rng = canvas, assets, canvas.rng
        self.strip = shade(canvas.style.paper, -rng.randint(12, 34))
        self.tabs = rng.choices(["flat", "boxed", "underlined", "heading"], [6, 2, 1.5, 1.5])[0]
        self.tab_height = canvas.style.size + rng.randint(9, 17)
        self.tab_icons = canvas.chance(0.25)

    def draw(self) -> Layer:
        canvas, rng = self.canvas, self.canvas.rng
        top = self._bars()
        area = Box.between(0, top, canvas.box.right, canvas.box.bottom)
        if canvas.chance(0.88):
            area = self._toolbox(area)
        if canvas.chance(0.15):
            area = self._dock(area, left=True)
        for probability in (0.92, 0.12):
            if area.width > 700 and canvas.chance(probability):
                area = self._dock(area, left=False)
        if canvas.chance(0.4):  # collapsed panels
            area = area._replace(width=area.width - 38)
            for y in range(area.y + 16, area.bottom, 34)[: rng.randint(1, 8)]:
                icon_button(canvas, Box(area.right + 10, y, 18, 18))
            canvas.rectangle(Box(area.right + 36, area.y, 2, area.height), self.strip)
        canvas.rectangle(area, rng.choice([shade(canvas.style.paper, -43), grey(40), grey(rng.randrange(256))]))
        if canvas.chance(0.8):  # documents have tabs too, but are no panels
            self._tab_strip(canvas, area._replace(height=self.tab_height), " @ 50% (RGB/8)")
            canvas.rectangle(Box(area.x, area.bottom - 20, area.width, 20), canvas.style.paper)
            canvas.text(f"66.7%   {canvas.phrase()}", Box(area.x + 9, area.bottom - 20, 300, 20))
        canvas.label("canvas", area)
        canvas.label("window", canvas.box)
        return canvas.layer

    def panel(self, width: int, height: int) -> Layer:
        canvas = self.canvas.another(width, height)
        front = self._tab_strip(canvas, Box(0, 0, width, self.tab_height))
        canvas.rectangle(Box(width - 22, 1, 21, self.tab_height - 2), self.strip)
        for offset in (-3, 0, 3):
            y = self.tab_height // 2 + offset
            canvas.line([(width - 17, y), (width - 7, y)], mix(canvas.ink, self.strip, 0.3))
        footer = 26 * (height > 140 and canvas.chance(0.55))
        if canvas.chance(0.92):
            body = Box.between(6, self.tab_height + 7, width - 6, height - footer - 4)
            fill(canvas, body, self.assets, 0.35)
        for number in range(canvas.rng.randint(2, 7) if footer else 0):
            icon_button(canvas, Box(width - 28 - 26 * number, height - 20, 14, 14))
        canvas.rectangle(canvas.box, None, shade(self.strip, -10))
        canvas.label("panel", canvas.box)
        canvas.label("tab", front)
        return canvas.layer

    def _tab_strip(self, canvas: Canvas, strip: Box, suffix: str = "") -> Box:
        rng, style = canvas.rng, canvas.style
        canvas.rectangle(strip, style.paper if self.tabs == "underlined" else self.strip)
        tabs: list[tuple[Box, str]] = []
        x, padding = strip.x, rng.randint(6, 12)
        for _ in range(1 if self.tabs == "heading" else rng.choice([1, 2, 2, 3, 3, 4])):
            text = canvas.phrase(rng.choice([1, 1, 2]))[:16] + suffix
            width = canvas.measure(text) + 2 * padding + 18 * self.tab_icons
            if x + width < strip.right - 22 or not tabs:
                tabs.append((Box(x, strip.y, width, strip.height), text))
                x += width
        front, plain = rng.choice([tabs[0], *tabs])[0], self.tabs == "heading"
        for box, text in tabs:
            if self.tabs in ("flat", "boxed"):
                edge = style.edge if self.tabs == "boxed" else shade(self.strip, -8)
                canvas.rectangle(box, style.paper if box == front else None, edge)
                canvas.rectangle(
                    Box(box.x + 1, box.bottom - 1, box.width - 2, 1), style.paper if box == front else edge
                )
            elif self.tabs == "underlined" and box == front:
                canvas.rectangle(Box(box.x + 3, box.bottom - 3, box.width - 6, 3), style.accent)
            ink = canvas.ink if box == front else mix(canvas.ink, self.strip, 0.1 if self.tabs == "boxed" else 0.38)
            if self.tab_icons:
                canvas.icon(Box(box.x + padding, box.y + box.height // 2 - 7, 14, 14), ink)
            canvas.text(text, box._replace(width=box.width - padding), ink, 1, kind="title" if plain else "text")
            if not plain:
                canvas.label("control tab", box, box == front)
        return front

    def _bars(self) -> int:
        canvas, rng, style = self.canvas, self.canvas.rng, self.canvas.style
        rows = ["menu", "title"] if style.platform == "mac" else ["title", "menu"]
        y = 0
        for row in (row for row in [*rows, "options"] if canvas.chance(0.8)):
            bar = Box(0, y, canvas.box.width, rng.randint(32, 42) if row == "options" else rng.randint(21, 28))
            y = bar.bottom
            if row == "title":
                title_bar(canvas, bar, canvas.phrase(5))
                continue
            colour = rng.choice([style.paper, WHITE, grey(232), grey(35)]) if row == "menu" else style.paper
            canvas.rectangle(bar, colour, self.strip)
            x = rng.randint(8, 40)
            for _ in range(rng.randint(6, 16)):
                text = canvas.phrase(1)
                box = Box(x, bar.y, canvas.measure(text) + 2, bar.height)
                if row == "menu" or canvas.chance(0.3):
                    canvas.text(text, box, ink_on(colour))
                elif canvas.chance(0.3):
                    box = Box(x, bar.y + 7, box.width + 30, bar.height - 14)
                    entry(canvas, box, text, True)
                else:
                    box = Box(x, bar.y + bar.height // 2 - 9, 18, 18)
                    pressed = canvas.chance(0.2)
                    canvas.rectangle(box.grow(4), self.strip if pressed else None, None, 2)
                    icon_button(canvas, box, pressed)
                x = box.right + 16
        return y

    def _toolbox(self, area: Box) -> Box:
        canvas, rng = self.canvas, self.canvas.rng
        columns, cell = rng.choice([1, 1, 1, 2, 2, 3]), rng.randint(24, 36)
        width, margin, top = cell + rng.choice([0, 4, 7]), rng.randint(2, 6), area.y + rng.randint(4, 26)
        rows = max(1, min(rng.randint(12, 24) // min(columns, 2), (area.bottom - top - 50) // cell))
        cells = [Box(margin + c * width, top + r * cell, width, cell) for r in range(rows) for c in range(columns)]
        active, coloured = rng.choice(cells), canvas.chance(0.15)
        fills = [shade(canvas.style.paper, -rng.randint(18, 50))] * 3 + [
            canvas.style.accent,
            shade(canvas.style.edge, 30),
        ]
        if canvas.chance(0.2):  # under the pointer
            canvas.rectangle(
                rng.choice(cells), shade(canvas.style.paper, rng.randint(6, 16)), None, canvas.style.radius
            )
        canvas.rectangle(active, rng.choice(fills), rng.choice([None, canvas.style.edge]), canvas.style.radius)
        for box in cells:
            size = cell * 3 // 5
            icon = Box(box.x + (width - size) // 2, box.y + (cell - size) // 2, size, size)
            canvas.icon(icon, any_colour(rng) if coloured else None)
            canvas.label("control icon", box, box == active)
        for offset in (9, 0):
            swatch = Box(margin + 2 + offset, cells[-1].bottom + 12 + offset, 18, 18)
            canvas.rectangle(swatch, rng.choice([WHITE, grey(0), any_colour(rng)]), canvas.ink)
        canvas.label("toolbox", area._replace(width=cells[-1].right + margin))
        canvas.label("tool", active)
        return Box.between(cells[-1].right + margin, area.y, area.right, area.bottom)

    def _dock(self, area: Box, left: bool) -> Box:
        canvas, rng = self.canvas, self.canvas.rng
        width, gap = rng.randint(205, 350 if canvas.chance(0.8) else 480), rng.randint(0, 4)
        x, y = area.x if left else area.right - width, area.y + rng.choice([0, 12])
        canvas.rectangle(Box(x, area.y, width, area.height), shade(self.strip, -8))
        shares = [rng.uniform(1, 2.6) for _ in range(rng.choice([1, 2, 2, 3, 3, 3, 4]))]
        room = area.bottom - y
        for share in shares:
            height = int(room * share / sum(shares))
            canvas.place(self.panel(width, height - gap), x, y)
            y += height
        return Box(area.x + width * left, area.y, area.width - width, area.height)
