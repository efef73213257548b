import subprocess
import sys

import numpy as np
import pytest
from files import random_fields, still_gas, write_snapshot

import kmiso

HISTORY = "step,time,mass\n0,0,1.5\n7,0.25,-nan\n"


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "é [a*] $x$"
    for name, time, dtype in (("9", 0.5, "f8"), ("010", 1.0, "f4"), ("100", 3.0, "f8")):
        state = still_gas((1, 2, 3), density=time)
        write_snapshot(folder / f"snapshot.{name}.h5", state, time=time, dtype=dtype, restart=1)
    for name in ("checkpoint.5.h5", "snapshot.9.xdmf", ".lock", "unfinished.snapshot.101.h5"):
        (folder / name).touch()
    write_snapshot(folder / "superseded.1" / "snapshot.11.h5", still_gas((1, 2, 3)))
    return folder


def test_snapshots_are_ordered_by_number(folder):
    run = kmiso.open(folder)
    assert run.numbers == (9, 10, 100)
    assert list(run.times) == [snapshot["density"][0, 0, 0] for snapshot in run] == [0.5, 1, 3]
    assert (run[-1].time, run.numbered(10).time) == (3, 1)
    assert list(run[::-2].times) == [3, 0.5]
    assert [run.at(time).time for time in (-1, 1.9, 2.1, 1e300)] == [0.5, 1, 3, 3]


def test_missing_snapshots_are_named(folder):
    run = kmiso.open(folder)
    with pytest.raises(IndexError, match="position 3"):
        run[3]
    with pytest.raises(kmiso.InputError, match="no snapshot 11; its 3 run from 9 to 100"):
        run.numbered(11)
    with pytest.raises(kmiso.InputError, match="finite"):
        run.at(np.nan)
    (folder / "snapshot.100.h5").unlink()
    with pytest.raises(kmiso.InputError, match="snapshot.100.h5: No such file"):
        run[-1]


def test_two_files_with_one_number_are_refused(folder):
    (folder / "snapshot.09.h5").touch()
    with pytest.raises(kmiso.InputError, match="same number"):
        kmiso.open(folder)


def test_light_outputs_are_series(folder):
    plane = {"density": random_fields((1, 2, 3))["density"]}
    for number in (2, 10):
        path = folder / "outputs" / f"mid-plane.{number}.h5"
        write_snapshot(path, plane, whole=(4, 2, 3), time=number, slice="z")
    run = kmiso.open(folder)
    assert run.outputs == ("mid-plane",)
    assert list(run.output("mid-plane").times) == [2, 10]
    with pytest.raises(kmiso.InputError, match="no output 'mid'; it has mid-plane"):
        run.output("mid")


def test_other_folders_are_explained(tmp_path):
    with pytest.raises(kmiso.InputError, match="no snapshot"):
        kmiso.open(tmp_path)
    (tmp_path / "grid.bin").touch()
    with pytest.raises(kmiso.InputError, match="pymiso.*io.format: hdf5"):
        kmiso.open(tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        HISTORY,
        HISTORY + "9,0.",
        HISTORY + "9,0.5,1.2",
        HISTORY + ",,\n\n",
        "\ufeff" + HISTORY.replace("\n", "\r\n"),
    ],
)
def test_history_holds_the_finished_rows(folder, text):
    (folder / "history.csv").write_bytes(text.encode())
    expected = {"step": [0, 7], "time": [0, 0.25], "mass": [1.5, np.nan]}
    np.testing.assert_equal(kmiso.open(folder).history, expected)


@pytest.mark.parametrize(
    "text, cause",
    [
        ("", "header"),
        ("step;time\n", "comma-separated"),
        ("time,a,a\n", "two columns named 'a'"),
        (HISTORY + "1,2\n", "line 4: 2 values for 3"),
        (HISTORY + "1,2,x\n", "line 4.*'x'"),
    ],
)
def test_a_bad_history_is_refused(folder, text, cause):
    (folder / "history.csv").write_text(text)
    with pytest.raises(kmiso.InputError, match=cause):
        kmiso.open(folder).history


def test_import_loads_neither_matplotlib_nor_yaml():
    code = "import sys, kmiso; print({'matplotlib', 'yaml'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
