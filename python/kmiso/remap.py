"""Conservative, bounded transfer of cell means to another number of cells along one axis."""

from collections.abc import Iterator

import numpy as np

from .grid import Axis
from .layout import ARRAY_AXES, Array

# A point is at most 5/8 of a cell from the centre of mass, so this keeps values within bounds.
_STEEPNESS = 1.5
_CELLS_PER_BLOCK = 1 << 14


class Remap:
    """Cuts the axis at the faces of both grids, and sums the pieces of a limited linear profile."""

    def __init__(self, axis: Axis, size: int) -> None:
        self._axis = axis
        self._size = size
        # With an old cell `size` units long and a new one `axis.size`, every face is an integer.
        old_faces = np.arange(axis.size + 1) * size
        new_faces = np.arange(size + 1) * axis.size
        faces = np.union1d(old_faces, new_faces)
        self._width = np.diff(faces)
        self._old_cell = faces[:-1] // size
        self._offset = (faces[:-1] + self._width / 2) / size - (self._old_cell + 0.5)
        self._old_starts = np.searchsorted(faces, old_faces[:-1])
        self._new_starts = np.searchsorted(faces, new_faces[:-1])

    def per_volume(self, values: Array) -> Array:
        """Keeps the integral of the values."""
        result = self._allocate(values)
        for old, new in self._blocks(values, result):
            new[...] = self._mean(self._pieces(old, self._offset), self._width)
        return result

    def per_mass(self, values: Array, density: Array) -> Array:
        """Keeps the integral of density times the values."""
        result = self._allocate(values)
        for old, old_density, new in self._blocks(values, density, result):
            mass = self._width * self._pieces(old_density, self._offset)
            moment = np.add.reduceat(mass * self._offset, self._old_starts, -1)
            centre_of_mass = moment / (old_density * self._size)
            offset = self._offset - centre_of_mass[..., self._old_cell]
            new[...] = self._mean(self._pieces(old, offset), mass)
        return result

    def _allocate(self, values: Array) -> Array:
        shape = list(values.shape)
        shape[ARRAY_AXES.index(self._axis.name)] = self._size
        return np.empty(shape)

    def _blocks(self, *arrays: Array) -> Iterator[tuple[Array, ...]]:
        """Matching bundles of lines along the axis, few enough to keep temporaries small."""
        views = [np.moveaxis(array, ARRAY_AXES.index(self._axis.name), -1) for array in arrays]
        if views[0].shape[0] > views[0].shape[1]:
            views = [view.swapaxes(0, 1) for view in views]
        lines = max(_CELLS_PER_BLOCK // len(self._width), 1)
        for planes in zip(*views):
            yield from zip(*(np.split(plane, range(lines, len(plane), lines)) for plane in planes))

    def _pieces(self, values: Array, offset: Array) -> Array:
        padded = np.pad(values, [(0, 0), (1, 1)], "wrap" if self._axis.periodic else "edge")
        below, above = values - padded[:, :-2], padded[:, 2:] - values
        limit = _STEEPNESS * np.minimum(abs(below), abs(above))
        limit[np.sign(below) != np.sign(above)] = 0
        slope = np.clip((below + above) / 2, -limit, limit)
        return np.asarray(values[:, self._old_cell] + slope[:, self._old_cell] * offset)

    def _mean(self, pieces: Array, weight: Array) -> Array:
        total = np.add.reduceat(weight * pieces, self._new_starts, -1)
        return np.asarray(total / np.add.reduceat(weight, self._new_starts, -1))
