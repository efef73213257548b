"""For each demo, a function that draws it. Its docstring is the picture's caption."""

import numpy as np
from checks import (
    BRIO_WU_FIELDS,
    BRIO_WU_PLATEAUS,
    KM,
    MM,
    WIND_DENSITY,
    at_surface,
    petschek_station,
    searchlight_solution,
    sod_solution,
    spectra,
)
from kmiso.plotting.canvas import new_figure
from matplotlib.colors import LogNorm, Normalize
from matplotlib.patches import Circle


def panels(width, height, rows, columns, **options):
    figure = new_figure(width, height)
    return figure, *np.ravel(figure.subplots(rows, columns, **options))


def show(panel, run, values, title, axes="xy", unit=("", 1), **style):
    """A map that is true to scale, with a colour bar of its own height."""
    words, length = unit
    extent = [end / length for a in axes for end in (run.end.grid[a].lower, run.end.grid[a].upper)]
    image = panel.imshow(values, origin="lower", extent=extent, interpolation="nearest", **style)
    panel.set(title=title, xlabel=axes[0] + words, ylabel=axes[1] + words)
    width = 0.035 * np.sqrt((extent[3] - extent[2]) / (extent[1] - extent[0]))
    panel.figure.colorbar(image, cax=panel.inset_axes((1 + width, 0, width, 1)))


def signed(limit):
    return {"cmap": "RdBu_r", "norm": Normalize(-limit, limit)}


def field_lines(panel, run, axes, count):
    """Contours of the flux function of a field in the plane."""
    x, y = map(run.end.centres, axes)
    along, up = (run[f"magnetic_{axis}"] for axis in axes)
    flux = along.cumsum(axis=0) * (y[1] - y[0]) - up[0].cumsum() * (x[1] - x[0])
    panel.contour(x, y, flux, count, colors="0.6", linewidths=0.5, linestyles="solid")


def hd1d_shock_tube(run):
    """A rarefaction runs to the left, and a contact and a shock to the right. Only the density
    jumps at the contact."""
    figure, *row = panels(10, 2.8, 1, 3)
    x = np.linspace(0, 1, 2000)
    names = ("density", "velocity_x", "pressure")
    for panel, name, exact in zip(row, names, sod_solution(x, run.time)):
        panel.plot(x, exact, color="0.3", linewidth=0.8, label="exact")
        panel.plot(run.x, run[name], ".", markersize=4, label="kmiso")
        panel.set(title=name, xlabel="x")
    panel.legend()
    return figure


def mhd1d_shock_tube(run):
    """From the left come a fast rarefaction, a compound wave in which B_y reverses, the contact and
    a slow shock. The other fast rarefaction has already left the tube."""
    figure, *grid = panels(10, 5, 2, 3)
    for panel, name, values in zip(grid, BRIO_WU_FIELDS, zip(*BRIO_WU_PLATEAUS.values())):
        panel.plot(run.x, run[name], label="kmiso")
        panel.plot(list(BRIO_WU_PLATEAUS), values, "ko", fillstyle="none", label="MISO's plateaus")
        panel.set(title=name, xlabel="x")
    grid[-1].legend(*panel.get_legend_handles_labels(), loc="center")
    grid[-1].axis("off")
    return figure


def hd2d_kelvin_helmholtz(run):
    """Light gas flows to the right over heavy gas that flows to the left. Noise rolls the interface
    up into small billows, which have merged into these. The first billows are a few cells wide, so
    only the statistics carry over to another grid."""
    figure, panel = panels(9, 4.3, 1, 1)
    show(panel, run, run["density"], "density", vmin=0.9, vmax=2.1)
    panel.set(ylim=(-0.25, 0.25))
    return figure


def hd2d_rayleigh_taylor(run):
    """Heavy gas sinks in fingers, and light gas rises in bubbles, which merge as they grow. MISO's
    cells are three times as tall as wide; without the two keys, the run has square ones."""
    figure, left, right = panels(6.4, 6, 1, 2)
    show(left, run, run["density"], "density", vmin=1, vmax=2)
    show(right, run, run["velocity_y"], "velocity_y", **signed(0.15))
    return figure


def mhd2d_vortex(run):
    """Smooth vortices have steepened into shocks, which cross each other and wind the field into
    current sheets. The flow keeps its symmetry under a half turn."""
    figure, left, right = panels(10, 4.2, 1, 2)
    show(left, run, run["density"], "density")
    show(right, run, run["current_z"], "current_z, and field lines", **signed(40))
    field_lines(right, run, "xy", 14)
    return figure


def mhd3d_magnetosphere(run):
    """The solar wind comes from the left, with a southward field. It passes a bow shock, and flows
    in a dense sheath around the cavity of the dipole, whose field it draws out into a tail. The
    disc is the core, whose state is held."""
    figure, *row = panels(10, 4.2, 1, 2)
    middle = slice(len(run.y) // 2 - 1, len(run.y) // 2 + 1)
    # The default wind has five protons per cm³.
    density = 5 * run["density"] / WIND_DENSITY
    planes = {"xz": density[:, middle].mean(axis=1), "xy": density[middle].mean(axis=0)}
    for panel, (axes, values), place in zip(row, planes.items(), ("noon meridian", "equator")):
        title = f"protons per cm³: {place}"
        show(panel, run, values, title, axes, (" (Earth radii)", 1), norm=LogNorm(0.05, 30))
        panel.add_patch(Circle((0, 0), 3.5, color="0.2", zorder=3))
    field = (run[name][:, middle].mean(axis=1) for name in ("magnetic_x", "magnetic_z"))
    x, z = (np.linspace(axis[0], axis[-1], len(axis)) for axis in (run.x, run.z))
    row[0].streamplot(x, z, *field, color="w", linewidth=0.4, arrowsize=0.5, density=1.5)
    return figure


def rt2d_searchlight(run):
    """A beam enters on the left, splits along the discrete rays, and fades into the medium's own
    glow. The sides in y are periodic, so steep rays come back. Diagonal rays pass through the
    cells' centres and stay sharp, while the others blur."""
    figure, left, right = panels(10, 4.2, 1, 2)
    style = {"cmap": "inferno", "vmin": 0.2, "vmax": 0.75}
    show(left, run, run["mean_intensity"], "mean intensity J", **style)
    show(right, run, searchlight_solution(run.x, run.y), "exact, for the same rays", **style)
    return figure


def mhd2d_reconnection(run):
    """The run holds one quadrant, with the X point at the origin. A slow shock fans out from there,
    and bounds a jet, which ends in a fast shock at the back of a plasmoid. Shocks show as blue
    lines of ∇·v; lengths are in half-widths of the initial sheet, and speeds in its Alfvén
    speed."""
    figure, upper, lower, cut = panels(10, 6.2, 3, 1, height_ratios=(1, 1, 1.1))
    speed = run["velocity_x"]
    divergence = np.gradient(speed, run.x, axis=1) + np.gradient(run["velocity_z"], run.z, axis=0)
    show(upper, run, speed, "velocity_x, and field lines", "xz", cmap="inferno", vmin=0, vmax=1)
    field_lines(upper, run, "xz", 30)
    show(lower, run, divergence, "∇·v", "xz", **signed(0.1))
    for panel in (upper, lower):
        panel.set(xlim=(0, 130), ylim=(0, 20))
    column = petschek_station(run)
    styles = {"density": "k-", "pressure": "k:", "velocity_x": "C0-", "magnetic_x": "C0--"}
    for name, style in styles.items():
        cut.plot(run.z, run[name][:, column], style, label=name)
    cut.set(title=f"across the slow shock, at x = {run.x[column]:.0f}", xlabel="z", xlim=(0, 4))
    cut.legend(ncols=4)
    return figure


IN_MM = (" (Mm)", MM)


def rhd2d_photosphere(run):
    """Hot gas rises to the surface, where radiation cools it within a few cells, and sinks in
    narrow plumes. In a plane the plumes roll up into long-lived vortices, which the Sun does not
    have."""
    figure, upper, lower = panels(7.6, 7.2, 2, 1)
    show(upper, run, run["temperature"] / 1000, "temperature (1000 K)", "xz", IN_MM, cmap="inferno")
    show(lower, run, run["velocity_z"] / KM, "velocity_z (km/s)", "xz", IN_MM, **signed(8))
    return figure


def rhd3d_photosphere(run):
    """Bright granules of rising gas lie in a network of dark lanes, where cooled gas sinks. The
    cuts show the corrugated surface, and the downdrafts that carry on below it. The faint rings
    within granules come from the grid: the surface is thinner than a cell, and they mark where it
    passes from one layer to the next."""
    figure, *grid = panels(10, 6.6, 2, 2, height_ratios=(2, 1))
    intensity, speed = run["vertical_intensity"][-1], run["velocity_z"] / KM
    layer = np.abs(run.z - at_surface(run, run.z)).argmin()
    row = intensity.mean(axis=1).argmax()
    contrast = intensity / intensity.mean()
    show(grid[0], run, contrast, "emergent intensity over its mean", "xy", IN_MM, cmap="inferno")
    show(grid[1], run, speed[layer], "velocity_z (km/s) at the surface", "xy", IN_MM, **signed(6))
    place = f"at y = {run.y[row] / MM:.1f} Mm"
    temperature = run["temperature"][:, row] / 1000
    show(grid[2], run, temperature, f"temperature (1000 K) {place}", "xz", IN_MM, cmap="inferno")
    show(grid[3], run, speed[:, row], f"velocity_z (km/s) {place}", "xz", IN_MM, **signed(6))
    return figure


def mhd3d_boris_magnetosphere(run):
    """The Alfvén speed, which is largest near the planet and in the empty lobes, is capped at 2.6
    times the speed of the wind."""
    return mhd3d_magnetosphere(run)


def mhd1d_coronal_loop(run):
    """Conduction takes the heat down to the thin transition region, which radiates it. Gas has
    evaporated from the chromosphere until the two balance. The dots are the stretched cells."""
    figure, *row = panels(10, 3, 1, 3)
    titles = {
        "temperature": "temperature (K)",
        "density": "density (g/cm³)",
        "pressure": "pressure (dyn/cm²)",
    }
    for panel, (name, title) in zip(row, titles.items()):
        panel.semilogy(run.z / MM, run[name], ".-", markersize=2, linewidth=0.6)
        panel.set(title=title, xlabel="z (Mm)")
    return figure


def mhd3d_turbulence(run):
    """Large vortices break up into small ones and into shocks, and wind up the weak field."""
    figure, left, right = panels(10, 4.2, 1, 2)
    show(left, run, np.asarray(run.end["density"][0]), "density in a plane", cmap="inferno")
    waves, kinetic, magnetic = (values[: len(run.x) // 2][1:] for values in spectra(run))
    right.loglog(waves, kinetic, color="tab:blue", label="kinetic")
    right.loglog(waves, magnetic, color="tab:orange", label="magnetic")
    right.loglog(
        waves[2:30], 2 * kinetic[4] * (waves[2:30] / 5) ** (-5 / 3), "k--", label="slope −5/3"
    )
    right.set(title="energy in each shell", xlabel="waves across the box")
    right.legend()
    return figure
