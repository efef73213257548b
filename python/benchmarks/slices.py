"""Times a slice along each axis of a field of doubles against the whole field."""

import argparse
import os
import statistics
import timeit
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import h5py
import numpy as np

import kmiso


def with_kmiso(snapshot: kmiso.Snapshot, key: Any) -> Any:
    return snapshot["density"][key]


def with_h5py(snapshot: kmiso.Snapshot, key: Any) -> Any:
    with h5py.File(snapshot.path) as file:
        return file["density"][key]


def evict(path: Path) -> None:
    with path.open("rb") as stream:
        os.fsync(stream)
        os.posix_fadvise(stream.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=256, help="cells along each axis")
    parser.add_argument("--repeats", type=int, default=31)
    parser.add_argument("--cold", action="store_true", help="empty the page cache before each read")
    options = parser.parse_args()
    middle = options.size // 2
    keys = {
        "whole": np.s_[...],
        "one z": np.s_[middle],
        "one y": np.s_[:, middle],
        "one x": np.s_[:, :, middle],
    }
    with TemporaryDirectory() as folder:
        path = Path(folder, "field.h5")
        with h5py.File(path, "w") as file:
            file["density"] = np.random.default_rng(0).random((options.size,) * 3)
        snapshot = kmiso.Snapshot(path)
        for read in (with_kmiso, with_h5py):
            seconds = {
                name: statistics.median(
                    timeit.repeat(
                        lambda: read(snapshot, key),
                        setup=lambda: evict(path) if options.cold else None,
                        number=1,
                        repeat=options.repeats,
                    )
                )
                for name, key in keys.items()
            }
            for name, time in seconds.items():
                share = time / seconds["whole"]
                print(f"{read.__name__:10}  {name}  {time * 1e3:7.2f} ms  {share:6.1%}")


if __name__ == "__main__":
    main()
