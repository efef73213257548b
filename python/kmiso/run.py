"""The output folder of a run."""

from functools import cached_property
from pathlib import Path
from typing import Any

from .errors import InputError
from .history import HISTORY_NAME, read_history
from .layout import Array, PathLike
from .series import Series, numbered_files
from .snapshot import Snapshot


class Run(Series):
    """The snapshots that a folder held when it was opened, with its history and light outputs."""

    def __init__(self, folder: PathLike) -> None:
        folder = Path(folder).absolute()
        try:
            super().__init__(folder, numbered_files(folder).get("snapshot", {}))
        except OSError as error:
            raise InputError(f"{folder}: {error.strerror}") from error
        if self.numbers:
            return
        if (folder / "grid.bin").exists():
            raise InputError(
                f"{folder} is in MISO's format: read it with pymiso, or run with io.format: hdf5"
            )
        if not (folder / HISTORY_NAME).exists() and not self.outputs:
            raise InputError(f"{folder} is not the output of a run: it has no snapshot.<n>.h5")

    @cached_property
    def history(self) -> dict[str, Array]:
        """The columns of `history.csv`, by name."""
        return read_history(self.folder / HISTORY_NAME)

    @property
    def outputs(self) -> tuple[str, ...]:
        """The names of the light outputs."""
        return tuple(sorted(self._output_files))

    def output(self, name: str) -> Series:
        """The light output of this name."""
        if name not in self.outputs:
            known = ", ".join(self.outputs) or "none"
            raise InputError(f"{self.folder} has no output {name!r}; it has {known}")
        return Series(self.folder / "outputs", self._output_files[name])

    @cached_property
    def _output_files(self) -> dict[str, dict[int, Path]]:
        folder = self.folder / "outputs"
        return numbered_files(folder) if folder.is_dir() else {}


def open(path: PathLike) -> Any:
    """A `Run` for a folder, or a `Snapshot` for a file. Typed code can call those directly."""
    return Run(path) if Path(path).is_dir() else Snapshot(path)
