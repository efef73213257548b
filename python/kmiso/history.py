"""Reads `history.csv`."""

import csv
from pathlib import Path

import numpy as np

from .errors import InputError
from .layout import Array

HISTORY_NAME = "history.csv"


def read_history(path: Path) -> dict[str, Array]:
    try:
        text = path.read_text(encoding="utf-8-sig")
        # A line without its end is still being written, and its last number may be cut short.
        reader = csv.reader(text.split("\n")[:-1])
        rows = [(reader.line_num, row) for row in reader if "".join(row).strip()]
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except (UnicodeError, csv.Error) as error:
        raise InputError(f"{path} is not CSV text in UTF-8: {error}") from error
    names = [name.strip() for name in rows[0][1]] if rows else []
    if "time" not in names:
        raise InputError(f"{path} does not start with a comma-separated header that names time")
    if len(set(names)) < len(names):
        raise InputError(f"{path} has two columns named {max(names, key=names.count)!r}")
    table = np.empty((len(names), len(rows) - 1))
    for position, (line, row) in enumerate(rows[1:]):
        if len(row) != len(names):
            raise InputError(f"{path}, line {line}: {len(row)} values for {len(names)} columns")
        try:
            table[:, position] = [float(value) for value in row]
        except ValueError as error:
            raise InputError(f"{path}, line {line}: {error}") from error
    return dict(zip(names, table))
