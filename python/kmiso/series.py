"""The numbered files of one name."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import overload

import numpy as np

from . import storage
from .errors import InputError
from .layout import Array
from .snapshot import Snapshot

_NUMBERED_NAME = re.compile(r"([A-Za-z0-9_-]+)\.([0-9]+)\.h5")


def numbered_files(folder: Path) -> dict[str, dict[int, Path]]:
    """The files `<name>.<n>.h5` of a folder, by name and by n."""
    found: dict[str, dict[int, Path]] = {}
    for path in folder.iterdir():
        match = _NUMBERED_NAME.fullmatch(path.name)
        if match and match[1] != "unfinished":
            other = found.setdefault(match[1], {}).setdefault(int(match[2]), path)
            if other != path:
                raise InputError(f"{path} and {other.name} have the same number: remove one")
    return found


class Series(Sequence[Snapshot]):
    """Snapshots in the order of their numbers, indexed by position, like a list.

    Attributes:
        numbers: The n in each file's name, which may start above 0 and have gaps.
    """

    def __init__(self, folder: Path, files: Mapping[int, Path]) -> None:
        self.folder = folder
        self.numbers = tuple(sorted(files))
        self._files = files

    @cached_property
    def times(self) -> Array:
        return np.array([_read_time(self._files[number]) for number in self.numbers])

    def at(self, time: float) -> Snapshot:
        """The snapshot nearest to a time."""
        if not math.isfinite(time):
            raise InputError(f"the time must be finite, not {time}")
        self.require_snapshots()
        # Without the clip, a distant time would round to the same distance from each snapshot.
        time = np.clip(time, self.times.min(), self.times.max())
        return self[int(np.abs(self.times - time).argmin())]

    def numbered(self, number: int) -> Snapshot:
        """The snapshot with this number in its file's name."""
        self.require_snapshots()
        if number not in self._files:
            raise InputError(
                f"{self.folder} has no snapshot {number}; "
                f"its {len(self)} run from {self.numbers[0]} to {self.numbers[-1]}"
            )
        return Snapshot(self._files[number])

    def require_snapshots(self) -> None:
        if not self.numbers:
            raise InputError(f"{self.folder} holds no snapshots")

    @overload
    def __getitem__(self, position: int) -> Snapshot:
        """The snapshot at a position."""

    @overload
    def __getitem__(self, position: slice) -> "Series":
        """A shorter series."""

    def __getitem__(self, position: int | slice) -> "Snapshot | Series":
        if isinstance(position, slice):
            part = Series(self.folder, {n: self._files[n] for n in self.numbers[position]})
            part.numbers = self.numbers[position]  # A negative step reverses the order.
            return part
        if not -len(self) <= position < len(self):
            raise IndexError(f"no snapshot at position {position}: {self.folder} has {len(self)}")
        return Snapshot(self._files[self.numbers[position]])

    def __iter__(self) -> Iterator[Snapshot]:
        return (Snapshot(self._files[number]) for number in self.numbers)

    def __len__(self) -> int:
        return len(self.numbers)

    def __repr__(self) -> str:
        return f"<kmiso.{type(self).__name__} {self.folder}, {len(self)} snapshots>"


def _read_time(path: Path) -> float:
    with storage.opened(path) as file:
        storage.check_version(file)
        return float(storage.attribute(file, "time", 0.0))
