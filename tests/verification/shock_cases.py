"""Flows with shocks, against exact solutions and published figures."""

import numpy as np
from harness import at_least, at_most, case, conserved, epsilon, l1, off_by
from riemann import ryu_jones_solution, tube_solution


def steepest(x, values, low, high):
    faces = (x[1:] + x[:-1]) / 2
    return faces[np.argmax(np.abs(np.diff(values)) * ((low < faces) & (faces < high)))]


@case("Sod's tube")
def sod(solver):
    """Athena++'s and AthenaK's bounds."""
    errors = []
    for count in (128, 256):
        run = solver.run("hd1d_shock_tube", (count,), 0.25)
        rho, u, p = tube_solution(run)
        exact = conserved(rho, np.array([u, 0 * u, 0 * u]), p, 0 * run.last.b, 1.4)
        errors.append(np.array([epsilon(run.last.conserved, exact), l1(run.last.rho, rho)]))
    yield at_most("ε on 128 cells", errors[0][0], 0.011)
    yield at_most("Its ratio on 256 cells", errors[1][0] / errors[0][0], 0.6)
    yield at_most("The same for L1(ρ)", errors[1][1] / errors[0][1], 0.6)


@case("Toro's tubes")
def toro(solver):
    """Proposed bounds, with two exceptions. The ratio is the mean over the doublings from 128 to
    1024 cells, since a single one varies by 0.1 or more with where the jumps fall in their cells.
    The magnetised rarefactions get 0.75, not 0.7: the gas at their centre stays there with the
    false heat of the first steps, so `central` and `wenoz` converge at 0.71."""
    shocks = {
        "hd1d_sonic_fan": [2.15323],
        "hd1d_double_rarefaction": [],
        "hd1d_strong_shock": [23.5175],
        "hd1d_two_shocks": [0.78959, 12.2508],
        "hd1d_resting_contact": [3.92009],
        "mhd1d_double_rarefaction": [],
    }
    floor, miss = 0, 0
    for name, speeds in shocks.items():
        runs = [solver.run(name, (count,)) for count in (128, 512, 1024)]
        coarse, _, fine = (l1(run.last.rho, tube_solution(run)[0]) for run in runs)
        yield at_most(
            f"`{name}`: ratio of L1(ρ)",
            (fine / coarse) ** (1 / 3),
            0.75 if name.startswith("mhd") else 0.7,
        )
        floor += sum(run.history["floor_energy"][-1] for run in runs)
        end = runs[1].last
        for speed in speeds:
            place = float(runs[1].keys["position"]) + speed * end.time
            miss = max(miss, abs(steepest(end.x, end.p, place - 0.03, place + 0.03) - place))
        if name == "hd1d_sonic_fan":
            drops = -np.diff(end.rho[np.abs(end.x - 0.3) < 0.02])
            yield at_most(
                "Largest over mean slope at its sonic point", drops.max() / drops.mean(), 1.5
            )
    yield at_most("Worst position of a shock, in cells of 512", 512 * miss, 2)
    yield at_most("Energy from the floor", floor, 0)


@case("Ryu-Jones 2a")
def ryu_jones(solver):
    """Athena++'s and AthenaK's bounds."""
    errors = {}
    for count in (128, 256, 512):
        end = solver.run("mhd1d_ryu_jones", (count,)).last
        exact = conserved(*ryu_jones_solution(end.x / end.time), 5 / 3)
        errors[count] = (epsilon(end.conserved, exact), l1(end.rho, exact[0]))
    yield at_most("ε on 512 cells", errors[512][0], 0.01)
    yield at_most("Its ratio to 256 cells", errors[512][0] / errors[256][0], 0.6)
    yield at_most("L1(ρ), 256 over 128 cells", errors[256][1] / errors[128][1], 0.6)


@case("Brio-Wu")
def brio_wu(solver):
    """Proposed bounds on 512 cells, against an independent second-order code on 8192."""
    windows = {
        (-0.07, -0.04): (0.6764, 0.6366, -0.2333, 0.4575, 0.5851),
        (0, 0.04): (0.6967, 0.5987, -1.5832, 0.5158, -0.5341),
        (0.08, 0.13): (0.2353, 0.5987, -1.5832, 0.5158, -0.5341),
        (0.17, 0.29): (0.1170, -0.2399, -0.1670, 0.0876, -0.9025),
    }
    end = solver.run("mhd1d_shock_tube").last
    x = end.x - 0.5
    fields = np.array([end.rho, end.v[0], end.v[1], end.p, end.b[1]])
    misses = [
        fields[:, (low < x) & (x < high)].mean(axis=1) / means - 1
        for (low, high), means in windows.items()
    ]
    yield at_most("Worst relative error of a plateau", np.abs(misses).max(), 0.02)
    waves = ((end.b[1], -0.030), (end.rho, 0.060), (end.rho, 0.143))
    miss = max(abs(steepest(x, values, at - 0.02, at + 0.02) - at) for values, at in waves)
    yield at_most("Worst position of a wave", miss, 0.005)


@case("Shu-Osher")
def shu_osher(solver):
    """Proposed bounds on 400 cells. An independent second-order code reaches a peak of 4.43 there,
    and 4.74 on 8000 cells."""
    end = solver.run("hd1d_shu_osher").last
    yield at_most(
        "Error of the shock's position", abs(steepest(end.x, end.p, 0.8, 1) - 0.867), 0.01
    )
    peak = end.rho[(0.5 < end.x) & (end.x < 0.8)].max()
    yield at_least("Peak density behind it", peak, 4.43)
    yield at_most("The same", peak, 4.80)


def vortex_or_rotor(solver, config, scale, kinetic, magnetic, pressure):
    run = solver.run(config)
    end = run.last
    yield off_by("Kinetic energy", scale * end.kinetic.mean(), kinetic, 0.03)
    yield off_by("Magnetic energy", scale * end.magnetic.mean(), magnetic, 0.03)
    yield off_by("Largest pressure", scale * end.p.max(), pressure, 0.05)
    bound = 1e-10 if solver.precision == "double" else None
    yield at_most(
        "Break of the half-turn symmetry of ρ", np.abs(end.rho - end.rho[::-1, ::-1]).max(), bound
    )


@case("Orszag-Tang vortex", slow=True)
def orszag_tang(solver):
    """Proposed bounds on 256², against an independent second-order code on 512²."""
    yield from vortex_or_rotor(solver, "mhd2d_vortex", 25 / (36 * np.pi), 0.04578, 0.06192, 0.510)


@case("Rotor")
def rotor(solver):
    """Proposed bounds on 256², against an independent second-order code on 512²."""
    yield from vortex_or_rotor(solver, "mhd2d_rotor", 1, 0.1288, 1.1315, 1.996)


@case("Magnetised blasts")
def blasts(solver):
    """Proposed bounds, against an independent second-order code on the same grids. That code needs
    its floor a million times at the lower β."""
    for beta, config, kinetic in (
        ("0.2", "mhd2d_blast", 0.0621),
        ("2.5e-4", "mhd2d_low_beta_blast", 13.1),
    ):
        run = solver.run(config)
        yield off_by(f"β = {beta}: kinetic energy", run.last.kinetic.mean(), kinetic, 0.05)
        yield at_least(f"β = {beta}: least pressure", run.last.p.min(), 1e-6)
        share = run.history["floor_energy"][-1] / run.history["energy"][0]
        yield at_most(
            f"β = {beta}: share of the energy from the floor", share, 0 if beta == "0.2" else None
        )
