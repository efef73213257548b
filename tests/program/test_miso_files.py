"""MISO's configurations and its file format, against that format's description."""

import shutil

import numpy as np
import pytest
import yaml
from conftest import FIELDS, ODD, bits, contents, history, launch, read

MISO_VORTEX = """\
io:
  continue: true
  save_dir: data/
time:
  tend: 0.8
  dt_output: 0.01
grid:
  i_size: 128
  j_size: 128
  k_size: 1
  margin: 2
  x_min: 0.0
  x_max: 1.0
  y_min: 0.0
  y_max: 1.0
  z_min: 0.0
  z_max: 1.0
mpi: {x_procs: 2, y_procs: 1, z_procs: 1}
domain:
  periodic: {x: true, y: true, z: true}
mhd:
  cfl_number: 1.0
  artificial_viscosity: {ep: 1.5, fh: 1.0, cs_fac: 0.8, ca_fac: 0.8, vv_fac: 0.8}
eos:
  gm: 1.6666666666666667
"""


@pytest.mark.parametrize("ranks", [1, 2])
def test_misos_own_vortex_file_gives_misos_figures(tmp_path, ranks):
    (tmp_path / "config.yaml").write_text(MISO_VORTEX)
    overrides = ("problem.name=mhd2d_vortex", "mhd.scheme=miso")
    result = launch("run", tmp_path / "config.yaml", *overrides, ranks=ranks)
    assert ("replaces it" in result.stdout) == (ranks == 1)
    rows = history(tmp_path / "data")
    # Measured with MISO in single precision, at t = 0.501433 and 0.800220.
    measured = {50: (0.4139, 2.2411, 0.20381, 0.27144), 80: (0.3726, 2.1568, 0.16808, 0.24663)}
    for number, figures in measured.items():
        density = read(tmp_path / f"data/snapshot.{number:08}.h5")["density"]
        energies = [float(rows[number][name]) for name in ("kinetic_energy", "magnetic_energy")]
        assert [density.min(), density.max(), *energies] == pytest.approx(figures, rel=0.01)


@pytest.mark.parametrize("precision, width, ranks", [("float", 4, 1), ("double", 8, 4)])
@pytest.mark.parametrize("sizes", [(9, 8, 7), (12, 1, 9), (1, 16, 1)])
def test_the_bytes_of_misos_format(case, precision, width, ranks, sizes):
    words = [f"grid.{axis}_size={size}" for axis, size in zip("ijk", sizes)]
    words += [f"precision={precision}", "time.max_steps=2", "grid.x_max=6e20"]
    plain, miso = case("mhd3d_alfven_wave", "plain"), case("mhd3d_alfven_wave", "miso")
    plain.run(*words)
    miso.run(*words, "io.format=miso", "io.n_output_digits=3", ranks=ranks)
    state, folder = plain.last(), miso.output
    assert not miso.snapshots()

    config = yaml.safe_load((folder / "config.yaml").read_text())
    assert [config["mpi"][f"{axis}_procs"] for axis in "xyz"] == [1, 1, 1] and config["mhd"]
    assert len(config["grid"]) == 10 and config["grid"]["x_max"] == 6e20
    assert config["data_type"] == {"Endian": "little"} and config["io"]["mhd_save_dir"] == "mhd/"
    assert (folder / "mpi/coords.csv").read_text() == "rank,x,y,z\n0,0,0,0\n"
    last = len(plain.snapshots()) - 1
    assert (folder / "time/n_output.txt").read_text() == f"{last}\n"
    clock = (folder / f"time/time.{last:03}.txt").read_text().splitlines()
    assert [float(line) for line in clock] == [state["time"], last, 2]

    ghosts = [config["grid"]["margin"] * (size > 1) for size in sizes]
    centres = []
    for axis, size, ghost in zip("xyz", sizes, ghosts):
        lower, upper = (config["grid"][f"{axis}_{end}"] for end in ("min", "max"))
        centres += [lower + (n + 0.5) * (upper - lower) / size for n in range(-ghost, size + ghost)]
    expected = np.uint32(width).tobytes() + np.array(centres, f"f{width}").tobytes()
    assert (folder / "grid.bin").read_bytes() == expected

    arrays = [np.pad(state[name].T, [(g, g) for g in ghosts], "wrap") for name in FIELDS]
    expected = np.uint32(width).tobytes() + np.array(arrays).tobytes()
    assert (folder / f"mhd/mhd.{last:03}.000.bin").read_bytes() == expected


def write_miso_run(folder, config, snapshots, order="<", older_names=False):
    """Saves snapshots as MISO on 2 x 1 x 1 ranks would, with nonsense in the ghost cells."""
    saved = yaml.safe_load(config)
    saved["data_type"] = {"Endian": "little" if order == "<" else "big"}
    saved["rt"] = {"num_rays": 24}
    if older_names:
        saved["base"] = saved.pop("io")
        saved["time"] |= {"time_save_dir": "clock/", "n_output_digits": 8}
    clocks = folder / ("clock" if older_names else "time")
    for name in (clocks, folder / "mpi", folder / "mhd"):
        name.mkdir(parents=True)
    (folder / "config.yaml").write_text(yaml.safe_dump(saved))
    (folder / "grid.bin").write_bytes(b"")
    (folder / "mpi/coords.csv").write_text("rank,x,y,z\n0,0,0,0\n1,1,0,0\n")
    for number, state in enumerate(map(read, snapshots)):
        clock = f"{state['time']:g}\n{number}\n{state['step']}\n"
        (clocks / f"time.{number:08}.txt").write_text(clock)
        (clocks / "n_output.txt").write_text(f"{number}\n")
        fields = np.array([state[name].T for name in FIELDS])
        for rank, block in enumerate(np.split(fields, 2, axis=1)):
            padded = np.pad(block, [(0, 0), (2, 2), (2, 2), (0, 0)], constant_values=np.nan)
            width = fields.itemsize
            raw = (
                np.array(width, order + "u4").tobytes()
                + padded.astype(f"{order}f{width}").tobytes()
            )
            (folder / f"mhd/mhd.{number:08}.{rank:08}.bin").write_bytes(raw)


class MisoRun:
    """MISO's folder of a vortex with outputs 0 to 2, and an unbroken run to output 4."""

    def __init__(self, folder, precision="double", **options):
        text = MISO_VORTEX.replace("i_size: 128", "i_size: 24").replace("j_size: 128", "j_size: 18")
        self.config, self.output = folder / "config.yaml", folder / "data"
        self.config.write_text(text.replace("tend: 0.8", "tend: 0.04"))
        self.precision = precision
        self.run("io.save_dir=whole")
        self.whole = sorted((folder / "whole").glob("snapshot.*.h5"))
        write_miso_run(self.output, text, self.whole[:3], **options)

    def run(self, *overrides, scheme="miso", **options):
        words = ("problem.name=mhd2d_vortex", f"mhd.scheme={scheme}", f"precision={self.precision}")
        return launch("run", self.config, *words, *overrides, **options)

    def ends_as_the_unbroken_run(self):
        return bits(self.output / "snapshot.00000004.h5") == bits(self.whole[4])


@pytest.mark.parametrize(
    "ranks, options",
    [(1, {}), (3, {"precision": "float", "order": ">"}), (4, {"older_names": True})],
)
def test_a_miso_run_is_continued_and_left_as_it_is(tmp_path, ranks, options):
    miso = MisoRun(tmp_path, **options)
    before = contents(miso.output)
    report = miso.run(ranks=ranks).stdout
    assert "resuming from MISO output 2" in report and "changed time.tend: 0.8 -> 0.04" in report
    assert miso.ends_as_the_unbroken_run()
    assert "earlier run" in miso.run("io.continue=false", status=2).stderr
    miso.run("io.continue=false", "io.overwrite=true", "io.format=miso")
    assert before.items() <= contents(miso.output).items()
    assert (miso.output / "kmiso/time/n_output.txt").read_text() == "4\n"


@pytest.mark.parametrize(
    "damage, cause",
    [
        (lambda path: path.write_bytes(path.read_bytes()[:2000]), "has 2000 bytes"),
        (lambda path: path.unlink(), "No such file"),
        (
            lambda path: path.write_bytes(
                path.read_bytes()[:4].ljust(path.stat().st_size, b"\xff")
            ),
            "nan",
        ),
    ],
)
def test_a_torn_miso_output_is_passed_over(tmp_path, damage, cause):
    miso = MisoRun(tmp_path)
    damage(miso.output / "mhd/mhd.00000002.00000001.bin")
    report = miso.run(ranks=2).stdout
    assert cause in report and "resuming from MISO output 1" in report
    assert miso.ends_as_the_unbroken_run()


def test_a_folder_in_which_miso_has_gone_on_is_refused(tmp_path):
    miso = MisoRun(tmp_path)
    counter = miso.output / "time/n_output.txt"
    counter.write_text("1\n")
    miso.run("time.tend=0.02")
    assert "resuming from data/checkpoint" in miso.run("time.tend=0.03").stdout.replace(
        f"{tmp_path}/", ""
    )
    counter.write_text("2\n")
    assert "MISO has written output 2 at time 0.02 since" in miso.run(status=2).stderr
    assert "MISO output 2" in miso.run("io.save_dir=new", "io.start_from=data/config.yaml").stdout


def test_field_files_outside_the_folder_belong_to_one_run(case, tmp_path):
    first, copy = case("hd1d_shock_tube", "first"), case("hd1d_shock_tube", "copy")
    words = ("io.format=miso", f"io.mhd_save_dir={tmp_path}/fields")
    first.run(*words, "time.tend=0.1")
    first.run(*words)
    before = contents(tmp_path / "fields")
    shutil.copytree(first.output, copy.output)
    for more in ([], ["io.overwrite=true"]):
        assert "another run's" in copy.run(*words, *more, status=2).stderr
    copy.run("io.format=miso", "io.overwrite=true")
    assert contents(tmp_path / "fields") == before
    first.run(*words, "io.overwrite=true", "time.tend=0.01")
    assert len(list((tmp_path / "fields").glob("*.bin"))) == 2


def test_a_miso_run_on_another_grid_is_refused(tmp_path):
    miso = MisoRun(tmp_path)
    before = contents(miso.output)
    assert "grid.i_size is 24 there and 12 here" in miso.run("grid.i_size=12", status=2).stderr
    assert contents(miso.output) == before


def test_misos_cleaning_scalar_is_converted_for_another_scheme(tmp_path):
    miso = MisoRun(tmp_path)
    assert (
        "mhd.scheme: miso -> central" in miso.run("time.tend=0.020000001", scheme="central").stdout
    )
    old, new = read(miso.whole[2]), read(miso.output / "snapshot.00000003.h5")
    squared = {
        name: sum(old[f"{name}_{axis}"] ** 2 for axis in "xyz") for name in ("velocity", "magnetic")
    }
    fast = np.sqrt(
        10 / 9 * old["specific_energy"] + squared["magnetic"] / (4 * np.pi * old["density"])
    )
    speed = 0.8 * np.max(fast + np.sqrt(squared["velocity"]))
    assert np.abs(old["cleaning"]).max() > 1e-4
    np.testing.assert_allclose(new["cleaning"] * speed, old["cleaning"], atol=1e-7)


def test_a_run_in_misos_format_resumes(case):
    whole, broken = case("mhd2d_vortex", "whole"), case("mhd2d_vortex", "broken")
    words = (*ODD[:2], "io.format=miso", "time.dt_output=0.01", "io.outputs.a.dt=0.02")
    whole.run(*words, "time.tend=0.06")
    broken.run(*words, "time.tend=0.02", ranks=2)
    broken.run(*words, "time.tend=0.04", ranks=3)
    for checkpoint in broken.checkpoints():
        checkpoint.unlink()
    assert "MISO output 4" in broken.run(*words, "time.tend=0.06").stdout
    assert [read(path)["time"] for path in sorted(broken.output.glob("outputs/*.h5"))] == [
        0,
        0.02,
        0.04,
        0.06,
    ]
    for name in ("mhd", "time"):
        assert sorted(contents(whole.output / name).values()) == sorted(
            contents(broken.output / name).values()
        )
