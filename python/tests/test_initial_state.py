import h5py
import numpy as np
import pytest
from files import FIELDS, still_gas, write_snapshot
from numpy.testing import assert_allclose, assert_array_equal

import kmiso

GAS = {"density": 1, "specific_energy": 1}


def test_the_file_has_the_layout_of_a_snapshot(tmp_path):
    grid = kmiso.Grid(4, 3, x=(-1e-5, 1e20), periodic="y")
    x, y, _ = grid.coordinates
    state = kmiso.write_initial_state(tmp_path / "a.h5", grid, density=y, pressure=x, gamma=1.5)
    with h5py.File(tmp_path / "a.h5") as file:
        assert {file[name].shape for name in FIELDS} == {(1, 3, 4)}
        assert_allclose(file["specific_energy"], 2 * x / y)
    assert (state.grid, state.gamma, state["speed"].max()) == (grid, 1.5, 0)
    assert [path.name for path in tmp_path.iterdir()] == ["a.h5"]


@pytest.mark.parametrize(
    "grid, given, placed",
    [
        (None, (4,), (1, 1, 4)),
        (None, (3, 3), (1, 3, 3)),
        (kmiso.Grid(nz=4), (4,), (4, 1, 1)),
        (kmiso.Grid(nx=3, nz=3), (3, 3), (3, 1, 3)),
        (kmiso.Grid(nx=4, nz=3), (3, 1), (3, 1, 1)),
        (kmiso.Grid(4, 3, 2), (3,), (1, 3, 1)),
        (kmiso.Grid(3, 3), (3, 1), (1, 3, 1)),
        (kmiso.Grid(nx=3, nz=3), (3, 1), (3, 1, 1)),
        (kmiso.Grid(nx=3, nz=3), (1, 3), (1, 1, 3)),
        (kmiso.Grid(3, 3, 3), (3, 1, 1), (3, 1, 1)),
    ],
)
def test_arrays_lie_along_the_axes_that_they_fit(tmp_path, grid, given, placed):
    values = np.random.default_rng(0).random(given)
    state = kmiso.write_initial_state(tmp_path / "a.h5", grid, **GAS, velocity_x=values)
    assert state.shape == (grid.shape if grid else placed)
    assert_array_equal(state["velocity_x"], np.broadcast_to(values.reshape(placed), state.shape))


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (GAS | {"vx": 1}, "unknown field 'vx'"),
        ({"specific_energy": 1}, "needs density"),
        ({"density": 1}, "either pressure or specific_energy"),
        (GAS | {"pressure": 1, "gamma": 2}, "not both"),
        ({"density": 1, "pressure": 1}, "needs gamma"),
        ({"density": 1, "pressure": 1, "gamma": 1}, "gamma must"),
        ({"density": 1, "pressure": -1, "gamma": 2}, "pressure must be finite and positive"),
        (GAS | {"density": [1, 1, 0, 1]}, r"density .* is 0.0 at \(k, j, i\) = \(0, 0, 2\)"),
        (GAS | {"magnetic_x": np.nan}, "magnetic_x must be finite"),
        (GAS | {"magnetic_x": 1j}, "real numbers"),
        (GAS | {"density": np.ma.masked_equal([1, 2, 3, 4], 2)}, "masked"),
        (GAS | {"density": np.ones((4, 3))}, "does not fit"),
        (GAS | {"density": np.ones(3)}, r"reshape to \(1, 3, 1\) or \(3, 1, 1\)"),
        (GAS | {"grid": None}, "needs a grid"),
        (GAS | {"grid": (1, 2, 3)}, "kmiso.Grid"),
        ({"grid": None, "density": [1, 2], "specific_energy": [1, 2, 3]}, "do not broadcast"),
    ],
)
def test_bad_states_are_refused(tmp_path, arguments, cause):
    with pytest.raises(kmiso.InputError, match=cause):
        kmiso.write_initial_state(tmp_path / "a.h5", **{"grid": kmiso.Grid(4, 3, 3)} | arguments)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("arguments", [{"nx": 0}, {"ny": 2.5}, {"z": (1, 1)}, {"periodic": "i"}])
def test_bad_grids_are_refused(arguments):
    with pytest.raises(kmiso.InputError, match=f"^{next(iter(arguments))} must"):
        kmiso.Grid(**arguments)


def test_only_its_own_files_are_replaced_unasked(tmp_path):
    path = write_snapshot(tmp_path / "snapshot.0.h5", still_gas((1, 1, 2)))
    with pytest.raises(kmiso.InputError, match="overwrite=True"):
        kmiso.write_initial_state(path, kmiso.Grid(3), **GAS)
    assert kmiso.open(path).shape == (1, 1, 2)
    assert kmiso.write_initial_state(path, kmiso.Grid(3), overwrite=True, **GAS).shape == (1, 1, 3)
    assert kmiso.write_initial_state(path, kmiso.Grid(4), **GAS).shape == (1, 1, 4)
