"""Flows that end a run of MISO's scheme.

The bounds on `central` are 10% above the errors of an independent serial prototype of it.
"""

import functools

import numpy as np
from harness import Solver, at_least, at_most, case, l1, reported
from riemann import tube_solution

VACUUM = {"shock_tube": {"vvl": -10, "vvr": 10}, "end": 0.04}


def near_prototype(solver, name, value, figure):
    return at_most(
        name, value, float(f"{1.1 * figure:.4g}") if solver.scheme == "central" else None
    )


def conservation(solver, runs):
    """Periodic or closed boxes, with the floor's energy taken out."""
    drifts = [run.drift("mass") for run in runs]
    for run in runs:
        energy = run.history["energy"] - run.history["floor_energy"]
        drifts.append(abs(energy[-1] / energy[0] - 1))
    yield at_most(
        "Drift of mass and energy", max(drifts), 1e-14 if solver.precision == "double" else 2e-6
    )
    floor = max(run.history["floor_energy"][-1] / run.history["energy"][0] for run in runs)
    yield reported("Largest share of the energy from the floor", floor)


@case("Extreme tubes")
def tubes(solver):
    """L1(ρ) against the exact solution, on 400 cells (Leblanc: 900). The prototype overshoots
    by 22% in the vacuum, and its pressure dips to a third ahead of strong shocks."""
    rows = {
        "Sod, pressure ratio 10": ("hd1d_shock_tube", {}, 1.83e-3),
        "Sod, pressure ratio 100": ("hd1d_shock_tube", {"shock_tube": {"prr": 0.01}}, 2.96e-3),
        "Pressure ratio 1e5": ("hd1d_strong_shock", {}, 3.91e-2),
        "Double rarefaction": ("hd1d_double_rarefaction", {}, 2.94e-3),
        "The same into vacuum": ("hd1d_double_rarefaction", VACUUM, 1.94e-2),
        "Leblanc": ("hd1d_leblanc", {}, 1.28e-3),
    }
    runs = {}
    for name, (config, keys, figure) in rows.items():
        runs[name] = run = solver.run(config, (900 if name == "Leblanc" else 400,), **keys)
        yield near_prototype(solver, name, l1(run.last.rho, tube_solution(run)[0]), figure)
    yield at_most(
        "Vacuum: largest over initial density", runs["The same into vacuum"].last.rho.max(), 1.22
    )
    for name in ("Sod, pressure ratio 100", "Pressure ratio 1e5"):
        config, keys, _ = rows[name]
        states = solver.run(config, (400,), interval=runs[name].last.time / 50, **keys).snapshots
        yield at_least(
            f"{name}: least over ambient pressure",
            min(state.p.min() for state in states) / 0.01,
            0.9,
        )
    yield reported(
        "Pressure ratio 1e5: largest over exact density",
        runs["Pressure ratio 1e5"].last.rho.max() / 5.99924,
    )


LONG_SHU_OSHER = {"end": 1.8, "grid": {"x_min": -5, "x_max": 5}, "shu_osher": {"wave_number": 5}}
AGAINST_FINE_GRID = {
    "Woodward-Colella": ("hd1d_interacting_blasts", (400,), 16, {}, 1.15e-1),
    "Shu-Osher on [-5, 5]": ("hd1d_shu_osher", (400,), 16, LONG_SHU_OSHER, 2.60e-2),
    "Brio-Wu": ("mhd1d_shock_tube", (400,), 16, {}, 4.24e-3),
    "Orszag-Tang on 48²": ("mhd2d_vortex", (48, 48), 3, {}, 1.45e-2),
}


@functools.cache
def fine_density(name):
    config, cells, factor, keys, _ = AGAINST_FINE_GRID[name]
    rho = Solver("hlld").run(config, [factor * count for count in cells], **keys).last.rho
    blocks = [size for count in cells for size in (count, factor)]
    return rho.reshape(blocks).mean(axis=tuple(range(1, len(blocks), 2)))


@case("Interacting shocks")
def interactions(solver):
    """L1(ρ) on 400 cells against `hlld` on 6400, or for the vortex on 144²."""
    for name, (config, cells, _, keys, figure) in AGAINST_FINE_GRID.items():
        error = l1(solver.run(config, cells, **keys).last.rho, fine_density(name))
        if config == "mhd2d_vortex":
            error *= 25 / (36 * np.pi)  # The published vortex has this density.
        yield near_prototype(solver, name, error, figure)


def low_beta_blast(solver, cells, beta, degrees, pressure, end):
    strength = np.sqrt(0.2 / beta)
    field = [float(strength * part(np.radians(degrees))) for part in (np.cos, np.sin)] + [0]
    blast = {"inner_pressure": pressure, "field": field}
    return solver.run("mhd2d_low_beta_blast", cells, end, blast=blast, domain={"periodic.z": True})


@case("Extreme blasts")
def blasts(solver):
    """The prototype's peak densities are the references; more is sharper."""
    rows = {
        "β = 0.003": ((128, 128), 0.003, 45, 100, 0.015, 3.35),
        "β = 2.5e-4": ((128, 128), 2.5133e-4, 0, 1e3, 0.01, 3.66),
        "β = 2.5e-6": ((128, 128), 2.5133e-6, 29, 1e4, 0.001, 2.90),
        "No field, pressure ratio 1e8": ((128, 128), np.inf, 0, 1e7, 1.5e-4, 4.26),
        "β = 2.5e-4 on 28³": ((28, 28, 28), 2.5133e-4, 45, 1e3, 0.01, 1.72),
    }
    runs = []
    for name, (*set_up, peak) in rows.items():
        runs.append(low_beta_blast(solver, *set_up))
        bound = round(0.9 * peak, 3) if solver.scheme == "central" else None
        yield at_least(f"{name}: peak density", runs[-1].last.rho.max(), bound)

    speed = 100 / 2**0.5
    ball = {"radius": 0.2, "inner_density": 100, "inner_pressure": 0.6, "pressure": 0.6}
    ball.update(field=[0, 0, 0], velocity=[speed, speed, 0])
    runs.append(solver.run("mhd3d_blast", (64, 64, 1), 1 / speed, blast=ball))
    yield near_prototype(
        solver, "Dense blob at Mach 100: L1(ρ)", l1(runs[-1].last.rho, runs[-1].first.rho), 3.34
    )
    yield from conservation(solver, runs)


@case("Alfvén wave at low β", in_float=False)
def low_beta_wave(solver):
    """L1(B_z) after one period along the diagonal of a square."""
    figures = {
        0.2: (3.71e-4, 2.37e-5, 1.49e-6, 9.35e-8),
        2e-8: (3.91e-4, 2.51e-5, 1.57e-6, 9.86e-8),
    }
    for beta, errors in figures.items():
        for count, figure in zip((16, 32, 64, 128), errors):
            square, wave = {"x_max": 1, "y_max": 1}, {"pressure": beta / 2}
            run = solver.run(
                "mhd3d_alfven_wave", (count, count, 1), 0.5**0.5, grid=square, alfven_wave=wave
            )
            yield near_prototype(
                solver, f"β = {beta:g}, {count}²", l1(run.last.b[2], run.first.b[2]), figure
            )
