"""Runs all cases at full size, and writes docs/verification.md with its plot.

With names of cases, only their sections are made anew.
The exit status is 1 if a bound does not hold.
"""

import concurrent.futures
import inspect
import os
import subprocess
import sys

# Importing registers the cases, in the order of the page.
import smooth_cases
import term_cases  # noqa: F401
import shock_cases  # noqa: F401
import extreme_cases  # noqa: F401
from harness import CASES, PROGRAM, ROOT, SCHEMES, Solver

INTRODUCTION = """\
# Verification

`python3 tests/verification/report.py` runs these cases and writes this page; it needs NumPy, h5py
and Matplotlib. The tests run those not marked *slow*. The program was {version}.

Each case starts from a file of `configs/`, with default settings unless it says otherwise. `wenoz`
is `hlld` with `mhd.reconstruction: wenoz`. B has μ₀ = 1. L1 is the mean absolute error, and ε
the root sum of squares of L1 over ρ, ρv, E and B. The peers' bounds are those of their regression
suites; a *proposed* bound is kmiso's own. The last four cases hold `central` to within 10% of the
*prototype*, a separate serial program of its method with untuned constants. An entry
without a bound is only reported.

![Convergence on smooth flows](convergence.png)
"""

CURVES = {
    "3-D Alfvén wave, 2N×N×N": (smooth_cases.alfven_error, (8, 16, 32, 64)),
    "1-D fast wave": (
        lambda solver, count: smooth_cases.linear_wave_error(solver, "fast", (count,)),
        (16, 32, 64, 128),
    ),
    "Magnetic vortex, N²": (
        lambda solver, count: solver.run("mhd2d_magnetic_vortex", (count, count)).return_error(),
        (32, 64, 128, 256),
    ),
}


def entry(measurement):
    if measurement is None:
        return ""
    text = f"{measurement.value:.3g}"
    if measurement.bound is not None:
        text += f" {measurement.relation} {measurement.bound:g}"
    return text if measurement.holds() else f"**{text} fails**"


def section(case, results):
    lines = [
        f"## {case.title}{' (*slow*)' if case.slow else ''}",
        "",
        inspect.getdoc(case.measure),
        "",
    ]
    heads = [s.scheme + (", float" if s.precision == "float" else "") for s in case.solvers()]
    lines += ["| | " + " | ".join(heads) + " |", "|---" * (len(heads) + 1) + "|"]
    columns = [{measurement.name: measurement for measurement in result} for result in results]
    for name in dict.fromkeys(name for column in columns for name in column):
        cells = [name.replace("|", "\\|"), *(entry(column.get(name)) for column in columns)]
        lines.append("| " + " | ".join(cells) + " |")
    return "\n".join(lines) + "\n"


def plot_convergence(pool):
    from matplotlib.figure import Figure  # The tests import this module without Matplotlib.

    figure = Figure(figsize=(11, 3.6), layout="constrained")
    for axes, (title, (error, counts)) in zip(figure.subplots(1, len(CURVES)), CURVES.items()):
        for scheme in SCHEMES:
            errors = list(pool.map(error, [Solver(scheme)] * len(counts), counts))
            axes.loglog(counts, errors, "o-", label=scheme)
            if order := {"central": 4, "hlld": 2}.get(scheme):
                guide = [2 * errors[-1] * (counts[-1] / count) ** order for count in counts]
                axes.loglog(
                    counts, guide, ":" if order == 2 else "--", color="grey", label=f"order {order}"
                )
        axes.set(title=title, xlabel="N", ylabel="ε")
        axes.set_xticks(counts, labels=map(str, counts))
        axes.set_xticks([], minor=True)
    axes.legend()
    figure.savefig(ROOT / "docs/convergence.png", dpi=90)


def main():
    version = subprocess.check_output([PROGRAM, "--version"], text=True).strip()
    path, names = ROOT / "docs/verification.md", sys.argv[1:]
    chosen = [case for case in CASES if case.measure.__name__ in names or not names]
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        pending = [
            [pool.submit(list, case.measure(solver)) for solver in case.solvers()]
            for case in chosen
        ]
        if not names:
            plot_convergence(pool)
    texts = path.read_text().split("\n## ")
    sections = {text.split("\n")[0].removesuffix(" (*slow*)"): f"## {text}" for text in texts}
    for case, futures in zip(chosen, pending):
        sections[case.title] = section(case, [future.result() for future in futures])
    page = "\n".join([INTRODUCTION.format(version=version), *(sections[c.title] for c in CASES)])
    path.write_text(page)
    print(f"{page.count(' fails**')} bounds do not hold; see docs/verification.md")
    return int(" fails**" in page)


if __name__ == "__main__":
    sys.exit(main())
