"""The uniform Cartesian grid."""

import math
from dataclasses import dataclass
from numbers import Integral

import numpy as np

from .config import Config, look_up
from .errors import InputError
from .layout import Array, Shape

SIZE_KEYS = {"x": "i_size", "y": "j_size", "z": "k_size"}


@dataclass(frozen=True)
class Axis:
    """`size` equal cells between the faces `lower` and `upper`."""

    name: str
    size: int
    lower: float
    upper: float
    periodic: bool

    def __post_init__(self) -> None:
        size: object = self.size
        if not isinstance(size, Integral) or self.size < 1:
            raise InputError(f"n{self.name} must be a whole number >= 1, not {size!r}")
        if not 0 < self.length < math.inf:
            raise InputError(
                f"{self.name} must span a finite, increasing range, "
                f"not ({self.lower:g}, {self.upper:g})"
            )

    @property
    def length(self) -> float:
        return self.upper - self.lower

    @property
    def spacing(self) -> float:
        return self.length / self.size

    @property
    def centres(self) -> Array:
        return self.lower + (np.arange(self.size) + 0.5) * self.spacing

    def index(self, coordinate: float) -> int:
        """The cell that holds a coordinate. A face belongs to the cell above it."""
        if not self.lower <= coordinate <= self.upper:
            raise InputError(
                f"{self.name} = {coordinate:g} is outside the domain, "
                f"[{self.lower:g}, {self.upper:g}]"
            )
        # The nudge keeps round-off from moving a face into the cell below.
        return min(int((coordinate - self.lower) / self.spacing + 1e-9), self.size - 1)


@dataclass(init=False)
class Grid:
    """Cell counts, the faces of the domain, and the names of the periodic axes, such as "xy"."""

    x: Axis
    y: Axis
    z: Axis

    def __init__(
        self,
        nx: int = 1,
        ny: int = 1,
        nz: int = 1,
        *,
        x: tuple[float, float] = (0, 1),
        y: tuple[float, float] = (0, 1),
        z: tuple[float, float] = (0, 1),
        periodic: str = "",
    ) -> None:
        if not set(periodic) <= set("xyz"):
            raise InputError(f'periodic must name axes, as in "xy", not {periodic!r}')
        self.x, self.y, self.z = (
            Axis(name, size, float(lower), float(upper), name in periodic)
            for name, size, (lower, upper) in zip("xyz", (nx, ny, nz), (x, y, z))
        )

    @classmethod
    def from_config(cls, config: Config) -> "Grid":
        nx, ny, nz = (look_up(config, f"grid.{key}", 1) for key in SIZE_KEYS.values())
        x, y, z = (
            (look_up(config, f"grid.{name}_min", 0), look_up(config, f"grid.{name}_max", 1))
            for name in "xyz"
        )
        periodic = "".join(name for name in "xyz" if look_up(config, f"domain.periodic.{name}"))
        return cls(nx, ny, nz, x=x, y=y, z=z, periodic=periodic)

    def to_config(self) -> Config:
        keys: Config = {}
        for axis in (self.x, self.y, self.z):
            keys[SIZE_KEYS[axis.name]] = int(axis.size)
            keys[f"{axis.name}_min"] = axis.lower
            keys[f"{axis.name}_max"] = axis.upper
        periodic = {axis.name: axis.periodic for axis in (self.x, self.y, self.z)}
        return {"grid": keys, "domain": {"periodic": periodic}}

    def __getitem__(self, name: str) -> Axis:
        return {"x": self.x, "y": self.y, "z": self.z}[name]

    @property
    def axes(self) -> tuple[Axis, Axis, Axis]:
        """In the order of an array's dimensions: z, y, x."""
        return self.z, self.y, self.x

    @property
    def shape(self) -> Shape:
        return tuple(axis.size for axis in self.axes)

    @property
    def coordinates(self) -> tuple[Array, Array, Array]:
        """The cell centres x, y and z, each shaped to broadcast against a field."""
        return (
            self.x.centres[None, None, :],
            self.y.centres[None, :, None],
            self.z.centres[:, None, None],
        )

    def resized(self, nx: int | None, ny: int | None, nz: int | None) -> "Grid":
        """The same domain with other cell counts. None keeps a count."""
        axes = (self.x, self.y, self.z)
        sizes = (axis.size if size is None else size for axis, size in zip(axes, (nx, ny, nz)))
        x, y, z = ((axis.lower, axis.upper) for axis in axes)
        periodic = "".join(axis.name for axis in axes if axis.periodic)
        return Grid(*sizes, x=x, y=y, z=z, periodic=periodic)
