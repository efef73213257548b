import shutil
import subprocess
import sys

import numpy as np
import pytest
from files import random_fields, still_gas, write_snapshot
from matplotlib.colors import LogNorm
from PIL import Image

import kmiso
from kmiso import plotting
from kmiso.cli import main
from kmiso.plotting.picture import Picture
from kmiso.plotting.scales import Scale
from kmiso.plotting.selection import choose_scales


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / r"é [a*] $\x$"
    for number in (2, 3, 5):
        density = number * random_fields((1, 4, 6))["density"]
        state = still_gas(density.shape, density=density)
        write_snapshot(folder / f"snapshot.{number}.h5", state, time=number / 10)
        mean = {"density": density.mean(axis=2, keepdims=True)}
        path = folder / "outputs" / f"profile.{number}.h5"
        write_snapshot(path, mean, whole=density.shape, mean="x", time=number)
    (folder / "history.csv").write_text("step,time,dt,$\\y$,retries\n0,0,0,nan,0\n4,1,0.2,3,0\n")
    return folder


def picture_of(snapshot):
    picture = Picture(snapshot, choose_scales(snapshot, [snapshot], ()))
    picture.show(snapshot)
    return picture.figure


def test_the_module_prints_the_path_of_its_picture(folder):
    output = subprocess.check_output([sys.executable, "-m", "kmiso", "plot", folder], text=True)
    assert output == f"{folder / 'plot.png'}\n"
    with Image.open(folder / "plot.png") as image:
        assert len(image.getcolors()) > 100


@pytest.mark.parametrize(
    "shape, axes, titles",
    [
        ((5, 1, 1), [("z", "")], ["density", "pressure", "velocity_z"]),
        ((5, 1, 4), [("x", "z")], ["density", "pressure", "speed", "vorticity_y"]),
        ((5, 3, 4), [("x", "y"), ("x", "z"), ("y", "z")], ["density", "pressure", "speed"]),
    ],
)
def test_defaults_follow_the_active_axes_and_omit_zeros(snapshot_of, shape, axes, titles):
    state = still_gas(shape, velocity_z=random_fields(shape)["velocity_z"])
    panels = picture_of(snapshot_of(state)).axes
    assert [(p.get_title().split()[0], p.get_xlabel(), p.get_ylabel()) for p in panels] == [
        (title, *pair) for pair in axes for title in titles
    ]


def test_a_map_lies_where_its_cells_are(snapshot_of):
    state = random_fields((5, 3, 4))
    (image,) = picture_of(snapshot_of(state)).axes[4].images
    assert (tuple(image.get_extent()), image.origin) == ((-1, 1, 2, 2.5), "lower")
    np.testing.assert_array_equal(image.get_array(), state["density"][:, 1])


@pytest.mark.parametrize(
    "name, values, limits, colours, logarithmic",
    [
        ("density", [1, 2], (1, 2), "viridis", False),
        ("density", [1e-3, 2], (1e-3, 2), "viridis", True),
        ("density", [2, 2], (1.9, 2.1), "viridis", False),
        ("velocity_x", [-1, 3], (-3, 3), "RdBu_r", False),
        ("magnetic_strength", [1e-4, 1, 1, 1, 2], (1e-4, 2), "inferno", False),
        ("plasma_beta", [np.inf, np.nan], (-1, 1), "RdBu_r", False),
    ],
)
def test_scales_suit_the_values(name, values, limits, colours, logarithmic):
    scale = Scale(name)
    scale.include(np.array(values, float))
    colouring, _ = scale.colouring()
    assert (colouring["norm"].vmin, colouring["norm"].vmax) == pytest.approx(limits)
    assert colouring["cmap"].name == colours
    assert isinstance(colouring["norm"], LogNorm) == logarithmic


def test_a_movie_has_one_scale_for_all_frames(folder):
    run = kmiso.open(folder)
    (scale,) = choose_scales(run[0], run, ["density"])
    assert scale.limits == (run[0]["density"].min(), run[-1]["density"].max())


@pytest.mark.parametrize(
    "options, time",
    [("", 0.5), ("-n 3", 0.3), ("-n -3", 0.2), ("-t 0.29", 0.3), ("--output profile", 5)],
)
def test_options_choose_the_snapshot(folder, monkeypatch, options, time):
    drawn = []
    monkeypatch.setattr(plotting, "plot_snapshot", lambda s, _, f: drawn.append((s.time, f)))
    assert main(["plot", str(folder), "-f", "a,b", "-f", "c", *options.split()]) == 0
    assert drawn == [(time, ["a", "b", "c"])]


@pytest.mark.parametrize(
    "command, source, name, frames",
    [
        ("plot", "snapshot.3.h5", "snapshot.3.png", 1),
        ("plot --output profile", "", "profile.plot.png", 1),
        ("history", "", "history.png", 1),
        ("plot --history -f dt", "", "history.png", 1),
        ("movie -f density", "", "movie.gif", 3),
        ("plot --movie --every 2 --output profile", "", "profile.movie.gif", 2),
    ],
)
def test_commands_write_their_pictures(folder, capsys, command, source, name, frames):
    assert main([*command.split(), str(folder / source)]) == 0
    assert capsys.readouterr().out == f"{folder / name}\n"
    with Image.open(folder / name) as image:
        assert image.n_frames == frames


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")
def test_an_mp4_is_chosen_by_its_extension(folder):
    assert main(["movie", str(folder), "-f", "density", "-o", str(folder / "a.mp4")]) == 0
    assert (folder / "a.mp4").read_bytes()[4:8] == b"ftyp"


@pytest.mark.parametrize(
    "command, cause",
    [
        ("plot absent", "does not exist"),
        ("plot outputs", "not the output of a run"),
        ("plot history.csv", "not an HDF5 file"),
        ("plot . -f rho", "no field 'rho'"),
        ("plot . -n 4", "no snapshot 4"),
        ("plot . -n x", "invalid int"),
        ("plot . -n 2 -t 0", "not both"),
        ("plot . --movie -t 0", "--time does not apply"),
        ("plot . --output none", "no output 'none'"),
        ("plot . --output profile -f pressure", "not linear"),
        ("plot . -o snapshot.2.h5", "ends in .png"),
        ("plot . -o history.csv/a.png", "cannot write"),
        ("history . -f mass", "no column 'mass'"),
        ("movie snapshot.2.h5", "needs the folder"),
        ("movie . --fps 0", "fps"),
        ("movie . --every 0", "at least 1"),
        ("movie . -o a.mp4", "needs ffmpeg"),
    ],
)
def test_bad_input_gives_one_line_and_status_2(folder, capsys, monkeypatch, command, cause):
    monkeypatch.chdir(folder)
    monkeypatch.setenv("PATH", "")
    before = set(folder.iterdir())
    assert main(command.split()) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert set(folder.iterdir()) == before
