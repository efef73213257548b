"""The commands of `python -m kmiso`."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from . import __version__
from .errors import InputError
from .history import HISTORY_NAME
from .run import Run
from .series import Series
from .snapshot import Snapshot

_COMMANDS = {
    "plot": "draw the fields of one snapshot",
    "history": "draw the columns of history.csv against time",
    "movie": "draw all snapshots as a GIF or an MP4",
}
_DEFAULT_NAMES = {"plot": "plot.png", "history": "history.png", "movie": "movie.gif"}
# The options that each command has a use for, beside -o and --field.
_OPTIONS = {
    "plot": ("output", "snapshot", "time"),
    "history": (),
    "movie": ("output", "every", "fps"),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        print(_draw(_parser().parse_args(arguments)))
    except (InputError, OSError) as error:
        print("kmiso:", *str(error).splitlines(), file=sys.stderr)
        return 2
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="python -m kmiso", description="Draws the output of a kmiso run.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True)
    for name, summary in _COMMANDS.items():
        add = commands.add_parser(name, help=summary, description=summary).add_argument
        add("run", type=Path, metavar="RUN", help="the folder of a run, or one of its files")
        add("-o", type=Path, metavar="FILE", help=f"default: RUN/{_DEFAULT_NAMES[name]}")
        add(
            "-f",
            "--field",
            "--fields",
            action="append",
            metavar="NAME[,NAME]",
            help=f"the {'columns' if name == 'history' else 'fields'} to draw; may be repeated",
        )
        if name != "history":
            add("--output", metavar="NAME", help="draw this light output, not the snapshots")
            add("--every", type=int, metavar="N", help="put every Nth snapshot in the movie")
            add("--fps", type=float, help="the movie's frames a second; default: 10")
        if name == "plot":
            add("-n", "--snapshot", type=int, metavar="N", help="by number; -1 is the last")
            add("-t", "--time", type=float, help="the snapshot nearest to this time")
            for other in ("history", "movie"):
                add(f"--{other}", action="store_true", help=_COMMANDS[other])
    parser.set_defaults(history=False, movie=False)
    return parser


def _draw(options: argparse.Namespace) -> Path:
    command = _command(options)
    fields = [name.strip() for group in options.field or () for name in group.split(",")]
    source: Path = options.run
    if not source.exists():
        raise InputError(f"{source} does not exist")
    target: Path = options.o or _default_target(options, _DEFAULT_NAMES[command])

    from . import plotting  # Matplotlib is slow to load, so --help does without it.

    if command == "history":
        history = source if source.suffix == ".csv" else _folder(source) / HISTORY_NAME
        plotting.plot_history(history, target, fields)
    elif command == "movie":
        every = 1 if options.every is None else options.every
        if every < 1:
            raise InputError(f"--every must be at least 1, not {every}")
        fps = 10 if options.fps is None else options.fps
        plotting.make_movie(_series(options)[::every], target, fields, fps)
    else:
        plotting.plot_snapshot(_snapshot(options), target, fields)
    return target


def _command(options: argparse.Namespace) -> str:
    if options.history and options.movie:
        raise InputError("give either --history or --movie, not both")
    command: str = "history" if options.history else "movie" if options.movie else options.command
    for name in (*_OPTIONS["plot"], *_OPTIONS["movie"]):
        if getattr(options, name, None) is not None and name not in _OPTIONS[command]:
            raise InputError(f"--{name} does not apply to a {command}")
    return command


def _folder(source: Path) -> Path:
    return source if source.is_dir() else source.parent


def _default_target(options: argparse.Namespace, name: str) -> Path:
    """`plot.png` for a run, and names that do not replace it for a file or a light output."""
    source: Path = options.run
    if source.is_file() and name.startswith("plot"):
        return source.with_suffix(".png")
    output = getattr(options, "output", None)
    return _folder(source) / (f"{output}.{name}" if output else name)


def _series(options: argparse.Namespace) -> Series:
    if not options.run.is_dir():
        raise InputError(f"{options.run} is one file, and this needs the folder of a run")
    run = Run(options.run)
    if options.output is not None:
        return run.output(options.output)
    if not run and run.outputs:
        raise InputError(f"{run.folder} holds no snapshots: try --output {run.outputs[0]}")
    run.require_snapshots()
    return run


def _snapshot(options: argparse.Namespace) -> Snapshot:
    number: int | None = options.snapshot
    if options.run.is_file() and (number, options.time, options.output) == (None, None, None):
        return Snapshot(options.run)
    series = _series(options)
    if options.time is not None:
        if number is not None:
            raise InputError("give either --snapshot or --time, not both")
        return series.at(options.time)
    if number is None:
        return series[-1]
    return series[number] if -len(series) <= number < 0 else series.numbered(number)
