"""Runs each benchmark once, at its smallest size, and the report on the results."""

import json
import os
import pathlib
import subprocess
import sys

import pytest

ROOT = pathlib.Path(__file__).resolve().parents[2]
BENCH = pathlib.Path(os.environ.get("KMISO", ROOT / "build/bin/kmiso")).with_name("kmiso_bench")


def measure(path, pattern, launcher=()):
    flags = [f"filter={pattern}", "min_time=0.001", f"out={path}"]
    command = [*launcher, BENCH, *(f"--benchmark_{flag}" for flag in flags)]
    subprocess.run(command, check=True, cwd=path.parent)
    file = json.loads(path.read_text())
    assert not [entry["name"] for entry in file["benchmarks"] if entry.get("error_occurred")]
    return file["context"], {
        entry["name"].replace("/manual_time", ""): entry for entry in file["benchmarks"]
    }


def report(page, *files):
    subprocess.run(
        [sys.executable, "-B", ROOT / "bench/report.py", "--page", page, *files], check=True
    )
    return page.read_text()


def test_each_suite_runs_and_reaches_the_page(tmp_path):
    facts, results = measure(tmp_path / "one.json", "32x32x32|XS|device")
    step = results["step/central/double/32x32x32"]
    assert step["cell_steps"] * step["real_time"] / 1e3 == pytest.approx(32**3)
    assert step["bytes"] / float(facts["triad_bytes_per_second"]) == pytest.approx(
        step["of_triad"], 1e-3
    )

    page = tmp_path / "page.md"
    page.write_text(
        "".join(
            f"<!-- {name} -->\nold {name}\n<!-- end -->\n" for name in ("steps", "terms", "model")
        )
    )
    text = report(page, tmp_path / "one.json")
    shown = text.split("| 32³ | ")[1].split(" / ")[0]
    assert float(shown.replace(",", "")) == pytest.approx(
        step["cell_steps"] / 1e6, rel=5e-3, abs=5e-3
    )
    assert "old steps" not in text and "`viscosity`" in text and "old model" in text
    assert page.with_suffix(".png").stat().st_size > 0


def test_ranks_share_one_file(tmp_path):
    launcher = [os.environ.get("MPIEXEC", "mpiexec"), "-n", "2"]
    facts, results = measure(tmp_path / "two.json", "^(weak|messages).*double/32x32x32", launcher)
    assert facts["ranks"] == "2"
    weak = results["weak/central/double/32x32x32"]
    assert weak["cell_steps"] * weak["real_time"] / 1e3 == pytest.approx(
        2 * int(facts["threads"]) * 32**3
    )
    messages = results["messages/shared/double/32x32x32"]
    assert messages["ghost_bytes"] * messages["real_time"] / 1e3 == pytest.approx(4 * 36**2 * 72)


def test_the_model_adds_the_messages_to_the_step(tmp_path):
    def write(ranks, results):
        facts = {"device": "GPU", "processor": "CPU", "ranks": ranks, "threads": 1}
        entries = [
            {"name": name, "run_type": "iteration", **rest} for name, rest in results.items()
        ]
        (tmp_path / f"{ranks}.json").write_text(
            json.dumps({"context": facts, "benchmarks": entries})
        )
        return tmp_path / f"{ranks}.json"

    # The 15 exchanges take 1 ms each, which is as long as the step.
    one = write(
        1,
        {
            "step/central/double/256x256x256": {
                "real_time": 15,
                "cell_steps": 1e9,
                "bytes_per_cell": 1,
            }
        },
    )
    two = write(
        2,
        {
            "messages/host/double/32x32x32": {"real_time": 0},
            "messages/host/double/256x256x256": {"ghost_bytes": 4 * 260**2 * 72 / 1e-3},
        },
    )
    page = tmp_path / "page.md"
    page.write_text("<!-- model -->\n<!-- end -->\n")
    assert "| 4,470 (50%) | 35,800 (50%) |" in report(page, one, two)
