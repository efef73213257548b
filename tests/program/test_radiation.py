"""Radiative heating as the program gives it: tables, bins, outputs and restarts."""

import shutil

import h5py
import numpy as np
import pytest
from conftest import bits, history, launch, read

from kmiso import tables

SMALL = {"grid.i_size": 16, "grid.x_max": 7.5e7, "photosphere.v_amp": 1e5, "time.max_steps": 6}
THREE_D = {"grid.j_size": 8, "grid.y_max": 4e7, "domain.periodic.y": "true"}
GAS = "eos_table_roen_blend.tbl"
SIGMA = 5.670374419e-5


@pytest.fixture(scope="module")
def solar(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    launch("tables", folder)
    return folder


@pytest.fixture
def photosphere(case, solar):
    """Runs a narrow box. Keys that are None are left out."""

    def run(folder, keys=None, **options):
        example = case("rhd2d_photosphere", folder)
        keys = SMALL | {"photosphere.input_data": solar} | (keys or {})
        words = [f"{key}={value}" for key, value in keys.items() if value is not None]
        example.result = example.run(*words, **options)
        return example

    return run


def effective_temperatures(example):
    return np.array([float(row["effective_temperature"]) for row in history(example.output)])


def write_bins(path, solar, factors, shares):
    gas = tables.GasTable(solar / GAS)
    opacities = [factor * gas.table.arrays["op"] for factor in factors]
    tables.write_opacity_bins(path, gas, opacities, shares)
    return {"rt.bins": path}


def test_the_envelope_shines_as_eddingtons_atmosphere(photosphere):
    keys = {"grid.i_size": 1, "grid.k_size": 600, "grid.z_min": -5e7, "grid.z_max": 1e8}
    column = photosphere("a", keys | {"time.max_steps": 0, "photosphere.input_data": None})
    # Its 24 rays carry 1.6% more flux. Convection flattens the deeper layers a little.
    assert effective_temperatures(column)[0] == pytest.approx(5772 * 1.016**0.25, rel=0.004)


@pytest.mark.parametrize("scheme", ["central", "miso", "hlld"])
@pytest.mark.parametrize("precision, bound", [("double", 0.02), ("float", 0.03)])
def test_the_gas_loses_what_leaves_the_top(photosphere, scheme, precision, bound):
    keys = {"mhd.scheme": scheme, "precision": precision, "grid.k_size": 256, "time.tend": 0.02}
    keys |= {"grid.z_min": -5e7, "photosphere.v_amp": 0}
    bright, dark = photosphere("a", keys), photosphere("b", keys | {"rt.heating": "false"})
    lost = float(history(dark.output)[-1]["energy"]) - float(history(bright.output)[-1]["energy"])
    flux = SIGMA * effective_temperatures(bright)[0] ** 4
    assert lost == pytest.approx(flux * 7.5e7 * 4.6875e6 * 0.02, rel=bound)
    assert "mean_intensity" in bright.last() and "mean_intensity" not in dark.last()


def test_a_step_is_shorter_than_the_relaxation_of_thin_gas(case, tmp_path):
    """Spiegel's rate for a thin gas is 16σT³κ over the heat capacity."""
    axis = np.geomspace(1e-9, 1e3, 4)
    tables.write_gas_table(
        tmp_path / "gas.tbl",
        axis,
        axis,
        pressure=lambda density, energy: 0.4 * density * energy,
        sound_speed=lambda density, energy: np.sqrt(0.56 * energy),
        temperature=lambda density, energy: 1000 * energy,
        opacity=2,
    )
    gas = case("uniform")
    words = ["uniform.density=1e-6", "uniform.pressure=4e-7", f"eos.table={tmp_path}/gas.tbl"]
    words += ["grid.i_size=1", "grid.j_size=1", "grid.k_size=8", "domain.periodic.z=false"]
    gas.run(*words, "rt.heating=true", "mhd.scheme=miso", "time.max_steps=1")
    assert gas.last()["time"] == pytest.approx(1.5 / (16 * SIGMA * 1e9 * 2 * 1000), rel=1e-9)


def test_the_open_bottom_holds_the_mass_and_the_entropy_of_upflows(photosphere, solar):
    run = photosphere("a", {"time.max_steps": None, "grid.i_size": 48, "grid.x_max": 3e8})
    masses = [float(row["mass"]) for row in history(run.output)]
    assert masses == pytest.approx([masses[0]] * len(masses), rel=0.02)
    gas, first, last = tables.GasTable(solar / GAS), read(run.snapshots()[0]), run.last()
    entropy = [gas.entropy(state["density"], state["specific_energy"]) for state in (first, last)]
    rising = last["velocity_z"][0] > last["velocity_z"][0].std()
    # The surface has 9% less.
    assert entropy[1][0][rising] == pytest.approx(entropy[0][0, 0, 0], rel=5e-4)


def test_equal_bins_are_grey(photosphere, solar, tmp_path):
    def cool(density, temperature):
        return 0.7 / (1 + temperature / 6000)

    shares = [cool, lambda *state: 0.7 - cool(*state), 0.3]
    keys = {"rt.tolerance": 1e-13}
    grey = photosphere("a", keys)
    binned = photosphere("b", keys | write_bins(tmp_path / "b.tbl", solar, [1, 1, 1], shares))
    assert effective_temperatures(binned) == pytest.approx(effective_temperatures(grey), rel=1e-12)
    for name in ("specific_energy", "mean_intensity", "vertical_intensity"):
        assert binned.last()[name] == pytest.approx(grey.last()[name], rel=1e-11)


def test_each_bin_sees_its_own_depth(photosphere, solar, tmp_path):
    """A picket fence, against the formal solution along the vertical."""
    keys = {"grid.i_size": 1, "grid.k_size": 1500, "grid.z_min": -5e7, "grid.z_max": 1e8}
    keys |= write_bins(tmp_path / "b.tbl", solar, [1, 30], [0.8, 0.2]) | {"time.max_steps": 0}
    state = {name: np.ravel(value) for name, value in photosphere("a", keys).last().items()}
    opacity = tables.GasTable(solar / GAS).opacity(state["density"], state["specific_energy"])
    thickness = (state["density"] * opacity)[::-1] * 1e5
    faces = np.concatenate([[0], np.cumsum(thickness)])
    source = SIGMA / np.pi * state["temperature"][::-1] ** 4
    expected = sum(
        share * -np.diff(np.exp(-factor * faces)) @ source
        for factor, share in ((1, 0.8), (30, 0.2))
    )
    assert state["vertical_intensity"][-1] == pytest.approx(expected, rel=1e-3)


each_binned_run = pytest.mark.parametrize("ranks, precision", [(1, "float"), (4, "double")])


@pytest.fixture
def binned_keys(solar, tmp_path, precision):
    keys = THREE_D | write_bins(tmp_path / "b.tbl", solar, [1, 9], [0.8, 0.2])
    keys |= {"precision": precision, "photosphere.seed_field": 100, "rt.tolerance": 0.03}
    return keys | {"mpi.x_procs": 2, "mpi.z_procs": 2}


@each_binned_run
def test_a_restart_has_the_same_bits(photosphere, binned_keys, ranks):
    keys = binned_keys
    whole = photosphere("a", keys, ranks=ranks)
    broken = photosphere("b", keys | {"time.max_steps": 2}, ranks=ranks)
    photosphere("b", keys | {"time.max_steps": 4}, ranks=ranks)
    for checkpoint in broken.checkpoints():
        checkpoint.unlink()
    assert "snapshot" in photosphere("b", keys, ranks=ranks).result.stdout
    assert bits(broken.snapshots()[-1]) == bits(whole.snapshots()[-1])
    for name in ("mean_intensity", "vertical_intensity", "warm_start"):
        assert np.array_equal(broken.last()[name], whole.last()[name])


@each_binned_run
def test_xarray_opens_a_snapshot_with_a_warm_start(photosphere, binned_keys, ranks):
    pytest.importorskip("h5netcdf")
    xarray = pytest.importorskip("xarray")
    whole = photosphere("a", binned_keys, ranks=ranks)
    assert "warm_start" in whole.last()
    with xarray.open_dataset(whole.snapshots()[0], engine="h5netcdf") as opened:
        assert float(opened["magnetic_z"].mean()) == 100


def test_other_ranks_go_on_within_the_tolerance(photosphere):
    keys = THREE_D | {"rt.tolerance": 1e-10}
    whole = photosphere("a", keys).last()
    photosphere("b", keys | {"time.max_steps": 3, "mpi.z_procs": 3}, ranks=3)
    moved = photosphere("b", keys | {"mpi.y_procs": 2}, ranks=2).last()
    for name in ("density", "specific_energy", "mean_intensity", "vertical_intensity"):
        assert moved[name] == pytest.approx(whole[name], rel=1e-9)


def test_a_damaged_warm_start_is_passed_over(photosphere):
    run = photosphere("a", {"time.max_steps": 2})
    for path in (run.checkpoints()[-1], run.snapshots()[-1]):
        with h5py.File(path, "r+") as file:
            file["warm_start"][7] += 1
    assert "warm_start does not match" in photosphere("a").result.stdout


def test_a_light_output_has_the_emergent_intensity(photosphere):
    keys = {"dt": 100, "fields": "[vertical_intensity, temperature]", "slice.z": 5e7}
    run = photosphere("a", {f"io.outputs.top.{key}": value for key, value in keys.items()})
    top = read(sorted(run.output.rglob("top.*.h5"))[-1])
    for name in ("vertical_intensity", "temperature"):
        assert np.array_equal(top[name], run.last()[name][-1:])
    assert "mean_intensity" in (run.output / "snapshot.xdmf").read_text()


@pytest.mark.parametrize(
    "keys, status, message",
    [
        ({"rt.max_iters": 1}, 1, "did not converge"),
        ({"rt.num_rays": 1}, 2, "8 or more"),
        ({"domain.periodic.x": "false"}, 2, "x and y periodic"),
        ({"grid.z_max": 3e8}, 2, "stratification_miso.tbl covers the heights"),
        ({"photosphere.input_data": "absent"}, 2, f"absent/{GAS}"),
        ({"eos.table": "solar"}, 2, "own equation of state"),
    ],
)
def test_what_cannot_work_is_named(photosphere, keys, status, message):
    run = photosphere("a", keys, status=status, ranks=2)
    assert message in run.result.stderr and not run.output.exists()


def test_a_missing_opacity_is_named(photosphere, solar, tmp_path):
    gas = tables.GasTable(solar / GAS)
    gap = [lambda density, temperature: np.where(temperature > 15000, np.inf, 1)]
    tables.write_opacity_bins(tmp_path / "b.tbl", gas, gap, [1])
    run = photosphere("a", {"rt.bins": tmp_path / "b.tbl", "mpi.z_procs": 2}, status=2, ranks=2)
    assert "b.tbl has no opacity for density" in run.result.stderr


def test_a_table_that_changed_in_place_is_told(photosphere, solar, tmp_path):
    shutil.copytree(solar, tmp_path / "own")
    keys = {"photosphere.input_data": tmp_path / "own"}
    photosphere("a", keys | {"time.max_steps": 1})
    table = tables.read(solar / GAS)
    arrays = table.arrays | {"op": 2 * table.arrays["op"]}
    tables.write(tmp_path / "own" / GAS, table.kind, arrays, overwrite=True)
    assert "changed eos.table_checksum" in photosphere("a", keys).result.stdout


def test_a_second_searchlight_does_not_pass_off_the_first(case):
    searchlight = case("rt2d_searchlight")
    searchlight.run()
    assert "io.overwrite" in searchlight.run("searchlight.abs_coeff=5", status=2).stderr


def test_tables_are_not_overwritten(solar):
    assert "exists" in launch("tables", solar, status=2).stderr
