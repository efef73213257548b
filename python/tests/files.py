"""Writes files in the program's layout, without the package."""

import h5py
import numpy as np
import yaml

FIELDS = (
    *("density", "velocity_x", "velocity_y", "velocity_z"),
    *("magnetic_x", "magnetic_y", "magnetic_z", "specific_energy", "cleaning"),
)
GAMMA = 1.4
LOWER = {"x": -1.0, "y": 0.0, "z": 2.0}
LENGTH = {"x": 2.0, "y": 1.0, "z": 0.5}


def centres(axis, size):
    return LOWER[axis] + (np.arange(size) + 0.5) * LENGTH[axis] / size


def coordinates(shape):
    z, y, x = np.meshgrid(*map(centres, "zyx", shape), indexing="ij")
    return x, y, z


def random_fields(shape, seed=0):
    random = np.random.default_rng(seed)
    fields = {name: random.normal(size=shape) for name in FIELDS}
    return fields | {name: np.exp(fields[name]) for name in ("density", "specific_energy")}


def still_gas(shape, **fields):
    state = dict.fromkeys(FIELDS, 0.0) | {"density": 1.0, "specific_energy": 1.0} | fields
    return {name: np.broadcast_to(values, shape) for name, values in state.items()}


def write_snapshot(path, fields, *, periodic="", whole=None, dtype="f8", chunked=False, **extra):
    """`whole` is the run's shape, for a light output; `extra` holds more root attributes."""
    shape = next(iter(fields.values())).shape
    grid = dict(zip(("k_size", "j_size", "i_size"), whole or shape))
    for axis in "xyz":
        grid |= {f"{axis}_min": LOWER[axis], f"{axis}_max": LOWER[axis] + LENGTH[axis]}
    config = {
        "problem": {"name": "example"},
        "grid": grid,
        "domain": {"periodic": {axis: axis in periodic for axis in "xyz"}},
        "eos": {"gm": GAMMA},
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    with h5py.File(path, "w") as file:
        attributes = {"format_version": 1, "time": 0.0, "step": 0, "config": yaml.dump(config)}
        file.attrs.update(attributes | extra)
        for axis, size in zip("zyx", shape):
            file[axis] = centres(axis, size)
            file[axis].make_scale(axis)
        for name, values in fields.items():
            dataset = file.create_dataset(name, data=values, dtype=dtype, fletcher32=chunked)
            for dimension, axis in zip(dataset.dims, "zyx"):
                dimension.attach_scale(file[axis])
    return path
