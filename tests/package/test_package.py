"""What a downstream team does, outside the checkout. KMISO_BUILD names the build to install."""

import os
import pathlib
import shutil
import subprocess
import sys

import pytest

ROOT = pathlib.Path(__file__).resolve().parents[2]
BUILD = pathlib.Path(os.environ.get("KMISO_BUILD", ROOT / "build"))
CMAKE = os.environ.get("CMAKE", "cmake")
PYTEST = (sys.executable, "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider")


def run(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def cached(name):
    lines = (BUILD / "CMakeCache.txt").read_text().splitlines()
    return next(line.split("=", 1)[1] for line in lines if line.startswith(name + ":"))


def build(source, folder, *options, target="all"):
    compiler = f"-DCMAKE_CXX_COMPILER={cached('CMAKE_CXX_COMPILER')}"
    report = run(
        CMAKE, "-S", source, "-B", folder, "-G", cached("CMAKE_GENERATOR"), compiler, *options
    )
    run(CMAKE, "--build", folder, "--target", target, "--parallel", 2)
    return report


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    run(CMAKE, "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved on")


def test_the_package_names_neither_the_checkout_nor_its_first_prefix(prefix):
    files = list(prefix.glob("lib*/**/*.cmake"))
    assert any(path.name == "kmisoConfigVersion.cmake" for path in files)
    for path in files:
        assert f"{ROOT}/" not in path.read_text() and str(prefix.parent) not in path.read_text()


def test_the_program_and_each_example_work_from_a_moved_prefix(prefix, tmp_path):
    vortex = prefix / "share/kmiso/configs/mhd2d_vortex.yaml"
    run(prefix / "bin/kmiso", "run", vortex, "time.max_steps=2", f"io.save_dir={tmp_path}/vortex")
    for example in (prefix / "share/kmiso/examples").iterdir():
        if example.name != "fortran_driver" or cached("KMISO_FORTRAN") == "ON":
            output = f"-DCMAKE_RUNTIME_OUTPUT_DIRECTORY={tmp_path}/bin"
            build(example, tmp_path / example.name, f"-DCMAKE_PREFIX_PATH={prefix}", output)
    run(
        *PYTEST,
        ROOT / "tests/program/test_examples.py",
        env=os.environ | {"KMISO": f"{tmp_path}/bin/kmiso"},
    )


def test_a_project_in_c_alone_can_link_it(prefix, tmp_path):
    shutil.copy(ROOT / "tests/bindings/c_test.c", tmp_path)
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.25)\nproject(host C)\nfind_package(kmiso REQUIRED)\n"
        "find_package(kmiso REQUIRED)\nadd_executable(host c_test.c)\n"
        "target_link_libraries(host PRIVATE kmiso::kmiso m)\n"
    )
    build(tmp_path, tmp_path / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    run(tmp_path / "build/host")


def test_a_projects_own_hdf5_is_kmisos_or_is_refused(prefix, tmp_path):
    for order in (["kmiso", "HDF5"], ["HDF5", "kmiso"]):
        (tmp_path / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.16)\nproject(host C CXX)\n"
            + "".join(f"find_package({name} REQUIRED)\n" for name in order)
            + 'message("parallel: ${HDF5_IS_PARALLEL}")\n'
        )
        command = [
            CMAKE,
            "--fresh",
            "-S",
            tmp_path,
            "-B",
            tmp_path / "b",
            f"-DCMAKE_PREFIX_PATH={prefix}",
        ]
        report = subprocess.run(command, capture_output=True, text=True).stderr
        is_parallel = '"hdf5_is_parallel": true' in run(prefix / "bin/kmiso", "doctor", "--json")
        refused = order[0] == "HDF5" and "has a serial HDF5" in report
        assert refused or f"parallel: {str(is_parallel).upper()}" in report, report


def test_each_public_header_compiles_alone(prefix, tmp_path):
    headers = sorted(
        path.relative_to(prefix / "include") for path in prefix.glob("include/**/*.h*")
    )
    # stencil.hpp chooses one of these for its backend.
    headers = [header for header in headers if header.parent.name != "detail"]
    for number, header in enumerate(headers):
        (tmp_path / f"{number}.cpp").write_text(f"#include <{header}>\n")
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.25)\nproject(headers CXX)\nfind_package(kmiso REQUIRED)\n"
        "file(GLOB sources *.cpp)\nadd_library(headers OBJECT ${sources})\n"
        "target_link_libraries(headers PRIVATE kmiso::kmiso)\n"
    )
    assert len(headers) > 40
    build(tmp_path, tmp_path / "build", f"-DCMAKE_PREFIX_PATH={prefix}")


def test_fetch_content_takes_the_parents_kokkos_and_leaves_its_flags(tmp_path):
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    commit = run("git", "-C", ROOT, "rev-parse", "HEAD").strip()
    shutil.copytree(ROOT / "examples/heat_equation", tmp_path / "heat")
    (tmp_path / "own.cpp").write_text("int main() {}\n")
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.25)\nproject(parent CXX)\n"
        "set(CMAKE_CXX_EXTENSIONS OFF)\n"
        "set(CMAKE_EXPORT_COMPILE_COMMANDS ON)\n"
        "find_package(Kokkos REQUIRED)\ninclude(FetchContent)\n"
        f"FetchContent_Declare(kmiso GIT_REPOSITORY {ROOT.as_uri()} GIT_TAG {commit})\n"
        "FetchContent_MakeAvailable(kmiso)\nadd_subdirectory(heat)\nadd_executable(own own.cpp)\n"
    )
    folder = tmp_path / "build"
    report = build(tmp_path, folder, f"-DKokkos_DIR={cached('Kokkos_DIR')}", target="heat_equation")
    assert f"backend {cached('KMISO_CONFIGURED_BACKEND')}" in report
    assert run(folder / "heat/heat_equation").startswith("decay 0.42")
    commands = (folder / "compile_commands.json").read_text()
    own = next(line for line in commands.splitlines() if "command" in line and "own.cpp" in line)
    # The parent's own CMAKE_CXX_EXTENSIONS makes CMake name the compiler's default standard.
    flags = [word for word in own.split() if word.startswith("-") and word != "-std=c++17"]
    assert flags == ["-o", "-c"]
    assert "/tests/" not in commands and "/bench/" not in commands


def test_the_python_package_installs_into_a_fresh_environment(tmp_path):
    shutil.copytree(ROOT / "python", tmp_path / "python")
    run(sys.executable, "-m", "venv", "--system-site-packages", tmp_path / "venv")
    python = tmp_path / "venv/bin/python"
    clean = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    run(
        python,
        "-m",
        "pip",
        "install",
        "--no-index",
        "--no-deps",
        "--no-build-isolation",
        tmp_path / "python",
        env=clean,
    )
    snapshot = ROOT / "tests/stored/format_1/snapshot.00000001.h5"
    run(python, "-m", "kmiso", "plot", snapshot, "-o", "wave.png", env=clean, cwd=tmp_path)
    assert (tmp_path / "wave.png").read_bytes().startswith(b"\x89PNG")
