"""SVG elements and the palette.

Looks are presentation attributes, so that a file needs no style sheet and a page no inline style.
Each element also has a class, through which a page restyles it.
"""

import re
from xml.etree.ElementTree import Element, SubElement, tostring

INK = "#1b2430"
MUTED = "#566170"
RULE = "#c3cad3"
PAPER = "#ffffff"
BOND = "#0f6b78"
DOUBT = "#b4530a"
FIXED = "#3b46c4"
SULFUR = "#f6c945"
METAL = "#dcc6f7"

_NOT_XML = re.compile("[^\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def canvas(kind: str, label: str) -> Element:
    """A root element whose size `finish` sets."""
    attributes = {
        "xmlns": "http://www.w3.org/2000/svg",
        "class": kind,
        "role": "img",
        "aria-label": _NOT_XML.sub(" ", label),
        "font-family": "Helvetica, Arial, sans-serif",
        "font-size": "11",
    }
    return Element("svg", attributes)


def add(parent: Element, tag: str, kind: str = "", text: str = "", **looks: str | float) -> Element:
    """Append a child of class `kind`; `stroke_width=2` becomes `stroke-width="2"`."""
    attributes = {"class": kind} if kind else {}
    for name, value in looks.items():
        attributes[name.replace("_", "-")] = value if isinstance(value, str) else _short(value)
    child = SubElement(parent, tag, attributes)
    child.text = _NOT_XML.sub(" ", text)
    return child


def path(*steps: str | float) -> str:
    return " ".join(step if isinstance(step, str) else _short(step) for step in steps)


def finish(root: Element, width: float, height: float) -> str:
    root.set("viewBox", path(0, 0, width, height))
    root.set("width", _short(width))
    root.set("height", _short(height))
    return tostring(root, encoding="unicode")


def _short(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")
