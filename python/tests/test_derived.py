import numpy as np
import pytest
from files import GAMMA, coordinates, random_fields, still_gas
from numpy.testing import assert_allclose, assert_array_equal

import kmiso
from kmiso.storage import StoredField


def test_pointwise_fields(snapshot_of):
    gas = {"density": 2, "specific_energy": 5, "velocity_x": 3, "velocity_z": -4}
    snapshot = snapshot_of(still_gas((1, 1, 2), **gas, magnetic_y=5, magnetic_z=12))
    expected = {
        "pressure": 4,
        "temperature": 2,
        "speed": 5,
        "magnetic_strength": 13,
        "kinetic_energy": 25,
        "magnetic_energy": 169 / (8 * np.pi),
        "sound_speed": np.sqrt(2 * GAMMA),
        "alfven_speed": 13 / np.sqrt(8 * np.pi),
        "plasma_beta": 32 * np.pi / 169,
        "sonic_mach": 5 / np.sqrt(2 * GAMMA),
        "alfven_mach": 5 * np.sqrt(8 * np.pi) / 13,
    }
    assert {name: snapshot[name][0, 0, 0] for name in expected} == pytest.approx(expected)
    atomic_mass, boltzmann = 1.660539067e-24, 1.380649e-16
    assert_allclose(snapshot.temperature(0.6), 2 * 0.6 * atomic_mass / boltzmann)


def test_extremes_need_no_warning(snapshot_of):
    assert np.isposinf(snapshot_of(still_gas((1, 1, 2)))["plasma_beta"]).all()
    strong = snapshot_of(still_gas((1, 1, 2), magnetic_x=1e30), dtype="f4")
    assert_allclose(strong["magnetic_strength"], 1e30)


@pytest.mark.parametrize("vector, curl", [("velocity", "vorticity"), ("magnetic", "current")])
def test_the_curl_of_a_quadratic_is_exact_up_to_the_walls(snapshot_of, vector, curl):
    x, y, z = coordinates((3, 5, 6))
    components = {f"{vector}_x": y * z**2, f"{vector}_y": x**2 * z, f"{vector}_z": x * y**2}
    snapshot = snapshot_of(still_gas(x.shape, **components))
    exact = [2 * x * y - x**2, 2 * y * z - y**2, 2 * x * z - z**2]
    assert_allclose([snapshot[f"{curl}_{axis}"][...] for axis in "xyz"], exact, atol=1e-12)
    assert_allclose(snapshot[curl], np.linalg.norm(exact, axis=0))


def test_derivatives_wrap_around_periodic_axes(snapshot_of):
    x, _, z = coordinates((8, 1, 10))
    state = still_gas(x.shape, magnetic_y=np.sin(np.pi * x + 4 * np.pi * z + 1))
    snapshot = snapshot_of(state, periodic="xz")
    wave = np.cos(np.pi * x + 4 * np.pi * z + 1)
    assert_allclose(snapshot["current_z"], wave * np.sin(np.pi * 0.2) / 0.2)
    assert_allclose(snapshot["current_x"], -wave * np.sin(np.pi / 4) * 16)


@pytest.mark.parametrize("seed", range(12))
def test_any_slice_equals_that_slice_of_the_whole(snapshot_of, seed):
    random = np.random.default_rng(seed)
    shape = tuple(random.choice([1, 2, 3, 7], 3).tolist())
    periodic = "".join(axis for axis in "xyz" if random.random() < 0.5)
    snapshot = snapshot_of(random_fields(shape, seed), periodic=periodic, chunked=seed % 4 == 0)

    def part(size):
        start = random.integers(-size, size)
        return start if random.random() < 0.5 else slice(start, None, random.choice([-2, 1, 3]))

    for name in snapshot:
        whole = snapshot[name][...]
        for _ in range(3):
            key = tuple(map(part, shape))
            assert_array_equal(snapshot[name][key], whole[key], f"{name}{key}")


@pytest.mark.parametrize(
    "periodic, index, planes", [("", 4, {3, 4, 5}), ("", 0, {0, 1, 2}), ("x", 0, {8, 0, 1})]
)
def test_a_derivative_reads_only_neighbours(snapshot_of, monkeypatch, periodic, index, planes):
    read, seen = StoredField.read, set()

    def spy(stored, region):
        seen.update(region[2])
        return read(stored, region)

    monkeypatch.setattr(StoredField, "read", spy)
    field = snapshot_of(random_fields((3, 3, 9)), periodic=periodic)["current"]
    assert not seen
    field[:, :, index]
    assert seen == planes


def test_a_slice_refuses_what_it_cannot_give(snapshot_of):
    state = random_fields((5, 4, 3))
    plane = {name: state[name][2:3] for name in ("density", "magnetic_x", "magnetic_y")}
    sliced = snapshot_of(plane, whole=(5, 4, 3), slice="z")
    assert list(sliced) == [*plane, "current_z"]
    assert_array_equal(sliced["current_z"][0], snapshot_of(state)["current_z"][2])
    with pytest.raises(kmiso.InputError, match="current_y.*derivative along z"):
        sliced["current_y"]
    with pytest.raises(kmiso.InputError, match="pressure.*does not hold specific_energy"):
        sliced["pressure"]


def test_means_give_only_linear_fields(snapshot_of):
    state = random_fields((5, 4, 3))
    means = {name: values.mean(axis=0, keepdims=True) for name, values in state.items()}
    averaged, whole = snapshot_of(means, whole=(5, 4, 3), mean="z"), snapshot_of(state)
    assert set(averaged) - set(state) == {"temperature", "current_z", "vorticity_z"}
    for name in averaged:
        assert_allclose(averaged[name][0], whole[name].mean(axis=0))
    with pytest.raises(kmiso.InputError, match="pressure.*not linear"):
        averaged["pressure"]
    with pytest.raises(kmiso.InputError, match="means"):
        kmiso.magnetic_spectrum(averaged)
