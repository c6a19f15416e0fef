"""A drawn main window: menu bar, toolbox, canvas and docked panels."""

from vision.boxes import Box
from vision.synthesis.canvas import WHITE, Layer, Pen, any_colour, grey, ink_on, mix, shade
from vision.synthesis.controls import entry, fill
from vision.synthesis.looks import Looks
from vision.synthesis.popups import title_bar


class Workspace:
    """Tabs and buttons look alike throughout one window."""

    def __init__(self, pen: Pen, looks: Looks) -> None:
        self.pen, self.looks, rng = pen, looks, pen.rng
        self.strip = shade(pen.style.paper, -rng.randint(12, 34))
        self.tabs = rng.choices(["flat", "boxed", "underlined", "heading"], [6, 2, 1.5, 1.5])[0]
        self.tab_height = pen.style.size + rng.randint(9, 17)
        self.tab_icons = pen.chance(0.25)

    def draw(self) -> Layer:
        pen, rng = self.pen, self.pen.rng
        top = self._bars()
        area = Box.between(0, top, pen.box.right, pen.box.bottom)
        if pen.chance(0.88):
            area = self._toolbox(area)
        if pen.chance(0.15):
            area = self._dock(area, left=True)
        for probability in (0.92, 0.12):
            if area.width > 700 and pen.chance(probability):
                area = self._dock(area, left=False)
        if pen.chance(0.4):  # collapsed panels
            area = area._replace(width=area.width - 38)
            for y in range(area.y + 16, area.bottom, 34)[: rng.randint(1, 8)]:
                pen.icon(Box(area.right + 10, y, 18, 18))
            pen.rectangle(Box(area.right + 36, area.y, 2, area.height), self.strip)
        pen.rectangle(area, rng.choice([shade(pen.style.paper, -43), grey(40), grey(rng.randrange(256))]))
        if pen.chance(0.8):  # documents have tabs too, but are no panels
            self._tab_strip(pen, area._replace(height=self.tab_height), " @ 50% (RGB/8)")
            pen.rectangle(Box(area.x, area.bottom - 20, area.width, 20), pen.style.paper)
            pen.text(f"66.7%   {pen.phrase()}", Box(area.x + 9, area.bottom - 20, 300, 20))
        pen.label("canvas", area)
        pen.label("window", pen.box)
        return pen.layer

    def panel(self, width: int, height: int) -> Layer:
        pen = self.pen.another(width, height)
        front = self._tab_strip(pen, Box(0, 0, width, self.tab_height))
        pen.rectangle(Box(width - 22, 1, 21, self.tab_height - 2), self.strip)
        for offset in (-3, 0, 3):
            y = self.tab_height // 2 + offset
            pen.line([(width - 17, y), (width - 7, y)], mix(pen.ink, self.strip, 0.3))
        footer = 26 * (height > 140 and pen.chance(0.55))
        if pen.chance(0.92):
            body = Box.between(6, self.tab_height + 7, width - 6, height - footer - 4)
            fill(pen, body, self.looks, 0.35)
        for number in range(pen.rng.randint(2, 7) if footer else 0):
            pen.icon(Box(width - 28 - 26 * number, height - 20, 14, 14))
        pen.rectangle(pen.box, None, shade(self.strip, -10))
        pen.label("panel", pen.box)
        pen.label("tab", front)
        return pen.layer

    def _tab_strip(self, pen: Pen, strip: Box, suffix: str = "") -> Box:
        rng, style = pen.rng, pen.style
        pen.rectangle(strip, style.paper if self.tabs == "underlined" else self.strip)
        tabs: list[tuple[Box, str]] = []
        x, padding = strip.x, rng.randint(6, 12)
        for _ in range(1 if self.tabs == "heading" else rng.choice([1, 2, 2, 3, 3, 4])):
            text = pen.phrase(rng.choice([1, 1, 2]))[:16] + suffix
            width = pen.measure(text) + 2 * padding + 18 * self.tab_icons
            if x + width < strip.right - 22 or not tabs:
                tabs.append((Box(x, strip.y, width, strip.height), text))
                x += width
        front = rng.choice([tabs[0], *tabs])[0]
        for box, text in tabs:
            if self.tabs in ("flat", "boxed"):
                edge = style.edge if self.tabs == "boxed" else shade(self.strip, -8)
                pen.rectangle(box, style.paper if box == front else None, edge)
                pen.rectangle(Box(box.x + 1, box.bottom - 1, box.width - 2, 1), style.paper if box == front else edge)
            elif self.tabs == "underlined" and box == front:
                pen.rectangle(Box(box.x + 3, box.bottom - 3, box.width - 6, 3), style.accent)
            ink = pen.ink if box == front else mix(pen.ink, self.strip, 0.1 if self.tabs == "boxed" else 0.38)
            if self.tab_icons:
                pen.icon(Box(box.x + padding, box.y + box.height // 2 - 7, 14, 14), ink)
            pen.text(text, box._replace(width=box.width - padding), ink, 1)
        return front

    def _bars(self) -> int:
        pen, rng, style = self.pen, self.pen.rng, self.pen.style
        rows = ["menu", "title"] if style.platform == "mac" else ["title", "menu"]
        y = 0
        for row in (row for row in [*rows, "options"] if pen.chance(0.8)):
            bar = Box(0, y, pen.box.width, rng.randint(32, 42) if row == "options" else rng.randint(21, 28))
            y = bar.bottom
            if row == "title":
                title_bar(pen, bar, pen.phrase(5))
                continue
            colour = rng.choice([style.paper, WHITE, grey(232), grey(35)]) if row == "menu" else style.paper
            pen.rectangle(bar, colour, self.strip)
            x = rng.randint(8, 40)
            for _ in range(rng.randint(6, 16)):
                text = pen.phrase(1)
                box = Box(x, bar.y, pen.measure(text) + 2, bar.height)
                if row == "menu" or pen.chance(0.3):
                    pen.text(text, box, ink_on(colour))
                elif pen.chance(0.3):
                    box = Box(x, bar.y + 7, box.width + 30, bar.height - 14)
                    entry(pen, box, text, True)
                else:
                    box = Box(x, bar.y + bar.height // 2 - 9, 18, 18)
                    pen.rectangle(box.grow(4), self.strip if pen.chance(0.2) else None, None, 2)
                    pen.icon(box)
                x = box.right + 16
        return y

    def _toolbox(self, area: Box) -> Box:
        pen, rng = self.pen, self.pen.rng
        columns, cell = rng.choice([1, 1, 1, 2, 2, 3]), rng.randint(24, 36)
        width, margin, top = cell + rng.choice([0, 4, 7]), rng.randint(2, 6), area.y + rng.randint(4, 26)
        rows = max(1, min(rng.randint(12, 24) // min(columns, 2), (area.bottom - top - 50) // cell))
        cells = [Box(margin + c * width, top + r * cell, width, cell) for r in range(rows) for c in range(columns)]
        active, coloured = rng.choice(cells), pen.chance(0.15)
        fills = [shade(pen.style.paper, -rng.randint(18, 50))] * 3 + [pen.style.accent, shade(pen.style.edge, 30)]
        if pen.chance(0.2):  # under the pointer
            pen.rectangle(rng.choice(cells), shade(pen.style.paper, rng.randint(6, 16)), None, pen.style.radius)
        pen.rectangle(active, rng.choice(fills), rng.choice([None, pen.style.edge]), pen.style.radius)
        for box in cells:
            size = cell * 3 // 5
            icon = Box(box.x + (width - size) // 2, box.y + (cell - size) // 2, size, size)
            pen.icon(icon, any_colour(rng) if coloured else None)
        for offset in (9, 0):
            swatch = Box(margin + 2 + offset, cells[-1].bottom + 12 + offset, 18, 18)
            pen.rectangle(swatch, rng.choice([WHITE, grey(0), any_colour(rng)]), pen.ink)
        pen.label("toolbox", area._replace(width=cells[-1].right + margin))
        pen.label("tool", active)
        return Box.between(cells[-1].right + margin, area.y, area.right, area.bottom)

    def _dock(self, area: Box, left: bool) -> Box:
        pen, rng = self.pen, self.pen.rng
        width, gap = rng.randint(205, 350 if pen.chance(0.8) else 480), rng.randint(0, 4)
        x, y = area.x if left else area.right - width, area.y + rng.choice([0, 12])
        pen.rectangle(Box(x, area.y, width, area.height), shade(self.strip, -8))
        shares = [rng.uniform(1, 2.6) for _ in range(rng.choice([1, 2, 2, 3, 3, 3, 4]))]
        room = area.bottom - y
        for share in shares:
            height = int(room * share / sum(shares))
            pen.place(self.panel(width, height - gap), x, y)
            y += height
        return Box(area.x + width * left, area.y, area.width - width, area.height)
