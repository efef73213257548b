import json
import os

import pytest
from conftest import launch


@pytest.mark.parametrize("ranks", [1, 3])
def test_each_rank_is_reported_and_tested(ranks):
    report = json.loads(launch("doctor", "--json", ranks=ranks).stdout)
    assert report["verdict"] == "healthy" and report["faults"] == []
    assert report["build"]["kokkos"] in launch("--version").stdout
    assert [rank["rank"] for rank in report["ranks"]] == list(range(ranks))
    on_gpu = report["build"]["backend"] in ("CUDA", "HIP", "SYCL")
    for rank in report["ranks"]:
        assert rank["host"] == os.uname().nodename and rank["multiprocessors"] >= 1
        assert 0 < rank["free_memory_gib"] <= rank["total_memory_gib"]
        assert rank["memory_bandwidth_gb_s"] > 0
        assert [rank[name] for name in ("kernel", "reduction", "halo_exchange")] == ["right"] * 3
        for name in ("driver_version", "upload_pinned_gb_s", "download_pageable_gb_s"):
            assert (rank[name] is not None) == on_gpu


def test_the_plain_report_ends_with_a_verdict_and_can_probe_the_memory():
    lines = launch("doctor", "--probe-memory").stdout.splitlines()
    values = dict(line.split(maxsplit=1) for line in lines if line.startswith("  "))
    assert 0 < float(values["largest_allocation_gib"]) <= float(values["free_memory_gib"])
    assert lines[-1] == "verdict: healthy"


def test_the_launcher_of_another_mpi_is_a_fault():
    environment = os.environ | {"OMPI_COMM_WORLD_SIZE": "4"}
    report = json.loads(launch("doctor", "--json", status=1, env=environment).stdout)
    assert report["verdict"] == "faulty" and "MPI sees only one" in report["faults"][0]
