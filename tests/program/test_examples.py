"""The programs of examples/, from the folder that holds the kmiso program."""

import re

import numpy as np
import pytest
from conftest import PROGRAM, ROOT, bits, history, launch, read

COLUMN = ROOT / "examples/custom_problem/column.yaml"


@pytest.mark.parametrize("ranks", [1, 2])
@pytest.mark.parametrize(
    "name, exact, tolerance",
    [
        ("three_files", np.exp(-0.5), 2e-6),
        ("coupled_host", (1 - np.exp(-2)) / 2, 1e-6),
        ("heat_equation", np.exp(-200 * np.pi**2 / 48**2), 2e-3),
        ("fortran_driver", 2 - np.cos(np.pi / 128), 5e-4),
    ],
)
def test_an_example_meets_its_exact_solution(name, exact, tolerance, ranks):
    if name == "fortran_driver" and not PROGRAM.with_name(name).exists():
        pytest.skip("needs a Fortran compiler")
    report = launch(program=PROGRAM.with_name(name), ranks=ranks).stdout
    result, printed = map(float, re.match(r"\w+ (\S+), exact (\S+)", report).groups())
    assert result == pytest.approx(exact, abs=tolerance) and printed == pytest.approx(
        exact, abs=1e-6
    )


def column(*arguments, **options):
    return launch(*arguments, program=PROGRAM.with_name("custom_problem"), **options)


def test_a_users_problem_has_the_whole_command_line(tmp_path):
    assert column("list").stdout.split()[0] == "column" and "column.shake" in column("keys").stdout
    assert "shake: 0.3" in column("check", COLUMN, "column.shake=0.3").stdout
    assert (
        "nearest valid one is column.shake"
        in column("run", COLUMN, "column.shak=1", status=2).stderr
    )
    assert "custom_problem --help" in column(status=2).stderr

    small = ("run", COLUMN, "column.shake=1e-3", "column.heating=0")
    column(*small, f"io.save_dir={tmp_path}/whole")
    column(*small, f"io.save_dir={tmp_path}/parts", "time.max_wall_seconds=1e-9", status=75)
    assert "resuming" in column(*small, f"io.save_dir={tmp_path}/parts", ranks=2).stdout
    assert bits(tmp_path / "parts/snapshot.00000008.h5") == bits(
        tmp_path / "whole/snapshot.00000008.h5"
    )
    # An Alfvén wave of unit speed carries the shaking upward.
    state = read(tmp_path / "whole/snapshot.00000008.h5")
    behind = state["z"] < 7
    expected = 1e-3 * np.sin(2 * (8 - state["z"][behind]))
    np.testing.assert_allclose(state["velocity_x"].ravel()[behind], expected, atol=3e-5)
    assert float(history(tmp_path / "whole")[-1]["wave_energy"]) == pytest.approx(
        1e-6 * (4 - np.sin(32) / 8), rel=0.02
    )
