"""The quick cases; report.py runs the slow ones too."""

import pytest
from report import CASES

PAIRS = [
    pytest.param(case, solver, id=f"{case.measure.__name__}-{solver.scheme}-{solver.precision}")
    for case in CASES
    for solver in case.solvers()
    if not case.slow
]


@pytest.mark.parametrize("case, solver", PAIRS)
def test_bounds_hold(case, solver):
    measurements = list(case.measure(solver))
    assert measurements
    assert [measurement for measurement in measurements if not measurement.holds()] == []
