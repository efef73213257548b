"""A run that is stopped, changed and resumed."""

import random
import shutil

import h5py
import numpy as np
import pytest
from conftest import FIELDS, ODD, bits, contents, history, read

BLAST = ("grid.i_size=37", "grid.j_size=29", "time.dt_output=0.001", "time.tend=0.003")
EACH_STEP = ("io.checkpoint_seconds=0", "io.checkpoints_kept=1000")


def steps(folder):
    return [int(row["step"]) for row in history(folder)]


@pytest.mark.parametrize("scheme, precision", [("central", "double"), ("hlld", "float")])
def test_any_checkpoint_on_any_ranks_gives_the_unbroken_bits(case, scheme, precision):
    words = (*BLAST, f"mhd.scheme={scheme}", f"precision={precision}")
    plain, saved = case("mhd2d_low_beta_blast", "plain"), case("mhd2d_low_beta_blast", "saved")
    plain.run(*words)
    saved.run(*words, *EACH_STEP, ranks=3)
    assert list(map(bits, saved.snapshots())) == list(map(bits, plain.snapshots()))
    assert len(saved.checkpoints()) == plain.last()["step"]
    assert scheme != "central" or int(history(plain.output)[-1]["repaired_cells"]) > 0
    later = random.Random(1).sample(saved.checkpoints()[2:-1], 3)
    for number, source in enumerate([*saved.checkpoints()[:2], *later, saved.snapshots()[1]]):
        branch = case("mhd2d_low_beta_blast", f"branch{number}")
        branch.run(*words, f"io.start_from={source}", ranks=1 + number % 4)
        assert branch.snapshots()[-1].name == plain.snapshots()[-1].name
        assert bits(branch.snapshots()[-1]) == bits(plain.snapshots()[-1])
        for name in ("repaired_cells", "retries", "dt"):
            assert history(branch.output)[-1][name] == history(plain.output)[-1][name]


def test_a_later_end_gives_the_unbroken_run(case):
    whole, broken = case("hd1d_shock_tube", "whole"), case("hd1d_shock_tube", "broken")
    whole.run("time.dt_output=0.1", "time.tend=0.5")
    broken.run("time.dt_output=0.1", "time.tend=0.3")
    earlier = {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in broken.snapshots()}
    report = broken.run("time.dt_output=0.1", "time.tend=0.5", ranks=2).stdout
    assert f"resuming from {broken.checkpoints()[0]}" in report
    assert earlier == {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in earlier}
    assert list(map(bits, broken.snapshots())) == list(map(bits, whole.snapshots()))
    assert steps(broken.output) == steps(whole.output)
    assert (broken.output / "snapshot.xdmf").read_text() == (
        whole.output / "snapshot.xdmf"
    ).read_text()
    assert not list(broken.output.glob("superseded*"))


def test_max_steps_counts_across_restarts_and_few_checkpoints_are_kept(sod):
    for limit in (3, 5, 9, 10):
        sod.run(f"time.max_steps={limit}", "io.checkpoints_kept=2", "time.dt_output=1")
    assert steps(sod.output) == [0, 3, 5, 9, 10]
    assert [read(path)["step"] for path in sod.checkpoints()] == [9, 10]


def test_each_changed_key_is_listed_and_a_finished_run_stays_as_it_is(sod):
    sod.run("time.min_dt=1e-9")
    before = contents(sod.output)
    report = sod.run("eos.gm=2", "shock_tube.rol=3", "io.history_steps=4").stdout
    assert [line[14:] for line in report.splitlines() if line.startswith("note: changed")] == [
        "eos.gm: 1.4 -> 2",
        "io.history_steps: unset -> 4",
        "shock_tube.rol: 1 -> 3",
        "time.min_dt: 1.0e-09 -> unset",
    ]
    assert "no step is left" in report and report.endswith("0.00 M cell-steps/s\n")
    assert contents(sod.output) == before


@pytest.mark.parametrize(
    "override", ["grid.i_size=64", "grid.y_max=2", "problem.name=mhd2d_rotor", "problem.seed=1"]
)
def test_another_grid_or_problem_is_refused_before_any_write(case, override):
    vortex = case("mhd2d_vortex")
    vortex.run("time.max_steps=1")
    before = contents(vortex.output)
    errors = vortex.run(override, ranks=2, status=2).stderr
    assert "another grid or problem: " + override.split("=")[0] in errors
    assert contents(vortex.output) == before


def test_a_changed_interval_counts_from_the_restart(sod):
    sod.run("time.dt_output=0.04", "time.tend=0.06")
    sod.run("time.dt_output=0.05", "time.tend=0.12")
    sod.run("time.dt_output=0.05", "time.tend=0.22")
    assert sod.times() == [0, 0.04, 0.06, 0.11, 0.12, 0.16, 0.21, 0.22]


def test_the_precision_can_change(case):
    whole, mixed = case("mhd2d_vortex", "whole"), case("mhd2d_vortex", "mixed")
    whole.run(*ODD)
    for limit, precision in [(2, "double"), (4, "float"), (6, "double")]:
        report = mixed.run(*ODD[:2], f"time.max_steps={limit}", f"precision={precision}").stdout
        assert "passed over" not in report
        assert (mixed.last()["density"].dtype == "float32") == (precision == "float")
    for name in FIELDS:
        np.testing.assert_allclose(mixed.last()[name], whole.last()[name], atol=2e-5)


def truncate(path):
    path.write_bytes(path.read_bytes()[:20000])


def first_value(path):
    with h5py.File(path) as file:
        stored = file["magnetic_y"].id
        return stored.get_offset() or stored.get_chunk_info(0).byte_offset


def overwrite(path, place, values):
    with open(path, "r+b") as file:
        file.seek(place)
        file.write(values)


def flip_a_bit(path, place=None):
    place = first_value(path) + 800 if place is None else place
    overwrite(path, place, bytes([path.read_bytes()[place] ^ 1]))


def zero_a_chunk(path):
    """Fletcher's sum of zeros is zero, so HDF5 alone would accept this."""
    overwrite(path, first_value(path), bytes(37 * 29 * 8 + 4 * ("checkpoint" in path.name)))


def falsify_the_time(path):
    flip_a_bit(path, path.read_bytes().index(b"restart:\n  time: ") + 20)


@pytest.mark.parametrize("damage", [truncate, flip_a_bit, zero_a_chunk, falsify_the_time])
def test_damaged_files_are_named_and_passed_over(case, damage):
    whole, broken = case("mhd2d_vortex", "whole"), case("mhd2d_vortex", "broken")
    whole.run(*ODD)
    broken.run(*ODD[:2], "time.max_steps=4", *EACH_STEP)
    damaged = [broken.checkpoints()[-1], broken.snapshots()[-1]]
    for path in damaged:
        damage(path)
    report = broken.run(*ODD, ranks=2).stdout
    assert all(f"passed over {path}" in report for path in damaged)
    assert f"resuming from {broken.checkpoints()[-2]}, at step 3" in report
    assert list(map(bits, broken.snapshots())) == list(map(bits, whole.snapshots()))
    assert steps(broken.output) == steps(whole.output)
    assert f"has moved to {broken.output}/superseded.1" in report
    kept = {path.name for path in (broken.output / "superseded.1").iterdir()}
    assert kept == {"history.csv", *(path.name for path in damaged)}


def test_no_flipped_bit_of_a_checkpoint_changes_the_result(case):
    small = ("grid.i_size=8", "grid.j_size=6")
    whole, first = case("mhd2d_vortex", "whole"), case("mhd2d_vortex", "first")
    whole.run(*small, "time.max_steps=4", "time.dt_output=1")
    first.run(*small, "time.max_steps=2", "time.dt_output=1")
    size = first.checkpoints()[0].stat().st_size
    for place in random.Random(2).sample(range(size), 25):
        copy = case("mhd2d_vortex", f"at{place}")
        shutil.copytree(first.output, copy.output)
        flip_a_bit(copy.checkpoints()[0], place)
        copy.run(*small, "time.max_steps=4", "time.dt_output=1")
        assert bits(copy.snapshots()[-1]) == bits(whole.snapshots()[-1])


def test_hdf5_itself_detects_a_damaged_checkpoint(case):
    vortex = case("mhd2d_vortex")
    vortex.run(*ODD, ranks=2)
    flip_a_bit(vortex.checkpoints()[0])
    with pytest.raises(OSError):
        read(vortex.checkpoints()[0])


def test_a_run_with_no_whole_state_is_not_replaced(case):
    vortex = case("mhd2d_vortex")
    vortex.run(*ODD)
    for path in vortex.checkpoints() + vortex.snapshots():
        truncate(path)
    before = contents(vortex.output)
    errors = vortex.run(*ODD, status=2).stderr
    assert vortex.checkpoints()[0].name in errors and "no whole state" in errors
    assert contents(vortex.output) == before


def test_a_run_whose_snapshots_were_archived_is_not_started_again(sod):
    sod.run()
    for path in sod.output.glob("*.h5"):
        path.unlink()
    assert "no snapshot or checkpoint" in sod.run(status=2).stderr


def test_a_later_format_is_refused(sod):
    sod.run()
    with h5py.File(sod.checkpoints()[0], "r+") as file:
        file.attrs["format_version"] = 2
    assert "needs a later kmiso" in sod.run(status=2).stderr


def test_a_history_that_was_saved_again_or_torn_goes_on(sod):
    sod.run("time.max_steps=2")
    path = sod.output / "history.csv"
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n") + b"1")
    sod.run("time.max_steps=3")
    assert steps(sod.output) == [0, 2, 3]


def test_from_file_resumes_without_its_input(case):
    vortex, copy = case("mhd2d_vortex", "vortex"), case("from_file")
    vortex.run(*ODD)
    words = (*ODD[:2], f"problem.file={vortex.snapshots()[0]}")
    copy.run(*words, "time.max_steps=2")
    other = copy.run(*ODD, f"problem.file={vortex.snapshots()[1]}", status=2)
    assert "another grid or problem: problem.file" in other.stderr
    expected = bits(vortex.snapshots()[-1])
    shutil.rmtree(vortex.output)
    copy.run(*words, "time.max_steps=6")
    assert bits(copy.snapshots()[-1]) == expected


def test_a_branch_needs_its_own_folder_and_then_resumes_itself(case):
    trunk, branch = case("hd1d_shock_tube", "trunk"), case("hd1d_shock_tube", "branch")
    trunk.run("time.max_steps=2")
    link = trunk.output.with_name("link.h5")
    link.symlink_to(trunk.snapshots()[0])
    assert "new folder" in trunk.run(f"io.start_from={link}", "io.overwrite=true", status=2).stderr
    late = branch.run(f"io.start_from={trunk.output}", "time.max_steps=1", status=2)
    assert "leaves no step" in late.stderr
    assert "names no file" in branch.run("io.start_from=absent", status=2).stderr
    branch.run(f"io.start_from={trunk.output}", "time.max_steps=4")
    assert "at step 4" in branch.run(f"io.start_from={trunk.output}", "time.max_steps=5").stdout
