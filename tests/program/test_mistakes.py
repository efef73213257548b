"""Mistakes that only show when a program runs."""

import json
import os
import re
import subprocess

import pytest
from conftest import ODD, PROGRAM, bits, each_scheme, launch, sizes


@pytest.fixture(scope="module")
def build():
    return json.loads(launch("doctor", "--json").stdout)["build"]


def plant(mistake, **environment):
    command = [PROGRAM.with_name("planted_fault"), mistake]
    return subprocess.run(
        command, capture_output=True, text=True, env=os.environ | environment, timeout=60
    )


def test_a_watched_run_without_a_mistake_is_silent():
    result = plant("none", KMISO_SYNC="1")
    assert result.returncode == 0 and "error" not in result.stderr


@pytest.mark.parametrize("mistake", ["pointer", "reduction"])
def test_the_switch_names_the_failing_kernel(mistake):
    result = plant(mistake, KMISO_SYNC="1")
    assert result.returncode != 0 and "kmiso: error: kernel culprit failed" in result.stderr


@pytest.mark.parametrize(
    "mistake, message",
    [
        ("index", "component 1 of flux in cell (10, 5, 0) is out of range"),
        ("component", "component 2 of flux in cell (7, 5, 0) is out of range"),
        ("ghost", "it read component 0 of flux in cell (7, 6, 0), a ghost cell that is not set"),
    ],
)
def test_a_checked_build_names_field_index_and_kernel(build, mistake, message):
    if not build["checked"]:
        pytest.skip("needs KMISO_CHECKED")
    result = plant(mistake)
    assert result.returncode == 1 and f"kernel culprit failed: {message}" in result.stderr


def test_watching_and_profiling_change_no_bit(case):
    plain, watched = case("mhd2d_vortex", "plain"), case("mhd2d_vortex", "watched")
    plain.run(*ODD)
    report = watched.run(*ODD, "--profile", ranks=2, env=os.environ | {"KMISO_SYNC": "1"}).stdout
    assert bits(watched.snapshots()[-1]) == bits(plain.snapshots()[-1])
    rows = {
        line.split()[0]: line.split()[1:]
        for line in report.splitlines()
        if line.startswith("kmiso::")
    }
    assert rows["kmiso::stage"][0] == "24" and rows["kmiso::sweep::y"][0] == "6"
    for phase in ("stage", "sweep::x", "halo::pack", "halo::mpi", "io::file"):
        assert float(rows[f"kmiso::{phase}"][3]) >= 0
    assert sum(float(row[2].rstrip("%")) for row in rows.values()) == pytest.approx(100, abs=2)
    assert report.endswith("M cell-steps/s\n")


def test_either_halo_path_gives_the_same_bits_or_a_refusal(case, build):
    host, device = case("mhd2d_vortex", "host"), case("mhd2d_vortex", "device")
    host.run(*ODD, "mpi.halo_path=host", ranks=2)
    result = subprocess.run(
        device.command(*ODD, "mpi.halo_path=device", ranks=2), capture_output=True, text=True
    )
    if build["backend"] in ("CUDA", "HIP") and result.returncode == 2:
        assert "not GPU-aware" in result.stderr
    else:
        assert bits(device.snapshots()[-1]) == bits(host.snapshots()[-1])


@each_scheme
@pytest.mark.parametrize("path", ["host", "shared"])
def test_large_messages_give_the_bits_of_one_rank(case, scheme, path):
    """Through MPI they overlap with the inner cells. The blast needs repairs at the cut."""
    alone, split = case("mhd3d_blast", "alone"), case("mhd3d_blast", "split")
    keys = [*sizes(22, 20, 30), "time.max_steps=5", "domain.periodic.z=false", *scheme]
    if "mhd.scheme=miso" in scheme:
        keys += ["blast.inner_pressure=0.2"]
    alone.run(*keys)
    split.run(*keys, f"mpi.halo_path={path}", ranks=2)
    assert bits(split.snapshots()[-1]) == bits(alone.snapshots()[-1])


def test_the_banner_shows_a_shared_gpu(sod, build):
    if build["backend"] != "CUDA":
        pytest.skip("needs a CUDA build")
    report = sod.run(ranks=2, env=os.environ | {"CUDA_VISIBLE_DEVICES": "0"}).stdout
    assert re.search(r"rank 0 on GPU 0 \(.*\), rank 1 on GPU 0", report)
    assert "2 ranks share one GPU" in report


@pytest.mark.parametrize("ranks", [1, 2])
def test_hidden_gpus_give_one_message(sod, build, ranks):
    if build["backend"] != "CUDA":
        pytest.skip("needs a CUDA build")
    hidden = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    errors = sod.run(ranks=ranks, status=1, env=hidden).stderr
    assert errors.count("CUDA_VISIBLE_DEVICES is ''") == 1 and "Backtrace" not in errors
    assert "fault: no GPU is visible" in launch("doctor", status=1, env=hidden).stdout
