"""Configures against stand-ins for Kokkos' package and nvcc, which no compiler ever sees."""

import os
import pathlib
import shutil
import subprocess

import pytest

ROOT = pathlib.Path(__file__).resolve().parents[2]
CMAKE = os.environ.get("CMAKE", shutil.which("cmake"))


class Project:
    def __init__(self, folder):
        self.folder = folder
        (folder / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.25)\nproject(p CXX)\n"
            f'include("{ROOT}/cmake/kokkos.cmake")\n'
            'message("${KMISO_BACKEND} for ${KMISO_ARCHITECTURE}")\n'
        )
        (folder / "cuda/bin").mkdir(parents=True)
        (folder / "cuda/bin/nvcc").touch(0o755)

    def kokkos(self, devices, architecture="", launches=True):
        prefix = self.folder / f"kokkos-{devices}"
        package = prefix / "lib/cmake/Kokkos"
        package.mkdir(parents=True)
        (package / "KokkosConfig.cmake").write_text(
            "add_library(Kokkos::kokkos INTERFACE IMPORTED)\n"
            "set(Kokkos_VERSION 4.7.1)\n"
            f"set(Kokkos_DEVICES {devices})\nset(Kokkos_ARCH {architecture})\n"
            + "set_property(GLOBAL PROPERTY RULE_LAUNCH_COMPILE kokkos_launch_compiler)\n"
            * launches
        )
        return f"-DKokkos_ROOT={prefix}"

    def configure(self, *options, works=False, cuda="cuda"):
        command = [
            CMAKE,
            "-S",
            self.folder,
            "-B",
            self.folder / "build",
            "-DCMAKE_CXX_COMPILER=g++",
        ]
        environment = os.environ | {"CUDA_ROOT": str(self.folder / cuda)}
        result = subprocess.run(
            [*command, *options], capture_output=True, text=True, env=environment
        )
        assert (result.returncode == 0) == works, result.stderr
        return " ".join(result.stderr.split())


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.mark.parametrize("options", [["-DKokkos_ENABLE_CUDA=ON"], []])
def test_no_cuda_compiler(project, options):
    message = project.configure(project.kokkos("CUDA", "HOPPER90"), *options, cuda="nowhere")
    assert "no CUDA compiler" in message and "module load cuda" in message


def test_kernels_that_would_not_reach_nvcc(project):
    assert "not to nvcc" in project.configure(project.kokkos("CUDA", "HOPPER90", launches=False))


def test_a_folder_reused_for_another_backend(project):
    cpu, gpu = project.kokkos("OPENMP"), project.kokkos("CUDA", "ZEN3 HOPPER90")
    assert "OPENMP for generic" in project.configure(cpu, works=True)
    assert "but the Kokkos found is in" in project.configure(gpu)
    assert "configured for OPENMP, not CUDA" in project.configure(gpu, "-DKokkos_ENABLE_CUDA=ON")
    assert "CUDA for ZEN3 HOPPER90" in project.configure(gpu, "--fresh", works=True)


@pytest.mark.parametrize(
    "option",
    ["Kokkos_ARCH_AMPERE80=ON", "CMAKE_CUDA_ARCHITECTURES=80", "CMAKE_CUDA_ARCHITECTURES=native"],
)
def test_an_architecture_that_would_be_ignored(project, option):
    message = project.configure(project.kokkos("CUDA", "HOPPER90"), f"-D{option}")
    assert "would be ignored" in message and "as HOPPER90" in message


def test_an_architecture_that_kokkos_has(project):
    options = (
        "-DKokkos_ARCH_HOPPER90=ON",
        "-DKokkos_ARCH_AMPERE80=OFF",
        "-DCMAKE_CUDA_ARCHITECTURES=90",
    )
    assert "HOPPER90" in project.configure(project.kokkos("CUDA", "HOPPER90"), *options, works=True)


def test_a_kokkos_that_detected_no_gpu(project):
    assert "names no GPU architecture" in project.configure(project.kokkos("CUDA", "ZEN3"))
