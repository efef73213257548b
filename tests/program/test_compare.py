"""Plants a difference of each kind in a snapshot, and expects its name."""

import random
import shutil

import h5py
import numpy as np
import pytest
from conftest import FIELDS, ODD, Case, launch

CUBE = [f"grid.{axis}_size=24" for axis in "ijk"]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """Noisy, with walls in y, from two ranks that split z."""
    layer = Case(tmp_path_factory.mktemp("compare"), "hd2d_kelvin_helmholtz")
    layer.run(*CUBE, "domain.periodic.z=true", "mpi.z_procs=2", "time.max_steps=3", ranks=2)
    return layer.snapshots()[-1]


@pytest.fixture
def compare(original, tmp_path):
    def with_change(change, fields=FIELDS, status=1, options=(), **attributes):
        copy = shutil.copy(original, tmp_path / "changed.h5")
        with h5py.File(copy, "r+") as file:
            changed = {name: change(file[name][...]) for name in fields}
            for name, values in changed.items():
                del file[name]
                file[name] = values
            file.attrs.update(attributes)
        return launch("compare", original, copy, *options, status=status).stdout

    return with_change


def bump(place, amount=1e-6):
    def change(values):
        values[place] += amount
        return values

    return change


def test_identical_and_round_off(compare):
    assert "pattern: identical" in compare(np.copy, status=0)
    assert "pattern: round-off" in compare(lambda values: values * (1 + 1e-15), status=0)
    assert "pattern: round-off" in compare(np.float32, status=0)
    assert "pattern: round-off" in compare(bump(..., 1e-16), ["velocity_z"], status=0)
    assert "round-off" not in compare(lambda values: values * (1 + 1e-9))
    assert "within the tolerance" in compare(bump(...), ["density"], 0, ["--tolerance", "1e-5"])


def test_the_norms_and_the_worst_cell(compare):
    report = compare(bump(np.s_[6, 11, 17], 0.5), ["density"])
    row = next(line for line in report.splitlines() if line.startswith("density"))
    assert [float(word) for word in row.split()[1:4]] == pytest.approx(
        [0.5 / 24**3, 0.5 / 24**1.5, 0.5], rel=0.01
    )
    assert "* (17, 11, 6)" in row and "only in 1 cell(s)" in report
    assert "pattern: not finite" in compare(bump(np.s_[6, 11, 17], np.nan), ["cleaning"])


@pytest.mark.parametrize(
    "place, pattern",
    [
        (np.s_[:, :2], "only near physical boundaries, within 2"),
        (np.s_[3:9, -1], "only near physical boundaries, within 1"),
        (np.s_[10:14], "only at rank boundaries or periodic ends, within 2"),
        (np.s_[:, :, -1], "only at rank boundaries or periodic ends, within 1"),
        (np.s_[...], "different from the first step"),
    ],
)
def test_where_the_difference_lies(compare, place, pattern):
    report = compare(bump(place), ["density", "velocity_y"])
    assert f"pattern: {pattern}" in report and "likely cause" in report


def test_any_shift(compare):
    choose = random.Random(7)
    for _ in range(10):
        axis, shift = choose.randrange(3), choose.choice([-11, -2, -1, 1, 2, 3, 7])
        report = compare(lambda values: np.roll(values, shift, axis))
        assert f"shifted by {shift:+} cell(s) along {'zyx'[axis]}" in report


@pytest.mark.parametrize(
    "axes, names", [((1, 2), "x and y"), ((0, 2), "x and z"), ((0, 1), "y and z")]
)
def test_any_transposition(compare, axes, names):
    assert f"transposed in {names}" in compare(lambda values: values.swapaxes(*axes))


def test_a_tube_along_another_axis_is_transposed_with_its_vectors(case):
    along_x, along_z = case("hd1d_shock_tube", "x"), case("hd1d_shock_tube", "z")
    along_x.run()
    along_z.run("grid.i_size=1", "grid.k_size=128", "domain.periodic.z=false")
    report = launch("compare", along_x.snapshots()[-1], along_z.snapshots()[-1], status=1).stdout
    assert "grid: differs: 128 x 1 x 1 and 1 x 1 x 128" in report
    assert "transposed in x and z, with the vectors' components" in report


def test_a_stray_cell_is_neither_a_shift_nor_a_halo(case, tmp_path):
    flow = case("uniform")
    flow.run("time.max_steps=2")
    for place in [(0, 13, 10), (0, 13, 2)]:
        with h5py.File(shutil.copy(flow.snapshots()[-1], tmp_path / "b.h5"), "r+") as file:
            file["density"][place] += 1e-3
        assert (
            "only in 1 cell(s)"
            in launch("compare", flow.snapshots()[-1], tmp_path / "b.h5", status=1).stdout
        )


def test_means_that_cancel_agree_across_rank_layouts(case):
    runs = [case("mhd2d_vortex", name) for name in "ab"]
    for ranks, vortex in enumerate(runs, 1):
        vortex.run(*ODD, "io.outputs.m.dt=1", "io.outputs.m.mean=[x,y]", ranks=ranks)
    assert (
        "round-off"
        in launch("compare", *(run.output / "outputs/m.00000001.h5" for run in runs)).stdout
    )


@pytest.mark.parametrize("name, change", [("density", 1e-6), ("mask", 1)])
def test_each_dataset_of_a_foreign_file_has_its_own_precision(tmp_path, name, change):
    for path in ("a.h5", "b.h5"):
        with h5py.File(tmp_path / path, "w") as file:
            file.attrs.update(config="a: b: c", time="noon")
            file["density"], file["mask"] = np.ones((1, 1, 9)), np.full((1, 1, 9), 10**6, "int32")
            file["lost"] = h5py.SoftLink("/nowhere")
            file[name][...] += change * (path == "b.h5")
    launch("compare", tmp_path / "a.h5", tmp_path / "b.h5", status=1)


def test_another_time_is_a_difference(compare):
    assert "time: differs" in compare(np.copy, time=7.0)


@pytest.mark.parametrize(
    "first, then, status, pattern",
    [
        ("precision=float", "precision=float", 0, "round-off"),
        ("mhd.cfl_number=0.7", "mhd.cfl_number=0.7", 1, "different from the first step"),
        ("eos.gm=1.4", "eos.gm=1.4", 1, "different from the first step, as the initial states are"),
        (
            "io.history_steps=1",
            "eos.gm=1.4",
            1,
            "different throughout, though the runs agree up to step",
        ),
    ],
)
def test_real_runs(case, first, then, status, pattern):
    one, other = case("mhd2d_vortex", "one"), case("mhd2d_vortex", "other")
    one.run(*ODD[:2], "time.tend=0.2")
    other.run(*ODD[:2], "time.tend=0.1", first)
    other.run(*ODD[:2], "time.tend=0.2", then)
    report = launch("compare", one.snapshots()[-1], other.snapshots()[-1], status=status).stdout
    assert f"pattern: {pattern}" in report and f"  {then.split('=')[0]}: " in report


def test_a_field_larger_than_one_part_is_streamed(tmp_path):
    values = np.random.default_rng(1).random((3, 700, 1600), "float32")
    for name, field in [("a.h5", values), ("b.h5", np.roll(values, 5, 1)), ("c.h5", values.T)]:
        with h5py.File(tmp_path / name, "w") as file:
            file["density"] = field
    assert (
        "+5 cell(s) along y"
        in launch("compare", tmp_path / "a.h5", tmp_path / "b.h5", status=1).stdout
    )
    assert "in x and z" in launch("compare", tmp_path / "a.h5", tmp_path / "c.h5", status=1).stdout


def test_a_file_that_is_no_snapshot(original, tmp_path):
    h5py.File(tmp_path / "empty.h5", "w").close()
    assert "holds no field" in launch("compare", original, tmp_path / "empty.h5", status=2).stderr
    assert "No such file" in launch("compare", "absent.h5", original, status=2).stderr
    assert (
        "--tolerance" in launch("compare", original, original, "--tolerance=0,1", status=2).stderr
    )
