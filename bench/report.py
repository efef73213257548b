"""Writes the tables and the plot of docs/performance.md from JSON files of kmiso_bench.

Each table stands between <!-- NAME --> and <!-- end -->. One without new data stays.
"""

import argparse
import dataclasses
import json
import math
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT / "python"))

from kmiso.plotting.canvas import house_style, new_figure, save  # noqa: E402

Result = dict[str, Any]
Row = Sequence[str]
SCHEMES = ("central", "miso", "hlld", "wenoz")
STYLES = (("#1f66b0", "o"), ("#767676", "s"), ("#d55e00", "^"), ("#009e73", "D"))
STEP = "step/central/double/"


@dataclasses.dataclass(frozen=True, order=True)
class Setup:
    is_cpu: bool
    device: str
    ranks: int
    threads: int

    @property
    def workers(self) -> int:
        return self.ranks * self.threads

    @property
    def title(self) -> str:
        return self.device + (", one core" if self.is_cpu else "")


Runs = dict[Setup, dict[str, Result]]


def read(paths: Iterable[Path]) -> Runs:
    runs: Runs = {}
    for path in paths:
        file = json.loads(path.read_text())
        facts = file["context"]
        is_cpu = facts["device"] == facts["processor"]
        device = re.sub(r"\((R|TM)\)| Processor|NVIDIA |\|", "", facts["device"])
        results = runs.setdefault(
            Setup(is_cpu, device, int(facts["ranks"]), int(facts["threads"])), {}
        )
        for result in file["benchmarks"]:
            if result["run_type"] == "iteration" and not result.get("error_occurred"):
                results[re.sub(r"/(manual_time|iterations:\d+)", "", result["name"])] = result
    return dict(sorted(runs.items()))


def alone(runs: Runs) -> Runs:
    return {setup: results for setup, results in runs.items() if setup.workers == 1}


def figure(value: float) -> str:
    """With three digits."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:.{1 if rounded >= 10 else 2}f}"


def rate(result: Result) -> str:
    return figure(result["cell_steps"] / 1e6)


def traffic(result: Result) -> str:
    return (
        f"{figure(result['bytes'] / 1e9)} ({result['of_triad']:.0%})" if "bytes" in result else ""
    )


def extents(size: str) -> list[int]:
    return [int(count) for count in size.split("x")]


def shape(size: str) -> str:
    active = [count for count in extents(size) if count > 1]
    if len(set(active)) == 1:
        return f"{active[0]}{('', '²', '³')[len(active) - 1]}"
    return size.replace("x", " × ")


def both_precisions(results: dict[str, Result], name: str, show: Callable[[str], str]) -> str:
    names = [name.format(precision) for precision in ("double", "float")]
    return " / ".join(show(each) for each in names if each in results)


def table(heads: Row, rows: Sequence[Row]) -> str:
    lines = [heads, ["---"] * len(heads), *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines) if rows else ""


def step_table(runs: Runs) -> str:
    rows = []
    for setup, results in alone(runs).items():
        title = setup.title
        for name, result in results.items():
            if not name.startswith(STEP):
                continue
            size = name.removeprefix(STEP)
            rates = [
                both_precisions(
                    results, f"step/{scheme}/{{}}/{size}", lambda each: rate(results[each])
                )
                for scheme in SCHEMES
            ]
            cells = shape(result.get("label", size))
            rows.append([title, cells, *rates, traffic(result), f"{result['bytes_per_cell']:.0f}"])
            title = ""
    heads = [
        "Hardware",
        "Cells",
        *(f"`{scheme}`" for scheme in SCHEMES),
        "GB/s (of the triad)",
        "Bytes a cell",
    ]
    return table(heads, rows)


def largest_size(results: dict[str, Result], stem: str) -> str:
    sizes = [name.removeprefix(stem) for name in results if name.startswith(stem)]
    return max(sizes, key=lambda size: math.prod(extents(size)), default="")


def kernel_table(runs: Runs) -> str:
    rows = []
    for setup, results in alone(runs).items():
        size = largest_size(results, "kernel/central/stage/double/")
        title = f"{setup.title}, {shape(size)}" if size else ""
        for name, result in results.items():
            if match := re.fullmatch(f"kernel/central/(.*)/double/{size}", name):
                rows.append([title, f"`{match[1]}`", figure(result["real_time"]), traffic(result)])
                title = ""
    return table(["Hardware", "Kernels", "ms a step", "GB/s (of the triad)"], rows)


def term_columns(results: dict[str, Result], term: str, size: str) -> list[str]:
    def cost(name: str) -> str:
        time, plain = (results[each]["real_time"] for each in (name, name.replace(term, "none")))
        return f"{figure(time)} ms" if term == "none" else f"{time / plain - 1:+.0%}"

    result = results.get(f"term/{term}/double/{size}", {})
    return [both_precisions(results, f"term/{term}/{{}}/{size}", cost), traffic(result)]


def term_table(runs: Runs) -> str:
    heads, columns = ["Term", "Words a cell"], []
    words: dict[str, float] = {}
    for setup, results in alone(runs).items():
        if not (size := largest_size(results, "term/none/double/")):
            continue
        heads += [f"{setup.title}, {shape(size)}", "GB/s (of the triad)"]
        columns.append((results, size))
        for name, result in results.items():
            if match := re.fullmatch(f"term/(.*)/double/{size}", name):
                words.setdefault(match[1], result["bytes"] / result["cell_steps"] / 8)
    rows = [
        [
            f"`{term}`",
            f"{words[term]:.0f}",
            *(text for results, size in columns for text in term_columns(results, term, size)),
        ]
        for term in sorted(words, key=lambda term: (term != "none", round(words[term]), term))
    ]
    return table(heads, rows)


def scaling_table(runs: Runs) -> str:
    rows = []
    names = (f"{STEP}256x256x256", "weak/central/double/128x128x128")
    for setup, results in runs.items():
        single = runs.get(dataclasses.replace(setup, ranks=1, threads=1), {})
        if not any(other.device == setup.device and other.workers > 1 for other in runs):
            continue
        row = [setup.device, str(setup.ranks), str(setup.threads)]
        for name in names:
            if name not in results or name not in single:
                row += ["", ""]
                continue
            gain = results[name]["cell_steps"] / single[name]["cell_steps"]
            row += [f"{rate(results[name])} ({gain:.2f}×)", traffic(results[name])]
        rows.append(row)
    share = "GB/s (of the triad)"
    return table(["Hardware", "Ranks", "Threads", "256³ in all", share, "128³ each", share], rows)


def modelled_step(step: float, latency: float, bandwidth: float, gpus: int, side: int) -> float:
    """Seconds for blocks of side³ cells in double, given those of the kernels. Each of the three
    axes has five exchanges, and two maxima go up and down a tree. Nothing overlaps."""
    both_faces = 2 * 2 * (side + 4) ** 2 * 9 * 8
    return step + 3 * 5 * (latency + both_faces / bandwidth) + 2 * 2 * math.log2(gpus) * latency


def model_table(runs: Runs) -> str:
    rows = []
    for setup, results in runs.items():
        single = runs.get(dataclasses.replace(setup, ranks=1), {})
        for path in ("shared", "host"):
            small, large = (results.get(f"messages/{path}/double/{n}x{n}x{n}") for n in (32, 256))
            whole = single.get(f"{STEP}256x256x256")
            if setup.is_cpu or setup.ranks != 2 or not (small and large and whole):
                continue
            latency, bandwidth, step = (
                small["real_time"] / 1e3,
                large["ghost_bytes"],
                whole["real_time"] / 1e3,
            )
            times = {
                gpus: modelled_step(step, latency, bandwidth, gpus, 256)
                for gpus in (8, 64, 512, 4096)
            }
            entries = [
                f"{figure(gpus * 256**3 / time / 1e6)} ({step / time:.0%})"
                for gpus, time in times.items()
            ]
            rows.append(
                [f"`{path}`", f"{1e3 * latency:.2f} ms", f"{bandwidth / 1e9:.1f} GB/s", *entries]
            )
    return table(["Path", "Latency", "Bandwidth", "8 GPUs", "64", "512", "4,096"], rows)


def plot(runs: Runs, path: Path) -> None:
    panels = {
        setup: results
        for setup, results in alone(runs).items()
        if any(name.startswith(STEP) for name in results)
    }
    with house_style():
        picture = new_figure(3.8 * len(panels), 3.4)
        for index, (setup, results) in enumerate(panels.items()):
            axes = picture.add_subplot(1, len(panels), index + 1)
            for scheme, (colour, marker) in zip(SCHEMES, STYLES):
                pattern = re.compile(rf"step/{scheme}/double/(\d+)x\1x\1")
                cubes = [
                    (int(match[1]), result["cell_steps"] / 1e6)
                    for name, result in results.items()
                    if (match := pattern.fullmatch(name))
                ]
                if cubes:
                    axes.semilogx(
                        *zip(*sorted(cubes)), color=colour, marker=marker, label=scheme, base=2
                    )
            axes.xaxis.set_major_formatter("{x:.0f}³")
            axes.set(
                title=setup.title, xlabel="Cells", ylabel="M cell-steps/s, double", ylim=(0, None)
            )
            axes.legend()
        save(picture, path)


TABLES = {
    "steps": step_table,
    "kernels": kernel_table,
    "terms": term_table,
    "scaling": scaling_table,
    "model": model_table,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, metavar="JSON")
    parser.add_argument("--page", type=Path, default=ROOT / "docs/performance.md")
    arguments = parser.parse_args()
    runs = read(arguments.files)
    tables = {name: text for name, make in TABLES.items() if (text := make(runs))}
    page = re.sub(
        r"(<!-- (\w+) -->\n).*?(<!-- end -->)",
        lambda match: f"{match[1]}\n{tables[match[2]]}\n{match[3]}"
        if match[2] in tables
        else match[0],
        arguments.page.read_text(),
        flags=re.DOTALL,
    )
    if "steps" in tables:
        plot(runs, arguments.page.with_suffix(".png"))
    arguments.page.write_text(page)
    print(f"Wrote {', '.join(tables) or 'no table'} into {arguments.page}")


if __name__ == "__main__":
    main()
