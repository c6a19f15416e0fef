"""Made-up dialogs, menus and programs, as trees of plain data that Qt and a browser both lay out."""

import random
from collections.abc import Callable, Sequence
from typing import Any

Node = dict[str, Any]  # "is" says what kind it is
Maker = Callable[[], Node]

BUTTON_ROWS = [
    ["OK", "Cancel"],
    ["OK", "Cancel", "Apply", "Help"],
    ["Cancel", "Save"],
    ["Close"],
    ["Yes", "No"],
    ["OK"],
]
MENU_BAR = ["File", "Edit", "View", "Insert", "Format", "Project", "Tools", "Run", "Settings", "Window", "Help"]
CODE = [
    "def {a}_{b}({c}, {n}):", "    {a} = {b}.{c}({n}, '{a}')", "import {a} as {b}", "# {a} {b} {c}", "", "",
    "    return {a} * {n} + {b}[{n}]", "for {a} in range({n}):", "user@{a}:~/{b}$ {c} -l {n}", "{a}.{b}  {n}  {c}",
    '<{a} class="{b}">{c}</{a}>', "SELECT {a}, {b} FROM {c} WHERE x > {n};", "In [{n}]: {a}", "}}", ">>> {a}",
]  # fmt: skip


class Layouts:
    def __init__(self, phrases: Sequence[str], icons: Sequence[str], photos: Sequence[str], rng: random.Random) -> None:
        self.phrases, self.icons, self.photos, self.rng = phrases, icons, photos, rng

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def phrase(self, words: int = 3) -> str:
        return " ".join(self.rng.choice(self.phrases).split()[:words])

    def word(self) -> str:
        return "".join(filter(str.isalpha, self.phrase(1).lower())) or "x"

    def number(self) -> str:
        rng = self.rng
        whole = str(rng.randrange(rng.choice([10, 10, 100, 5000])))
        return whole + rng.choice(["", "", "", f".{rng.randrange(100)}", ",000000", " %", " px", " mm"])

    def value(self) -> str:
        a, b = self.word(), self.word()
        return self.rng.choice([self.number(), self.phrase(), a, f"{a}_{b}.csv", f"/home/{a}/{b}", f"{a} [{b}:4326]"])

    def prose(self, most: int) -> Node:
        sentences = (" ".join(self.phrase(5) for _ in range(4)).capitalize() + "." for _ in range(most))
        return {"is": "prose", "text": " ".join(list(sentences)[: self.rng.randint(1, most)])}

    def icon(self, probability: float = 1) -> str:
        return self.rng.choice(self.icons) if self.chance(probability) else ""

    def button(self, text: str = "", default: bool = False) -> Node:
        text = text or self.rng.choice([self.phrase(2), self.phrase(1), self.phrase(2) + "...", "...", "+", "="])
        return {"is": "button", "text": text, "default": default, "icon": self.icon(0.15), "off": self.chance(0.08)}

    def icon_button(self, flat: bool) -> Node:
        return {"is": "icon", "icon": self.icon(), "flat": flat, "on": self.chance(0.08), "off": self.chance(0.1)}

    def toolbar(self, most: int) -> Node:
        items = [self.icon_button(True) for _ in range(self.rng.randint(2, most))]
        if most > 8 and self.chance(0.4):
            items.insert(self.rng.randrange(len(items)), self.control())
        return {"is": "row", "items": [*items, {"is": "space"}], "tight": True}

    def tick(self, radio: bool = False) -> Node:
        return {"is": "tick", "text": self.phrase(5), "on": self.chance(0.45), "radio": radio, "off": self.chance(0.06)}

    def control(self) -> Node:
        kind = self.rng.choices(["field", "spin", "list", "slider"], [4, 2.5, 4, 1.3])[0]
        text = {"field": self.value() * self.chance(0.7), "spin": self.number(), "list": self.phrase()}.get(kind, "")
        node: Node = {"is": kind, "text": text, "share": self.rng.random(), "off": self.chance(0.06)}
        node |= {"hint": self.phrase(2) * self.chance(0.4), "secret": self.chance(0.04), "focus": self.chance(0.12)}
        return node | {"icon": self.icon(0.15), "editable": self.chance(0.15)}

    def control_row(self) -> Node:
        items = [self.control()]
        for _ in range(self.rng.choice([0, 0, 0, 1, 1, 2])):
            label = {"is": "label", "text": self.phrase(1)}
            items.append(self.rng.choice([self.icon_button(False), self.control(), self.button(), label]))
        return {"is": "row", "items": items + [{"is": "space"}] * self.chance(0.3)}

    def form(self, most: int) -> Node:
        colon, rows = ":" * self.chance(0.5), []
        for _ in range(self.rng.randint(1, most)):
            radios = {"is": "row", "items": [self.tick(True) | {"text": self.phrase(2)} for _ in range(2)]}
            item = self.rng.choices([self.control_row(), self.tick(), radios], [6, 2.5, 0.7])[0]
            rows.append([self.phrase() + colon if item["is"] != "tick" else "", item])
        return {"is": "form", "rows": rows, "above": self.chance(0.3)}

    def tree(self) -> Node:
        rng, icons, ticks, deep = self.rng, self.chance(0.65), self.chance(0.25), self.chance(0.5)
        text, depth, rows = rng.choice([self.phrase, self.phrase, self.value]), 0, []
        for _ in range(rng.choice([1, 3, 6, 14, 30, 45])):
            rows.append({"text": text(), "depth": depth, "icon": self.icon(icons), "on": self.chance(0.5)})
            depth = rng.randint(0, min(2, depth + 1)) * deep
        header = self.phrase(1) * self.chance(0.2)
        return {"is": "tree", "rows": rows, "ticks": ticks, "selected": rng.randint(0, len(rows)), "header": header}

    def table(self) -> Node:
        makers = [self.rng.choice([self.number, self.value, self.word]) for _ in range(self.rng.randint(2, 8))]
        rows = [[make() for make in makers] for _ in range(self.rng.choice([2, 5, 12, 30]))]
        return {"is": "table", "header": [self.phrase(1) for _ in makers], "rows": rows}

    def code(self) -> Node:
        lines = [
            self.rng.choice(CODE).format(a=self.word(), b=self.word(), c=self.word(), n=self.rng.randrange(200))
            for _ in range(self.rng.choice([2, 8, 25, 50]))
        ]
        return {"is": "code", "lines": lines, "dark": self.chance(0.2)}

    def picture(self) -> Node:
        return {"is": "picture", "file": self.rng.choice(self.photos)}

    def tabs(self, item: Node, side: str = "top", names_it: bool = False) -> Node:
        icons, count = self.chance(0.2), self.rng.randint(1 if side == "top" else 2, 5)
        names = [{"text": self.phrase(2)[:18], "icon": self.icon(icons)} for _ in range(count)]
        closable = side == "top" and self.chance(0.3)
        node = {"is": "tabs", "names": names, "front": self.rng.randrange(count), "side": side, "item": item}
        return node | {"closable": closable, "names_it": names_it}

    def block(self, rows: int) -> Node:
        rng = self.rng
        kind = rng.choices(
            ["form", "group", "tree", "table", "area", "prose", "buttons", "picture"], [6, 3, 2] + [1] * 5
        )
        return {
            "form": lambda: self.form(rows),
            "group": lambda: {"is": "group", "text": self.phrase(), "item": self.form(rows)},
            "tree": self.tree,
            "table": self.table,
            "area": lambda: {"is": "area", "text": rng.choice(["", self.value(), self.prose(2)["text"]])},
            "prose": lambda: self.prose(3),
            "buttons": lambda: {"is": "row", "items": [self.button() for _ in range(rng.randint(2, 5))]},
            "picture": self.picture,
        }[kind[0]]()

    def column(self, blocks: int, rows: int) -> Node:
        return {"is": "column", "items": [self.block(rows) for _ in range(self.rng.randint(1, blocks))]}

    def dialog(self) -> Node:
        rng, size = self.rng, self.rng.choices(["message", "small", "usual", "large"], [2, 2, 4, 3])[0]
        bodies: dict[str, Maker] = {
            "message": lambda: self.prose(1),
            "small": lambda: self.form(2),
            "usual": lambda: self.column(3, 4),
            "large": lambda: {"is": "row", "items": [self.column(3, 5), self.column(2, 4)]},
        }
        body = bodies[size]()
        if size in ("usual", "large") and self.chance(0.35):
            body = self.tabs(body)
        if size == "large" and self.chance(0.35):
            body = {"is": "row", "items": [self.tree() | {"narrow": True}, self.column(3, 5)]}
        captions = rng.choice([*BUTTON_ROWS, [self.phrase(1), "Cancel"]])
        buttons = [self.button(text, at == 0) for at, text in enumerate(captions)]
        row = {"is": "row", "items": [*[self.button()] * self.chance(0.15), {"is": "space"}, *buttons]}
        width = rng.randint(*{"large": (620, 1050), "usual": (340, 620)}.get(size, (230, 440)))
        node = {"is": "column", "items": [body, row], "padded": True}
        return {"is": "dialog", "item": node, "width": width, "title": self.phrase()}

    def window(self) -> Node:
        """A second window of a program, which has bars and no row of buttons."""
        body = self.rng.choice([self.table, self.table, self.code, self.tree])()
        items = [*[self.menu_bar()] * self.chance(0.5), self.toolbar(16), body, self.status_bar()]
        size = {"width": self.rng.randint(500, 1250), "height": self.rng.randint(300, 650)}
        return {"is": "dialog", "item": {"is": "column", "items": items}, "title": self.phrase(), **size}

    def menu(self) -> Node:
        rng, plain = self.rng, self.chance(0.3)
        icons, keys = self.chance(0.5) and not plain, self.chance(0.6) and not plain
        rows = [
            {
                "text": self.phrase(4),
                "icon": self.icon(0.6 * icons),
                "keys": (rng.choice(["Ctrl+", "Ctrl+Shift+", "Alt+"]) + rng.choice("ACNSZ")) * self.chance(0.4 * keys),
                "opens": not plain and self.chance(0.15),
                "off": not plain and self.chance(0.12),
                "rule": not plain and self.chance(0.2),
            }
            for _ in range(rng.choice([2, 3, 4, 6, 9, 13, 18]) + rng.randrange(3))
        ]
        return {"is": "menu", "rows": rows, "lit": rng.randint(0, len(rows)), "search": self.chance(0.12)}

    def menu_bar(self) -> Node:
        return {"is": "menu bar", "names": [name for name in MENU_BAR if self.chance(0.75)]}

    def status_bar(self) -> Node:
        labels = [{"is": "label", "text": self.value()} for _ in range(self.rng.randint(1, 4))]
        return {"is": "row", "items": [labels[0], {"is": "space"}, *labels[1:], *[self.control()] * self.chance(0.3)]}

    def panel(self, header: str) -> Node:
        bodies: list[Maker] = [self.tree, self.table, self.code, lambda: self.form(6), lambda: self.prose(4)]
        body = self.rng.choices(bodies, [6, 1, 1.5, 1.5, 0.7])[0]()
        items = [*[self.toolbar(7)] * self.chance(0.55), *[self.control() | {"is": "field"}] * self.chance(0.25), body]
        item: Node = {"is": "column", "items": items}
        if header == "bottom" and self.chance(0.3):
            item = self.tabs(item)
        if header == "title and bottom":
            header = self.rng.choice(["title", "title", header])
        title = self.phrase(2) * header.startswith("title")
        if header != "title":
            item = self.tabs(item, header.split()[-1], names_it=not title)
            item["names"][item["front"]]["text"] = title or self.phrase(2)
        return {"is": "panel", "title": title, "item": item}

    def document(self) -> Node:
        rng = self.rng
        makers: list[Maker] = [self.code, self.table, self.picture, lambda: self.prose(4)]
        cells = [rng.choice(makers)() for _ in range(4)]
        page = {"is": "column", "items": [{"is": "heading", "text": self.phrase(5)}, *cells], "padded": True}
        cards = {"is": "cards", "cards": [[self.phrase(2), self.picture()["file"]] for _ in range(rng.randint(3, 12))]}
        body = rng.choice(
            [{"is": "canvas"}, {"is": "canvas"}, self.code(), self.code(), self.table(), page, page, cards]
        )
        return self.tabs(body) if self.chance(0.6) else body

    def program(self, width: int, height: int) -> Node:
        rng = self.rng
        header = rng.choices(["title", "title and bottom", "top", "bottom", "left"], [4, 2.5, 2, 2.5, 1.5])[0]

        def dock(side: str, probability: float, most: int) -> list[Node]:
            kind = side.replace("bottom", "top") if header == "left" else header
            count = 1 if header == "left" else rng.randint(1, most)
            return [self.panel(kind) for _ in range(count * self.chance(probability))]

        bars = [*[self.menu_bar()] * self.chance(0.85), *(self.toolbar(34) for _ in range(rng.choice([0, 1, 1, 2, 3])))]
        if self.chance(0.12):  # a ribbon
            groups = [{"is": "group", "text": self.phrase(1), "item": self.toolbar(5)} for _ in range(6)]
            bars = [self.tabs({"is": "row", "items": groups}) | {"fixed": True}]
        docks = {"left": dock("left", 0.75, 3), "right": dock("right", 0.55, 3), "bottom": dock("bottom", 0.25, 1)}
        shares = {side: rng.uniform(0.13, 0.3) for side in docks}
        shares["right"] = rng.uniform(0.3, 0.5) if not docks["left"] else shares["right"]
        node = {"is": "program", "bars": bars, "docks": docks, "shares": shares, "centre": self.document()}
        return node | {"status": self.status_bar() if self.chance(0.7) else None, "width": width, "height": height}

    def batch(self, programs: int, dialogs: int, menus: int) -> list[Node]:
        sizes = [(1024, 640), (1280, 720), (1280, 720), (1280, 800), (1440, 860), (1600, 900), (1920, 1040)]
        return [
            *(self.program(*self.rng.choice(sizes)) for _ in range(programs)),
            *(self.window() if self.chance(0.12) else self.dialog() for _ in range(dialogs)),
            *(self.menu() for _ in range(menus)),
        ]
