import tracemalloc

import numpy as np
import pytest
from files import coordinates, random_fields, still_gas
from numpy.testing import assert_allclose

import kmiso


def conserved(snapshot):
    density = snapshot["density"][...]
    carried = ("velocity_x", "velocity_y", "velocity_z", "specific_energy")
    return [density.mean(), snapshot["magnetic_y"].mean()] + [
        (density * snapshot[name][...]).mean() for name in carried
    ]


@pytest.mark.parametrize("seed", range(20))
def test_any_ratio_conserves_and_makes_no_new_extremes(snapshot_of, tmp_path, seed):
    random = np.random.default_rng(seed)
    shape, (nz, ny, nx) = random.integers(1, 10, (2, 3)).tolist()
    state = random_fields(shape, seed)
    state["density"] **= 8
    old = snapshot_of(state, periodic="xz" if seed % 2 else "y")
    new = kmiso.resample(old, tmp_path / "new.h5", nx=nx, ny=ny, nz=nz)
    assert (new.shape, new.grid) == ((nz, ny, nx), old.grid.resized(nx, ny, nz))
    assert_allclose(conserved(new), conserved(old), rtol=1e-11)
    for name in ("density", "pressure", "velocity_x", "magnetic_z"):
        low, high = old[name].min(), old[name].max()
        assert low - 1e-12 * abs(low) <= new[name].min()
        assert new[name].max() <= high + 1e-12 * abs(high)


def test_a_contact_keeps_its_pressure_and_velocity(snapshot_of, tmp_path):
    density = random_fields((1, 5, 7))["density"]
    state = still_gas(density.shape, density=density, specific_energy=5 / density, velocity_x=3)
    new = kmiso.resample(snapshot_of(state), tmp_path / "new.h5", nx=16, ny=3)
    assert_allclose(new["pressure"], 2)
    assert_allclose(new["velocity_x"], 3)


def test_smooth_fields_converge_at_second_order(snapshot_of, tmp_path):
    def wave(size):
        phase = np.pi * coordinates((1, 1, size))[0]
        return still_gas(phase.shape, density=2 + np.sin(phase), velocity_x=np.cos(phase))

    def error(size, name):
        old = snapshot_of(wave(size), periodic="x")
        new = kmiso.resample(old, tmp_path / "new.h5", nx=size * 5 // 2)
        return np.abs(new[name] - wave(size * 5 // 2)[name]).max()

    for name in ("density", "velocity_x"):
        assert error(32, name) > 3.5 * error(64, name)


def test_a_periodic_axis_has_no_seam(snapshot_of, tmp_path):
    state = random_fields((1, 9, 2))
    shifted = {name: np.roll(values, 3, axis=1) for name, values in state.items()}
    a = kmiso.resample(snapshot_of(state, periodic="y"), tmp_path / "a.h5", ny=12)
    b = kmiso.resample(snapshot_of(shifted, periodic="y"), tmp_path / "b.h5", ny=12)
    for name in a.fields:
        assert_allclose(np.roll(a[name], 4, axis=1), b[name])


def test_only_a_few_fields_are_held(snapshot_of, tmp_path):
    old = snapshot_of(random_fields((48, 48, 48)))
    tracemalloc.start()
    new = kmiso.resample(old, tmp_path / "new.h5", nx=50, ny=50, nz=50)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5 * new["density"][...].nbytes


def test_refusals_leave_the_folder_as_it_was(snapshot_of, tmp_path):
    state = random_fields((1, 2, 3))
    cases = [
        (snapshot_of(state), "snapshot.0.h5", "overwrite=True"),
        (snapshot_of(state, whole=(4, 2, 3), slice="z"), "new.h5", "full snapshot"),
        (snapshot_of({"density": state["density"]}), "new.h5", "specific_energy"),
        (snapshot_of(state | {"density": -state["density"]}), "new.h5", "positive"),
    ]
    before = set(tmp_path.iterdir())
    for source, name, cause in cases:
        with pytest.raises(kmiso.InputError, match=cause):
            kmiso.resample(source, tmp_path / name, nx=6)
    assert set(tmp_path.iterdir()) == before
