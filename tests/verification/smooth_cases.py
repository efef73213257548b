"""Smooth flows with exact solutions."""

import numpy as np
from harness import at_least, at_most, case, l1, off_by, reported

BOX_3D = {"x_max": 3, "y_max": 1.5, "z_max": 1.5}
BOX_2D = {"x_max": 5**0.5, "y_max": 5**0.5 / 2}
PERIODS = {"fast": 0.5, "alfven": 1, "slow": 2, "entropy": 1, "sound": 1}


def linear_wave_error(solver, kind, cells, direction="left", **sections):
    wave = {"kind": kind, "direction": direction}
    run = solver.run("mhd_linear_wave", cells, PERIODS[kind], linear_wave=wave, **sections)
    return run.return_error()


def alfven_error(solver, count, box=BOX_3D, **wave):
    cells = (2 * count, count, count if box is BOX_3D else 1)
    grid = {"z_max": 1, **box}
    return solver.run("mhd3d_alfven_wave", cells, grid=grid, alfven_wave=wave).return_error()


@case("Linear waves in 1-D", in_float=False)
def linear_waves(solver):
    """AthenaK's bounds for PLM with RK2, or for `wenoz` those for WENO-Z with RK3. The latter are
    at the error of RK3 with AthenaK's Courant number of 0.4, so `wenoz` uses that here."""
    plm = [(2.5e-8, 0.28), (1.7e-8, 0.29), (2.8e-8, 0.32), (2.2e-8, 0.30)]
    weno = [(1.8e-10, 0.23), (3.6e-12, 0.064), (4.9e-12, 0.10), (3.4e-12, 0.045)]
    mhd = {"cfl_number": 0.4} if solver.scheme == "wenoz" else {}
    for kind, (most, ratio) in zip(PERIODS, weno if solver.scheme == "wenoz" else plm):
        coarse, fine = (linear_wave_error(solver, kind, (count,), mhd=mhd) for count in (32, 64))
        yield at_most(f"{kind}: ε on 64 cells", fine, most)
        yield at_most(f"{kind}: its ratio to 32 cells", fine / coarse, ratio)
        if mhd:
            default = linear_wave_error(solver, kind, (64,))
            yield reported(f"{kind}: ε at the default Courant number", default)


@case("Linear waves in the oblique 3-D box", in_float=False, slow=True)
def oblique_linear_waves(solver):
    """Athena++'s bounds for PLM."""
    errors = {}
    for kind, most in zip(PERIODS, (4.5e-8, 4.0e-8, 5.0e-8, 2.75e-8)):
        coarse, errors[kind] = (
            linear_wave_error(solver, kind, (2 * n, n, n), grid=BOX_3D) for n in (16, 32)
        )
        yield at_most(f"{kind}: ε on 64×32×32", errors[kind], most)
        yield at_most(f"{kind}: its ratio to 32×16×16", errors[kind] / coarse, 0.4)
    right = linear_wave_error(solver, "fast", (64, 32, 32), "right", grid=BOX_3D)
    yield at_most(
        "fast: relative change of ε with the direction", abs(right / errors["fast"] - 1), 1e-3
    )


@case("Circularly polarised Alfvén wave in 3-D")
def alfven_wave(solver):
    """Cholla's bounds for PLM, or for `wenoz` those for PPM. The orders are kmiso's claims."""
    moving, standing = (4.0e-3, 1.3e-3) if solver.scheme == "wenoz" else (5.0e-3, 2.0e-3)
    fine = alfven_error(solver, 32)
    yield at_most("ε on 64×32×32, moving", fine, moving)
    yield at_most("ε on 64×32×32, standing", alfven_error(solver, 32, flow=-1), standing)
    if solver.precision == "double":
        order = 3.8 if solver.scheme == "central" else None
        yield at_least("Order from 32×16×16", np.log2(alfven_error(solver, 16) / fine), order)
    if solver.precision == "double" and solver.scheme == "central":
        coarse, fine = (alfven_error(solver, count, pressure=1e-8) for count in (16, 32))
        yield at_least("The same at β = 2e-8", np.log2(coarse / fine), 3.8)


@case("Circularly polarised Alfvén wave in 2-D", slow=True)
def alfven_wave_2d(solver):
    """Athena++'s bounds for PLM, which it sets for an isothermal gas."""
    coarse, fine = (alfven_error(solver, count, BOX_2D, pressure=1) for count in (64, 128))
    yield at_most("ε on 256×128", fine, 2.0e-4)
    if solver.precision == "double":
        yield at_most("Its ratio to 128×64", fine / coarse, 0.3)


def vortex_errors(solver, counts):
    for name in ("hd2d_isentropic_vortex", "mhd2d_magnetic_vortex"):
        yield name.split("_")[1], [solver.run(name, (n, n)).return_error() for n in counts]


@case("Smooth vortices")
def vortices(solver):
    """The errors of an independent second-order code, which a scheme of high order must beat."""
    references = [(2.3e-2, 7.2e-3), (4.1e-3, 1.4e-3)]
    for (name, errors), bounds in zip(vortex_errors(solver, (64, 128)), references):
        for count, error, bound in zip((64, 128), errors, bounds):
            yield at_most(f"{name}: ε on {count}²", error, bound)


@case("Order on the smooth vortices", in_float=False, slow=True)
def vortex_orders(solver):
    """Half an order less than the design's. On nonlinear flow in two dimensions that of `wenoz` is
    2, since it takes one flux a face."""
    order = 3.5 if solver.scheme == "central" else 1.5
    for name, (coarse, fine) in vortex_errors(solver, (128, 256)):
        yield at_least(f"{name}: from 128² to 256²", np.log2(coarse / fine), order)


@case("Field loop")
def field_loop(solver):
    """Proposed bounds; an independent second-order code keeps 78%."""
    energy = solver.run("mhd2d_field_loop", interval=0.1).history["magnetic_energy"]
    yield at_least("Share of the magnetic energy left at t = 2", energy[-1] / energy[0], 0.75)
    yield at_most("Its largest share after the start", energy[1:].max() / energy[0], 1)


@case("Field loop with a flow along z", slow=True)
def rising_field_loop(solver):
    """B_z grows from ∇·B alone, and must fall as the grid is refined."""
    runs = (
        solver.run("mhd2d_field_loop", (2 * n, n), field_loop={"velocity_z": 1}) for n in (64, 128)
    )
    coarse, fine = (l1(run.last.b[2], 0) for run in runs)
    yield reported("Mean |B_z| on 128×64", coarse)
    yield at_most("Its ratio on 256×128", fine / coarse, 1)


@case("Kelvin-Helmholtz instability", in_float=False, slow=True)
def shear_layers(solver):
    """The exact linear growth from t = 2 to 3, with proposed bounds."""
    for jump, rate in ((0, 3.3306), (1, 3.2289)):
        layers = {"density_jump": jump, "amplitude": 1e-8}
        run = solver.run("hd2d_shear_layers", end=3, interval=1, shear_layers=layers)
        modes = [np.linalg.norm(np.fft.rfft(state.v[2])[:, 1]) for state in run.snapshots[2:]]
        yield off_by(
            f"Growth rate with a density jump of {jump}", np.log(modes[1] / modes[0]), rate, 0.02
        )
    rise = solver.run("hd2d_shear_layers").last.v[2]
    yield at_most(
        "Break of the glide symmetry at t = 2",
        np.abs(rise + np.roll(rise[::-1], 64, axis=1)).max(),
        1e-8,
    )


UNBALANCED = {"hydrostatic": "false"}


def atmosphere(solver, count, top=4, end=50, interval=5, **keys):
    return solver.run(
        "hd1d_atmosphere",
        (1, 1, count),
        end,
        interval,
        grid={"z_max": top},
        gravity=UNBALANCED,
        atmosphere=keys,
    )


@case("Hydrostatic atmosphere", in_float=False)
def atmospheres(solver):
    """Proposed bounds for a run without `gravity.hydrostatic`, with two exceptions. Ghost cells
    that continue the stratification are no mirror image, so an upwind or diffusive flux carries
    mass through them; the bound on mass holds between `conducting` walls. And `hlld`, being of
    second order, gets 128 cells for the frequency: on 64 it is off by 1.06e-3."""
    for name, top, kind in (("Isothermal", 4, "isothermal"), ("Polytrope", 2.7, "polytrope")):
        runs = [atmosphere(solver, count, top, kind=kind) for count in (64, 128)]
        coarse, fine = (max(np.abs(state.v[2]).max() for state in run.snapshots) for run in runs)
        yield reported(f"{name}: largest |v_z| on 64 cells until t = 50", coarse)
        yield at_most(f"{name}: its ratio on 128 cells", fine / coarse, 0.3)
        yield reported(f"{name}: drift of the mass on 64 cells", runs[0].drift("mass"))
    mirrored = solver.run(
        "hd1d_atmosphere", gravity=UNBALANCED, domain={"boundary.z": "conducting"}
    )
    yield at_most("Drift of the mass between conducting walls", mirrored.drift("mass"), 1e-12)
    steep = atmosphere(solver, 64, top=14)
    yield at_most(
        "Cells repaired with 14 scale heights on 64 cells", steep.history["repaired_cells"][-1], 0
    )

    period, count = 5.227372, 128 if solver.scheme == "hlld" else 64
    shaken, still = (
        atmosphere(solver, count, end=2.25 * period, interval=period / 4, amplitude=a)
        for a in (1e-6, 0)
    )
    shape = shaken.first.v[2] * shaken.first.rho
    swing = [(a.v[2] - b.v[2]) @ shape for a, b in zip(shaken.snapshots, still.snapshots)]
    lag = np.arctan2(swing[9], swing[8])
    yield at_most("Relative error of the standing wave's frequency", abs(lag) / (4.5 * np.pi), 1e-3)
