"""Reads HDF5 files. No file stays open, since a running kmiso renames and deletes them."""

import mmap
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from .errors import InputError
from .layout import FORMAT_VERSION, Array, Region


@contextmanager
def opened(path: Path) -> Iterator[h5py.File]:
    with _reported(path), h5py.File(path, "r") as file:
        yield file


@contextmanager
def _reported(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, KeyError, RuntimeError) as error:  # h5py raises all three for damaged files.
        if isinstance(error, OSError) and error.errno:
            raise InputError(f"{path}: {os.strerror(error.errno)}") from error
        raise InputError(f"{path} is damaged, or is not an HDF5 file: {error}") from error


def attribute(file: h5py.File, name: str, default: Any) -> Any:
    """A root attribute, converted to the type of its default."""
    try:
        value = np.asarray(file.attrs.get(name, default)).item()
        return type(default)(value.decode() if isinstance(value, bytes) else value)
    except (TypeError, ValueError) as error:
        raise InputError(f"{file.filename}: the attribute {name} has a bad value") from error


def check_version(file: h5py.File) -> None:
    version = attribute(file, "format_version", FORMAT_VERSION)
    if version > FORMAT_VERSION:
        raise InputError(
            f"{file.filename} has format_version {version}, but this package reads only up to "
            f"{FORMAT_VERSION}: update the package"
        )


class StoredField:
    """Where a dataset lies in its file, noted once so that most reads need no HDF5 call."""

    def __init__(self, path: Path, file: h5py.File, name: str) -> None:
        dataset = file[name]
        self._path, self._name = path, name
        self._shape, self._dtype = dataset.shape, dataset.dtype
        self._identity = _identity(file.id.get_vfd_handle())
        # A dataset that is chunked, never written or in a linked file is no run of bytes here.
        is_here = dataset.id.get_storage_size() and dataset.id.fileno == file.id.fileno
        self._offset = dataset.id.get_offset() if is_here else None

    def read(self, region: Region) -> Array:
        key = tuple(slice(cells.start, cells.stop, cells.step) for cells in region)
        native = self._dtype.newbyteorder("=")
        if self._offset is None:
            with opened(self._path) as file:
                self._check_unchanged(file.id.get_vfd_handle())
                return np.asarray(file[self._name][key], native)
        # HDF5 would read a whole field to pick out a plane across x; a map touches only its cells.
        with _reported(self._path), self._path.open("rb", buffering=0) as stream:
            self._check_unchanged(stream.fileno())
            with mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as pages:
                _ask_for_large_pages(pages)
                return np.ndarray(self._shape, self._dtype, pages, self._offset)[key].astype(native)

    def _check_unchanged(self, descriptor: int) -> None:
        if _identity(descriptor) != self._identity:
            raise InputError(f"{self._path} has changed since it was opened: open it again")


def _ask_for_large_pages(pages: mmap.mmap) -> None:
    """With small pages, a map is several times slower, from the disk and from the cache."""
    if sys.platform == "linux":
        with suppress(OSError):  # The kernel may be built without them.
            pages.madvise(mmap.MADV_HUGEPAGE)


def _identity(descriptor: int) -> tuple[int, int, int]:
    status = os.fstat(descriptor)
    return status.st_ino, status.st_size, status.st_mtime_ns
