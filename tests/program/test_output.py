import os

import h5py
import numpy as np
import pytest
from conftest import FIELDS, ODD, contents, history, read


@pytest.mark.parametrize("precision, dtype", [("double", "float64"), ("float", "float32")])
def test_a_snapshot_describes_itself(case, precision, dtype):
    vortex = case("mhd2d_vortex")
    vortex.run(*ODD, f"precision={precision}", "io.n_output_digits=3")
    first = read(vortex.output / "snapshot.000.h5")
    assert (first["format_version"], first["time"], first["step"]) == (1, 0, 0)
    assert "i_size: 37" in first["config"] and first["kmiso_version"]
    assert all(first[name].shape == (1, 29, 37) and first[name].dtype == dtype for name in FIELDS)
    np.testing.assert_allclose(first["x"], (np.arange(37) + 0.5) / 37)
    assert list(first["z"]) == [0.5]
    expected = -np.sin(2 * np.pi * first["y"])
    np.testing.assert_allclose(first["velocity_x"][0, :, 3], expected, atol=1e-7)


@pytest.mark.parametrize("ranks", [1, 2])
def test_xarray_finds_the_coordinates(case, ranks):
    pytest.importorskip("h5netcdf")
    xarray = pytest.importorskip("xarray")
    vortex = case("mhd2d_vortex")
    vortex.run(*ODD, ranks=ranks)
    with xarray.open_dataset(vortex.snapshots()[0]) as data:
        assert data.velocity_x.dims == ("z", "y", "x")
        row = data.velocity_x.sel(y=0.25, method="nearest")
        np.testing.assert_allclose(row, -np.sin(2 * np.pi * 7.5 / 29))


def test_history_rows_can_come_between_snapshots(sod):
    sod.run("time.dt_output=1", "time.max_steps=7", "io.history_steps=3")
    assert [row["step"] for row in history(sod.output)] == ["0", "3", "6", "7"]


def test_outputs_land_on_their_times_and_on_the_end(sod):
    sod.run("time.dt_output=0.15")
    assert sod.times() == [0, 0.15, 0.2]
    rows = history(sod.output)
    assert list(rows[0])[:7] == "step,time,dt,mass,energy,kinetic_energy,magnetic_energy".split(",")
    assert [float(row["time"]) for row in rows] == [0, 0.15, 0.2]
    assert float(rows[-1]["mass"]) == pytest.approx(0.5625, abs=1e-12)
    assert float(rows[-1]["energy"]) == pytest.approx(1.375, abs=1e-12)


def test_repairs_are_reported(case):
    tube = case("hd1d_strong_shock")
    summary = tube.run("mhd.cfl_number=8", ranks=2).stdout.splitlines()[-2]
    row = history(tube.output)[-1]
    assert int(row["repaired_cells"]) > 0 and int(row["retries"]) > 0
    assert f"{row['repaired_cells']} cell-steps repaired, {row['retries']} retries" in summary
    assert float(row["floor_energy"]) >= 0 and "floor" in summary


@pytest.mark.parametrize("key", ["ep", "fh", "cs_fac", "ca_fac", "vv_fac"])
def test_no_viscosity_key_is_ignored_silently(case, key):
    name = f"mhd.artificial_viscosity.{key}"
    plain, changed = case("mhd1d_shock_tube", "plain"), case("mhd1d_shock_tube", "changed")
    assert "note" not in plain.run().stdout
    assert f"{name} under central" in changed.run(f"{name}=0.9").stdout
    assert not np.array_equal(plain.last()["density"], changed.last()["density"])
    other = changed.run(f"{name}=0.9", "mhd.scheme=hlld", "io.enabled=false")
    assert f"{name} has no effect under hlld" in other.stdout


def test_ranks_and_threads_change_no_bit_of_a_noisy_run(case):
    results = []
    for ranks, threads in [(1, 1), (1, 3), (1, 7), (2, 2), (3, 1), (4, 1)]:
        layer = case("hd2d_kelvin_helmholtz", f"{ranks}x{threads}")
        environment = {**os.environ, "OMP_NUM_THREADS": str(threads)}
        layer.run(*ODD, "grid.k_size=19", "domain.periodic.z=true", ranks=ranks, env=environment)
        results.append(b"".join(layer.last()[name].tobytes() for name in FIELDS))
    assert len(set(results)) == 1


def test_an_earlier_run_is_replaced_only_on_request(sod):
    sod.run()
    (sod.output / "snapshot.notes.h5").write_text("mine")
    before = contents(sod.output)
    assert "io.overwrite=true" in sod.run("io.continue=false", status=2).stderr
    sod.run("io.overwrite=true", "shock_tube.rol=1e308", "shock_tube.prl=1e-300", status=2)
    assert before == contents(sod.output)
    sod.run("io.overwrite=true", "time.tend=0.01")
    assert len(history(sod.output)) == 2 and len(sod.checkpoints()) == 1
    assert len(sod.snapshots()) == 3, "two new snapshots, and the user's own file"


def test_a_run_from_a_snapshot_continues_it(case):
    # The other schemes begin each run with two short steps.
    three_steps = (*ODD[:2], "time.max_steps=3", "mhd.scheme=miso")
    whole, half = case("mhd2d_vortex", "whole"), case("mhd2d_vortex", "half")
    whole.run(*ODD, "mhd.scheme=miso")
    half.run(*three_steps)
    rest = case("from_file")
    rest.run(*three_steps, f"problem.file={half.snapshots()[-1]}", ranks=2)
    assert rest.times()[0] == 0
    assert all(np.array_equal(rest.last()[name], whole.last()[name]) for name in FIELDS)


def write_state(path, **fields):
    with h5py.File(path, "w") as file:
        for name, values in fields.items():
            file[name] = values
    return (f"problem.file={path}", "grid.i_size=6", "grid.j_size=4", "time.max_steps=2")


def test_from_file_needs_only_density_and_energy(case, tmp_path):
    ones = np.ones((1, 4, 6), "float32")
    words = write_state(tmp_path / "in.h5", density=2 * ones, specific_energy=ones)
    still = case("from_file")
    still.run(*words, "domain.periodic.x=false", "domain.boundary.x=fixed")
    assert np.all(still.last()["density"] == 2) and not still.last()["velocity_x"].any()


def test_from_file_names_what_is_wrong(case, tmp_path):
    ones = np.ones((1, 4, 6))
    holed = ones.copy()
    holed[0, 3, 5] = np.nan
    start = case("from_file")
    for fields, message in [
        ({}, "no dataset specific_energy"),
        ({"specific_energy": ones.T}, "has the shape (6, 4, 1)"),
        ({"specific_energy": ones, "magnetic_y": holed}, "magnetic_y is nan in cell (5, 3, 0)"),
    ]:
        words = write_state(tmp_path / "in.h5", density=ones, **fields)
        assert message in start.run(*words, ranks=2, status=2).stderr
    assert "as an HDF5 file" in start.run(f"problem.file={start.config}", status=2).stderr
    assert not start.output.exists()


def test_from_file_never_overwrites_its_input(case):
    vortex = case("mhd2d_vortex")
    vortex.run(*ODD)
    words = (*ODD, f"problem.file={vortex.snapshots()[-1]}", "io.overwrite=true")
    assert "its own input" in case("from_file").run(*words, status=2).stderr
