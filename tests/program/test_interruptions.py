"""What a cluster does to a run: signals, kills, full disks and rival jobs."""

import contextlib
import os
import pathlib
import random
import resource
import shlex
import signal
import subprocess
import time

import pytest
from conftest import ODD, bits, contents, history, read

ENDLESS = ("time.tend=1e6", "time.dt_output=1e6")


@contextlib.contextmanager
def running(case, *overrides, ranks=1):
    """The run's process, which has printed its first line."""
    command = case.command(*overrides, ranks=ranks)

    def as_a_scheduler_might():
        signal.signal(signal.SIGHUP, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])

    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, preexec_fn=as_a_scheduler_might
    ) as process:
        try:
            assert process.stdout.readline().startswith("kmiso")
            yield process
        finally:
            process.terminate()


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.0005)


def rank_processes(process, ranks):
    if ranks == 1:
        return [process.pid]
    children = []
    for status in pathlib.Path("/proc").glob("[0-9]*/status"):
        with contextlib.suppress(OSError):
            if f"PPid:\t{process.pid}\n" in status.read_text():
                children.append(int(status.parent.name))
    return sorted(children)


def assert_resumes_to_unbroken_bits(case, stopped):
    limit = f"time.max_steps={read(stopped.checkpoints()[-1])['step'] + 3}"
    whole = case("mhd2d_vortex", "whole")
    whole.run(*ODD[:2], *ENDLESS, limit)
    assert "resuming from" in stopped.run(*ODD[:2], *ENDLESS, limit).stdout
    assert list(map(bits, stopped.snapshots())) == list(map(bits, whole.snapshots()))


@pytest.mark.parametrize(
    "name, ranks", [("SIGTERM", 1), ("SIGINT", 1), ("SIGUSR1", 1), ("SIGHUP", 1), ("SIGTERM", 2)]
)
def test_a_signal_to_one_rank_gives_a_checkpoint_and_status_75(case, name, ranks):
    vortex = case("mhd2d_vortex")
    with running(vortex, *ODD[:2], *ENDLESS, ranks=ranks) as process:
        os.kill(rank_processes(process, ranks)[-1], getattr(signal, name))
        assert process.wait(60) == 75
        assert (
            f"stopped by {name if ranks == 1 else 'a callback or another'}" in process.stdout.read()
        )
    assert_resumes_to_unbroken_bits(case, vortex)


def test_a_closed_log_does_not_end_a_run(case):
    vortex = case("mhd2d_vortex")
    with running(vortex, *ODD[:2]) as process:
        process.stdout.close()
        assert process.wait(60) == 0
    assert vortex.times()[-1] == 0.5


def test_the_wall_clock_limit_gives_a_checkpoint_and_status_75(case):
    vortex = case("mhd2d_vortex")
    vortex.run(*ODD[:2], *ENDLESS, "time.max_wall_seconds=0.1", ranks=2, status=75)
    assert_resumes_to_unbroken_bits(case, vortex)


def test_a_stop_at_the_last_step_is_a_finish_and_a_later_limit_gets_its_snapshot(sod):
    sod.run("time.max_wall_seconds=1e-9", "time.max_steps=1")
    sod.run("time.max_wall_seconds=1e-9", status=75)
    sod.run("time.max_steps=2", "precision=float")
    assert read(sod.checkpoints()[-1])["density"].dtype == "float64"
    assert "moved" not in sod.run("time.max_steps=3").stdout
    assert [read(path)["step"] for path in sod.snapshots()] == [0, 1, 2, 3]


def test_two_runs_cannot_share_a_folder(case):
    vortex = case("mhd2d_vortex")
    with running(vortex, *ODD[:2], *ENDLESS):
        wait_for(vortex.snapshots)
        for words in ([], ["io.overwrite=true"]):
            assert "another run is writing" in vortex.run(*ODD, *words, status=2).stderr
        assert len(vortex.snapshots()) == 1


def series(case):
    files = [*case.snapshots(), *sorted(case.output.glob("outputs/*.h5"))]
    return {path.name: bits(path) for path in files}


def test_twenty_kills_leave_the_unbroken_run(case):
    words = (*ODD[:2], "time.tend=1.5", "time.dt_output=0.02", "io.history_steps=2")
    words += ("io.outputs.row.dt=0.03", "io.outputs.row.slice.y=0.5", "io.checkpoint_seconds=0")
    whole, killed = case("mhd2d_vortex", "whole"), case("mhd2d_vortex", "killed")
    whole.run(*words)
    moments = random.Random(4)
    published = {}
    # The run spends nearly all its time on files, so most kills land in a write.
    for number in [0, *sorted(moments.sample(range(1, 60), 19))]:
        ranks = moments.choice([1, 1, 2])
        with running(killed, *words, ranks=ranks) as process:
            victims = rank_processes(process, ranks)
            wait_for(lambda: len(killed.snapshots()) >= number)
            time.sleep(moments.uniform(0, 0.01))
            for victim in victims:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(victim, signal.SIGKILL)
            assert "passed over" not in process.stdout.read()
        for path in killed.snapshots():
            assert published.setdefault(path, path.stat().st_mtime_ns) == path.stat().st_mtime_ns
    killed.run(*words)
    assert series(killed) == series(whole)
    for name in ("step", "time", "min_density", "repaired_cells"):
        assert [row[name] for row in history(killed.output)] == [
            row[name] for row in history(whole.output)
        ]
    for index in ("snapshot.xdmf", "outputs/row.xdmf"):
        assert (killed.output / index).read_text() == (whole.output / index).read_text()


def test_a_limit_on_file_size_is_named_and_loses_nothing(case):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (12 << 20, 12 << 20))

    blast = case("mhd3d_blast")
    blast.run("time.max_steps=1")
    before = contents(blast.output)
    errors = blast.run("time.max_wall_seconds=1e-9", status=1, preexec_fn=limit_file_size).stderr
    assert "checkpoint.0000000002.h5 was not saved" in errors and "File too large" in errors
    assert contents(blast.output) == before


def with_own_mounts(script):
    """Runs a shell script in which mounts are private."""
    unshare = ["unshare", "--map-root-user", "--mount"]
    if subprocess.run(
        [*unshare, "mount", "-t", "tmpfs", "none", "/mnt"], capture_output=True
    ).returncode:
        pytest.skip("this user cannot mount a small disk")
    return subprocess.run(
        [*unshare, "sh", "-c", script], capture_output=True, text=True, timeout=120
    )


@pytest.mark.parametrize("kib, ranks", [(4, 1), (12, 1), (96, 1), (104, 2), (300, 1), (300, 2)])
def test_a_full_disk_is_named_and_loses_nothing(case, tmp_path, kib, ranks):
    whole, full, rescued = (case("mhd2d_vortex", name) for name in ("whole", "full", "rescued"))
    whole.run(*ODD)
    full.output.mkdir()
    run = shlex.join(full.command(*ODD, "io.checkpoint_seconds=0", ranks=ranks))
    disk, copy = shlex.quote(str(full.output)), shlex.quote(str(rescued.output))
    result = with_own_mounts(
        f"mount -t tmpfs -o size={kib}k none {disk}; {run}; echo status $?; cp -r {disk} {copy}"
    )
    assert result.stdout.endswith("status 1\n"), result.stderr
    assert "No space left on device" in result.stderr and str(full.output) in result.stderr
    assert len(rescued.checkpoints()) == (kib == 300)
    assert "passed over" not in rescued.run(*ODD).stdout
    assert series(rescued) == series(whole)


def test_a_read_only_folder_is_named(sod):
    sod.run("time.max_steps=2")
    folder = shlex.quote(str(sod.output))
    result = with_own_mounts(f"mount --bind -o ro {folder} {folder}; {shlex.join(sod.command())}")
    assert result.returncode == 2
    assert f"cannot write to {sod.output}: Read-only file system" in result.stderr
