"""Drive a real desktop app on a private X display.

with launch("gimp", Look(theme="Light"), [picture]) as desktop:
    desktop.click(desktop.menu_item("Image").box)
    desktop.activate(desktop.menu_item("Image", "Scale Image"))
    window = desktop.wait_for_window("Scale Image")
    desktop.screenshot(window.box).save("scale.png")
    for node in desktop.window_tree(window).walk():
        print(node.role, node.name, node.box)
"""

from tools.desktop.apps import App, Look, load_app
from tools.desktop.desktop import Desktop, Window
from tools.desktop.errors import DesktopError
from tools.desktop.session import launch
from tools.desktop.tree import Node, clean

__all__ = ["App", "Desktop", "DesktopError", "Look", "Node", "Window", "clean", "launch", "load_app"]
