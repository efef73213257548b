"""Runs the built program, which the environment variable KMISO names."""

import csv
import os
import pathlib
import subprocess

import h5py
import pytest

ROOT = pathlib.Path(__file__).resolve().parents[2]
PROGRAM = pathlib.Path(os.environ.get("KMISO", ROOT / "build/bin/kmiso")).resolve()
FIELDS = (
    "density velocity_x velocity_y velocity_z magnetic_x magnetic_y magnetic_z "
    "specific_energy cleaning"
).split()
ODD = ("grid.i_size=37", "grid.j_size=29", "time.max_steps=6")


def command_line(*arguments, ranks=1, program=PROGRAM):
    launcher = [os.environ.get("MPIEXEC", "mpiexec"), "-n", str(ranks)] if ranks > 1 else []
    return [*launcher, str(program), *map(str, arguments)]


def launch(*arguments, ranks=1, program=PROGRAM, status=0, **options):
    command = command_line(*arguments, ranks=ranks, program=program)
    result = subprocess.run(command, capture_output=True, text=True, timeout=120, **options)
    assert result.returncode == status, result.stdout + result.stderr
    return result


class Case:
    """A file of configs/, with its output in a folder of the test's own."""

    def __init__(self, folder, name):
        self.config = ROOT / "configs" / f"{name}.yaml"
        self.output = folder

    def run(self, *overrides, command="run", **options):
        return launch(command, self.config, f"io.save_dir={self.output}", *overrides, **options)

    def command(self, *overrides, ranks=1):
        return command_line(
            "run", self.config, f"io.save_dir={self.output}", *overrides, ranks=ranks
        )

    def checkpoints(self):
        return sorted(self.output.glob("checkpoint.*.h5"))

    def snapshots(self):
        return sorted(self.output.glob("snapshot.*.h5"))

    def times(self):
        return [read(path)["time"] for path in self.snapshots()]

    def last(self):
        return read(self.snapshots()[-1])


def read(path):
    with h5py.File(path) as file:
        return {**file.attrs, **{name: file[name][...] for name in file}}


def history(folder):
    with open(folder / "history.csv") as file:
        return list(csv.DictReader(file))


def bits(path):
    """All that two runs with the same result share in a file."""
    state = read(path)
    return state["time"], state["step"], [state[name].tobytes() for name in FIELDS if name in state]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def case(tmp_path):
    return lambda name, folder="out": Case(tmp_path / folder, name)


@pytest.fixture
def sod(case):
    return case("hd1d_shock_tube")
