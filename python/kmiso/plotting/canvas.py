"""The look that all figures share, and how they are saved."""

import math
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from ..errors import InputError
from ..writing import written_aside
from .palette import render

_LINE_PANEL_INCHES = (3.8, 2.6)
_PICTURE_SUFFIXES = (".png", ".pdf", ".svg")
_STYLE = {
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.formatter.limits": (-3, 4),
    "figure.titlesize": 12,
    "figure.constrained_layout.h_pad": 0.07,
    "figure.constrained_layout.w_pad": 0.07,
    "axes.prop_cycle": "cycler(color=['#2166ac'])",
    "lines.linewidth": 1.3,
    "grid.alpha": 0.3,
}


def house_style() -> AbstractContextManager[Any]:
    context: AbstractContextManager[Any] = matplotlib.style.context(["default", _STYLE])
    return context


def new_figure(width: float, height: float) -> Figure:
    """A figure with this many inches for its panels, and room above them for a title."""
    figure = Figure(figsize=(max(width, 5), height + 0.35), dpi=100, layout="constrained")
    FigureCanvasAgg(figure)
    return figure


def line_panels(count: int) -> tuple[Figure, list[Axes]]:
    rows = math.ceil(count / 3)
    columns = math.ceil(count / rows)
    figure = new_figure(columns * _LINE_PANEL_INCHES[0], rows * _LINE_PANEL_INCHES[1])
    panels = [figure.add_subplot(rows, columns, place + 1) for place in range(count)]
    for panel in panels:
        panel.grid()
        panel.sharex(panels[0])
    return figure, panels


def literal(text: str) -> str:
    """A user's text, in a form that Matplotlib draws as it is, not as mathematics."""
    return text.encode(errors="replace").decode().replace("$", r"\$")


def check_suffix(path: Path, suffixes: tuple[str, ...] = _PICTURE_SUFFIXES) -> None:
    if path.suffix.lower() not in suffixes:
        raise InputError(f"{path} must be a file name that ends in {' or '.join(suffixes)}")


def save(figure: Figure, path: Path) -> None:
    with written_aside(path) as aside:
        if path.suffix.lower() == ".png":
            render(figure).save(aside)
        else:
            figure.savefig(aside)
