"""Lays out the trees of layouts.py with Qt's widgets, and writes their pictures and boxes.

It runs under the system's Python, whose Qt has the system's styles, and so imports nothing of this project.
"""

import json
import random
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from PyQt5 import QtWidgets as Widgets
from PyQt5.QtCore import QPoint, QRect, QSize, Qt
from PyQt5.QtGui import QColor, QFont, QIcon, QPalette, QPixmap

Node = dict[str, Any]
SIDES = {"top": 0, "bottom": 1, "left": 2, "right": 3}
GROWING = ("tree", "table", "code", "area", "canvas", "tabs", "cards", "picture", "panel", "column", "space")


class Builder:
    def __init__(self, look: dict[str, Any]) -> None:
        self.look, self.focused = look, None

    def build(self, node: Node) -> Any:
        widget = getattr(self, "_" + node["is"].replace(" ", "_"))(node)
        widget.setEnabled(not node.get("off"))
        self.focused = widget if node.get("focus") else self.focused
        return widget

    def _box(self, items: list[Node], layout: Any, margin: int = 0) -> Any:
        widget, across = Widgets.QWidget(), isinstance(layout, Widgets.QHBoxLayout)
        widget.setLayout(layout)
        layout.setContentsMargins(*[margin] * 4)
        for item in items:
            grows = (item["is"] in GROWING or (across and item["is"] in ("field", "slider"))) and not item.get("fixed")
            layout.addWidget(self.build(item), int(grows))
        if not across and not any(item["is"] in GROWING for item in items):
            layout.insertStretch(len(items) - (items[-1]["is"] == "row"))
        return widget

    def _row(self, node: Node) -> Any:
        widget = self._box(node["items"], Widgets.QHBoxLayout())
        if node.get("tight"):
            widget.layout().setSpacing(self.look["gap"])
        return widget

    def _column(self, node: Node) -> Any:
        return self._box(node["items"], Widgets.QVBoxLayout(), 10 if node.get("padded") else 1)

    def _space(self, _: Node) -> Any:
        return Widgets.QWidget()

    def _label(self, node: Node) -> Any:
        return Widgets.QLabel(node["text"].replace("<", ""))

    def _heading(self, node: Node) -> Any:
        return Widgets.QLabel(f"<h1>{node['text']}</h1>")

    def _prose(self, node: Node) -> Any:
        return Widgets.QLabel(node["text"], wordWrap=True, alignment=Qt.AlignTop)

    def _button(self, node: Node) -> Any:
        return Widgets.QPushButton(QIcon(node["icon"]), node["text"], default=node["default"])

    def _icon(self, node: Node) -> Any:
        size = QSize(*[self.look["icon"] if node["flat"] else 16] * 2)
        button = Widgets.QToolButton(icon=QIcon(node["icon"]), autoRaise=node["flat"], checkable=True, iconSize=size)
        button.setChecked(node["on"])
        return button

    def _tick(self, node: Node) -> Any:
        widget = (Widgets.QRadioButton if node["radio"] else Widgets.QCheckBox)(node["text"], autoExclusive=False)
        widget.setChecked(node["on"])
        return widget

    def _field(self, node: Node) -> Any:
        field = Widgets.QLineEdit(node["text"], placeholderText=node["hint"], clearButtonEnabled=node["editable"])
        field.setEchoMode(field.Password if node["secret"] else field.Normal)
        if node["icon"]:
            field.addAction(QIcon(node["icon"]), field.LeadingPosition)
        if node["focus"] and node["share"] < 0.4:
            field.selectAll()
        return field

    def _spin(self, node: Node) -> Any:
        return Widgets.QSpinBox(specialValueText=node["text"])

    def _area(self, node: Node) -> Any:
        return Widgets.QPlainTextEdit(node["text"], objectName="area")

    def _list(self, node: Node) -> Any:
        widget = Widgets.QComboBox(editable=node["editable"])
        widget.addItem(QIcon(node["icon"]), node["text"])
        return widget

    def _slider(self, node: Node) -> Any:
        return Widgets.QSlider(Qt.Horizontal, value=int(node["share"] * 99), minimumWidth=70)

    def _form(self, node: Node) -> Any:
        widget = Widgets.QWidget()
        layout = Widgets.QFormLayout(widget)
        layout.setContentsMargins(2, 2, 2, 2)
        layout.setRowWrapPolicy(layout.WrapAllRows if node["above"] else layout.DontWrapRows)
        for caption, item in node["rows"]:
            layout.addRow(*[caption] * bool(caption), self.build(item))
        return widget

    def _group(self, node: Node) -> Any:
        widget = Widgets.QGroupBox(node["text"])
        Widgets.QVBoxLayout(widget).addWidget(self.build(node["item"]))
        return widget

    def _tabs(self, node: Node) -> Any:
        tabs = Widgets.QTabWidget(tabPosition=SIDES[node["side"]], tabsClosable=node["closable"])
        tabs.setDocumentMode(self.look["flat_tabs"])
        for at, name in enumerate(node["names"]):
            page = self.build(node["item"]) if at == node["front"] else Widgets.QWidget()
            tabs.addTab(page, QIcon(name["icon"]), name["text"])
        tabs.setCurrentIndex(node["front"])
        tabs.tabBar().setObjectName("names it" * node["names_it"])
        return tabs

    def _tree(self, node: Node) -> Any:
        tree = Widgets.QTreeWidget(headerHidden=not node["header"], rootIsDecorated=len(node["rows"]) % 3 > 0)
        tree.setHeaderLabel(node["header"])
        tree.setMaximumWidth(170 if node.get("narrow") else 2000)
        parents = [tree]
        for at, row in enumerate(node["rows"]):
            item = Widgets.QTreeWidgetItem(parents[row["depth"]], [row["text"]])
            parents[row["depth"] + 1 :] = [item]
            item.setIcon(0, QIcon(row["icon"]))
            item.setSelected(at == node["selected"])
            if node["ticks"]:
                item.setCheckState(0, Qt.Checked if row["on"] else Qt.Unchecked)
        tree.expandAll()
        return tree

    def _table(self, node: Node) -> Any:
        table = Widgets.QTableWidget(len(node["rows"]), len(node["header"]))
        table.setHorizontalHeaderLabels(node["header"])
        table.setAlternatingRowColors(random.random() < 0.5)
        table.verticalHeader().setDefaultSectionSize(random.randint(20, 32))
        for y, row in enumerate(node["rows"]):
            for x, text in enumerate(row):
                table.setItem(y, x, Widgets.QTableWidgetItem(text))
        table.selectRow(random.randrange(2 * len(node["rows"])))
        return table

    def _code(self, node: Node) -> Any:
        editor = Widgets.QPlainTextEdit("\n".join(node["lines"]), objectName="code")
        if node["dark"]:
            palette = editor.palette()
            palette.setColor(QPalette.Base, QColor(*random.choices(range(50), k=3)))
            palette.setColor(QPalette.Text, QColor(*random.choices(range(140, 256), k=3)))
            editor.setPalette(palette)
        return editor

    def _picture(self, node: Node) -> Any:
        label = Widgets.QLabel(pixmap=QPixmap(node["file"]), scaledContents=True, minimumSize=QSize(90, 70))
        label.setSizePolicy(Widgets.QSizePolicy.Ignored, Widgets.QSizePolicy.Ignored)
        return label

    def _cards(self, node: Node) -> Any:
        cards = Widgets.QListWidget(viewMode=Widgets.QListView.IconMode, iconSize=QSize(160, 120), spacing=10)
        for text, file in node["cards"]:
            cards.addItem(Widgets.QListWidgetItem(QIcon(file), text))
        return cards

    def _canvas(self, _: Node) -> Any:
        return Widgets.QPlainTextEdit(objectName="canvas")

    def _menu_bar(self, node: Node) -> Any:
        bar = Widgets.QMenuBar()
        for name in node["names"]:
            bar.addMenu(name)
        return bar

    def _panel(self, node: Node) -> Any:
        widget = self.build(node["item"])
        if node["title"]:
            content, widget = widget, Widgets.QDockWidget(node["title"])
            widget.setWidget(content)
        widget.setObjectName("panel")
        widget.setSizePolicy(Widgets.QSizePolicy.Ignored, Widgets.QSizePolicy.Ignored)
        widget.setMinimumSize(100, 70)
        return widget

    def _program(self, node: Node) -> Any:
        def split(orientation: int, parts: list[tuple[Any, float]]) -> Any:
            splitter = Widgets.QSplitter(orientation)
            for widget, _ in parts:
                splitter.addWidget(widget)
            splitter.setSizes([int(10_000 * share) for _, share in parts])
            return splitter

        def dock(side: str) -> list[tuple[Any, float]]:
            panels = [(self.build(each), random.uniform(1, 3)) for each in node["docks"][side]]
            return [(split(Qt.Vertical, panels), node["shares"][side])] if panels else []

        centre = self.build(node["centre"])
        centre.setMinimumSize(200, 150)
        middle = split(Qt.Vertical, [(centre, 0.7), *dock("bottom")])
        window = self._box([*node["bars"], *filter(None, [node["status"]])] or [{"is": "space"}], Widgets.QVBoxLayout())
        across = split(Qt.Horizontal, [*dock("left"), (middle, 0.55), *dock("right")])
        window.layout().insertWidget(len(node["bars"]), across, 100)
        window.layout().setSpacing(2)
        window.setFixedSize(node["width"], node["height"])
        return window

    def _dialog(self, node: Node) -> Any:
        dialog = self.build(node["item"])
        hint = dialog.sizeHint()
        dialog.resize(node["width"], node.get("height") or min(hint.height(), random.randint(450, 750)))
        return dialog

    def _menu(self, node: Node) -> Any:
        menu = Widgets.QMenu()
        for at, row in enumerate(node["rows"]):
            if row["rule"] and at:
                menu.addSeparator()
            action = menu.addAction(QIcon(row["icon"]), f"{row['text']}\t{row['keys']}".strip())
            action.setEnabled(not row["off"])
            if row["opens"]:
                action.setMenu(Widgets.QMenu(menu))
            elif at == node["lit"]:
                menu.setActiveAction(action)
        return menu


def parts(widget: Any) -> Iterator[tuple[str, Any, bool]]:
    """What a widget adds to the labels: (kind, box in the widget, whether it is on)."""
    whole, name, style = widget.rect(), widget.objectName(), widget.style()
    if name in ("panel", "canvas"):
        yield name, whole, False
    if isinstance(widget, Widgets.QDockWidget):
        title = QRect(0, 0, whole.width(), widget.widget().y())
        yield from [("heading", title, False), ("tab", title.adjusted(0, 0, -whole.width() // 3, 0), False)]
    elif isinstance(widget, Widgets.QCheckBox | Widgets.QRadioButton):
        option = Widgets.QStyleOptionButton()
        option.initFrom(widget)
        part = style.SE_CheckBoxIndicator if isinstance(widget, Widgets.QCheckBox) else style.SE_RadioButtonIndicator
        yield "control tick", style.subElementRect(part, option, widget), widget.isChecked()
    elif isinstance(widget, Widgets.QAbstractButton):
        if not isinstance(widget.parent(), Widgets.QLineEdit | Widgets.QTabBar | Widgets.QTableView):
            yield "control button" if widget.text() else "control icon", whole, widget.isChecked()
    elif isinstance(widget, Widgets.QComboBox | Widgets.QSlider):
        yield "control list" if isinstance(widget, Widgets.QComboBox) else "control slider", whole, False
    elif isinstance(widget, Widgets.QAbstractSpinBox | Widgets.QLineEdit) or name == "area":
        if not isinstance(widget.parent(), Widgets.QComboBox | Widgets.QAbstractSpinBox):
            yield "control field", whole, False
    elif isinstance(widget, Widgets.QTabBar):
        yield from (("control tab", widget.tabRect(at), at == widget.currentIndex()) for at in range(widget.count()))
        yield from [("tab", widget.tabRect(widget.currentIndex()), False)] * (name == "names it")
    elif isinstance(tree := widget.parent(), Widgets.QTreeWidget) and widget is tree.viewport():
        for item in tree.findItems("", Qt.MatchContains | Qt.MatchRecursive):
            if item.data(0, Qt.CheckStateRole) is not None:
                option = tree.viewOptions()
                option.rect, option.features = tree.visualItemRect(item), option.features | option.HasCheckIndicator
                mark = style.subElementRect(style.SE_ItemViewItemCheckIndicator, option, tree)
                yield "control tick", mark, item.checkState(0) == Qt.Checked


def regions(root: Any) -> Iterator[list[Any]]:
    for widget in root.findChildren(Widgets.QWidget):
        if widget.isVisible() and widget.window() is root:
            shown, corner = widget.visibleRegion().boundingRect(), widget.mapTo(root, QPoint())
            for kind, box, on in parts(widget):
                seen = box if kind in ("panel", "canvas") else box.intersected(shown)
                if seen.width() > box.width() / 3 and seen.height() > box.height() / 2:
                    yield [kind, list(seen.translated(corner).getRect()), on]


def set_fonts(root: Any, look: dict[str, Any], smooth: bool) -> None:
    for widget in [root, *root.findChildren(Widgets.QWidget)]:
        font = QFont(look["mono"] if widget.objectName() == "code" else look["font"])
        font.setPixelSize(look["size"])
        font.setHintingPreference(QFont.PreferNoHinting)
        font.setStyleStrategy(QFont.PreferAntialias if smooth else QFont.NoAntialias)
        widget.setFont(font)


def main() -> None:
    folder = Path(sys.argv[1])
    job = json.loads((folder / "job.json").read_text(encoding="utf-8"))
    look, app = job["look"], Widgets.QApplication([])
    app.setStyle(look["style"])
    if look["colours"]:
        colours = {name: QColor(*value) for name, value in look["colours"].items()}
        palette = QPalette(colours.pop("Button"), colours["Window"])
        for name, colour in colours.items():
            palette.setColor(getattr(QPalette, name), colour)
        app.setPalette(palette)
    for number, node in enumerate(job["layouts"]):
        builder = Builder(look)
        root = builder.build(node)
        set_fonts(root, look, True)
        root.show()
        app.setActiveWindow(root)
        if builder.focused:
            builder.focused.setFocus()
        app.processEvents()
        root.grab().save(str(folder / f"{number}.ppm"))
        (folder / f"{number}.json").write_text(json.dumps(list(regions(root))), encoding="utf-8")
        # The two pictures differ only where there are letters.
        set_fonts(root, look, False)
        root.grab().save(str(folder / f"{number}-other.ppm"))
        root.close()


if __name__ == "__main__":
    main()
