"""Draws the columns of `history.csv` against time."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..history import read_history
from ..layout import Array, PathLike
from .canvas import check_suffix, house_style, line_panels, literal, save
from .scales import Scale


def plot_history(source: PathLike, path: PathLike, columns: Sequence[str] = ()) -> None:
    """Saves a picture of the named columns of a history file, or of all that are not zero."""
    check_suffix(Path(path))
    history = read_history(Path(source))
    time = history["time"]
    if not time.size:
        raise InputError(f"{source} has no rows yet")
    for name in columns:
        if name not in history:
            raise InputError(f"{source} has no column {name!r}; it has {', '.join(history)}")
    if "dt" in history:
        # The initial row has no last step.
        history["dt"] = np.where(history["dt"] > 0, history["dt"], np.nan)
    names = columns or _default_columns(history)
    with house_style():
        figure, panels = line_panels(len(names))
        figure.suptitle(literal(f"{Path(source).resolve().parent.name}, history"))
        for panel, name in zip(panels, names):
            panel.plot(time, history[name], marker="." if time.size <= 50 else "")
            panel.set(title=literal(name), xlabel="time")
            scale = Scale(name)
            scale.include(history[name])
            scale.fit_line_panel(panel)
        save(figure, Path(path))


def _default_columns(history: dict[str, Array]) -> list[str]:
    names = [name for name in history if name not in ("step", "time")]
    return [name for name in names if np.nan_to_num(history[name]).any()] or list(history)
