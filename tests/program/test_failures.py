import re

import numpy as np
import pytest
from conftest import PROGRAM, launch


@pytest.mark.parametrize(
    "override, message",
    [
        ("mhd.cfl_numbr=0.1", "nearest valid one is mhd.cfl_number"),
        ("time.cfl_number=0.1", "nearest valid one is mhd.cfl_number"),
        ("mhd.cfl_number=0", "mhd.cfl_number must be a finite number > 0"),
        ("grid.margin=1", "grid.margin must be"),
        ("rt.num_rays=9", "rt.num_rays must be"),
        ("eos.gm=inf", "eos.gm must be"),
        ("problem.name=hd1d_shocktube", "the nearest is hd1d_shock_tube"),
        ("blast.radius=1", "unknown key blast.radius"),
        ("grid.x_min=1", "grid.x_min"),
        ("grid.i_size=1", "larger than 1"),
        ("grid.j_size=8", "domain.periodic.y is missing"),
        ("grid.i_size=1e12", "memory"),
        ("time.dt_output=1e-300", "outputs"),
        ("mhd.reconstruction=wenoz", "needs mhd.scheme: hlld"),
        ("mhd.time_integrator=rk2", "must be low_storage or rk4"),
        ("physics.rt=true", "rt.heating adds radiation"),
        ("rt.heating=true", "set eos.table"),
        ("rt.bins=a.tbl", "needs rt.heating"),
        ("eos.table=absent.tbl", "absent.tbl"),
        ("mhd.resistivity.eta=-1", "mhd.resistivity.eta must be"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(sod, override, message):
    assert message in sod.run(override, status=2).stderr
    assert not sod.output.exists()


def test_a_state_outside_the_table_is_named(sod):
    # With one state on both sides, it does not matter which cell a thread comes upon first.
    errors = sod.run("eos.table=solar", "shock_tube.ror=1", "shock_tube.prr=1", status=2).stderr
    assert "has no state with the initial density 1 and pressure 1" in errors
    assert not sod.output.exists()


def test_all_ranks_refuse_with_one_message_that_has_the_line(tmp_path):
    (tmp_path / "a.yaml").write_text("problem:\n  name: mhd2d_vortex\neos:\n  gamma: 1.4\n")
    errors = launch("run", tmp_path / "a.yaml", ranks=3, status=2).stderr
    message = "a.yaml, line 4: unknown key eos.gamma; the nearest valid one is eos.gm"
    assert errors.count(message) == 1


def test_a_missing_key_is_named(sod, tmp_path):
    (tmp_path / "a.yaml").write_text(sod.config.read_text().replace("gm: 1.4", ""))
    assert "eos.gm is missing" in launch("run", tmp_path / "a.yaml", status=2).stderr


def test_a_grid_too_large_for_memory(case):
    sizes = [f"grid.{axis}_size=20000" for axis in "ijk"]
    errors = case("mhd3d_blast").run(*sizes, ranks=2, status=2).stderr
    needed = re.search(r"memory: it needs .*? \((\d+) bytes\)", errors)
    assert int(needed[1]) > 20000**3 * 9 * 8


def test_thin_blocks_are_refused(case):
    result = case("mhd2d_vortex").run("grid.i_size=4", "mpi.x_procs=4", ranks=4, status=2)
    assert "thinner than their 2 ghost layers" in result.stderr


def test_an_output_folder_that_is_a_file(sod):
    sod.output.write_text("mine")
    assert "Not a directory" in sod.run(status=2).stderr


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_blow_up_fails_and_leaves_good_snapshots(sod, ranks):
    errors = sod.run("mhd.scheme=miso", "shock_tube.prr=0.01", ranks=ranks, status=1).stderr
    assert re.search(r"step \d+, time \S+: \w+ is \S+ in cell \(6\d, 0, 0\)", errors)
    assert np.all(sod.last()["specific_energy"] > 0)


def test_an_exception_on_one_rank_ends_them_all():
    errors = launch(program=PROGRAM.with_name("failing_rank"), ranks=2, status=1).stderr
    assert re.search(r"error on rank 1: step \d+, time \S+: the table ends here", errors)
