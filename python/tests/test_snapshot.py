import os

import h5py
import numpy as np
import pytest
from files import random_fields, write_snapshot
from numpy.testing import assert_allclose, assert_array_equal

import kmiso

SHAPE = (4, 5, 6)
STATE = random_fields(SHAPE)


@pytest.mark.parametrize("options", [{}, {"dtype": "f4"}, {"dtype": ">f8"}, {"chunked": True}])
def test_indexing_follows_numpy(snapshot_of, options):
    field = snapshot_of(STATE, **options)["density"]
    whole = STATE["density"].astype(np.dtype(options.get("dtype", "f8")).newbyteorder("="))
    s = np.s_
    for key in (s[...], 1, s[..., -1], s[1, ..., 2], s[::-2, 1:, 4:0:-3], s[1, 2, 3], s[2:2], ()):
        assert_array_equal(field[key], whole[key], strict=np.size(whole[key]) > 0)
    for key in (whole > 1, s[[0, 2], :, None], True):
        assert_array_equal(field[key], whole[key])
    with pytest.raises(IndexError):
        field[0, 5]


def test_a_field_works_as_an_array(snapshot_of):
    field, whole = snapshot_of(STATE)["density"], STATE["density"]
    assert_array_equal(2 * field - np.log(field), 2 * whole - np.log(whole))
    assert_array_equal(np.mean(field, axis=0), whole.mean(axis=0))
    assert (field.min(), field.max(), field.sum()) == (whole.min(), whole.max(), whole.sum())
    with pytest.raises(TypeError, match="read-only"):
        field += 1


def test_slices_by_coordinate(snapshot_of):
    field, whole = snapshot_of(STATE)["density"], STATE["density"]
    assert_array_equal(field.at(x=-1), whole[:, :, 0])
    assert_array_equal(field.at(y=0.6), whole[:, 3])
    assert_array_equal(field.at(x=0.1, z=2.5), whole[3, :, 3])
    with pytest.raises(kmiso.InputError, match=r"z = 0 is outside the domain, \[2, 2.5\]"):
        field.at(z=0)


def test_a_light_output_has_only_its_own_coordinate(snapshot_of):
    plane = {"density": STATE["density"][:1]}
    sliced = snapshot_of(plane, whole=(5, 5, 6), slice="z")["density"]
    assert_array_equal(sliced.at(z=2.26), plane["density"][0])
    with pytest.raises(kmiso.InputError, match="only z = 2.25"):
        sliced.at(z=2.1)
    with pytest.raises(kmiso.InputError, match="means along z"):
        snapshot_of(plane, whole=(5, 5, 6), mean="z")["density"].at(z=2.25)


def test_no_file_stays_open(snapshot_of):
    snapshot = snapshot_of(STATE)
    before = len(os.listdir("/dev/fd"))
    plane = snapshot["density"][1]
    assert len(os.listdir("/dev/fd")) == before
    write_snapshot(snapshot.path, random_fields((2, 2, 2)))
    assert_array_equal(plane, STATE["density"][1])
    with pytest.raises(kmiso.InputError, match="has changed"):
        snapshot["density"][1]


def test_a_bare_file_opens(tmp_path):
    with h5py.File(tmp_path / "bare.h5", "w", userblock_size=512) as file:
        file["density"] = file["specific_energy"] = STATE["density"]
        file.create_dataset("cleaning", SHAPE, "f8")
        file["y"] = np.arange(5.0)
    snapshot = kmiso.open(tmp_path / "bare.h5")
    assert_array_equal(snapshot["density"], STATE["density"])
    assert not snapshot["cleaning"][...].any()
    assert_allclose(snapshot.z, [0.125, 0.375, 0.625, 0.875])
    assert (snapshot.time, snapshot.grid.y.lower, snapshot.grid.y.upper) == (0, -0.5, 4.5)
    with pytest.raises(kmiso.InputError, match="gamma"):
        snapshot["pressure"]


def test_exponents_in_the_config_are_numbers(snapshot_of):
    config = snapshot_of(STATE, config=np.bytes_("a: [1e-05, 2e+20, 3]")).config
    assert config == {"a": [1e-5, 2e20, 3]}


def test_unusable_files_are_refused(snapshot_of, tmp_path):
    with pytest.raises(kmiso.InputError, match="format_version 2"):
        snapshot_of(STATE, format_version=2)
    with pytest.raises(kmiso.InputError, match="no field 'rho'; it offers density, .*pressure"):
        snapshot_of(STATE)["rho"]
    with pytest.raises(kmiso.InputError, match="grid in its config"):
        snapshot_of(STATE, whole=(8, 5, 6)).grid
    (tmp_path / "cut.h5").write_bytes(snapshot_of(STATE).path.read_bytes()[:-100])
    with pytest.raises(kmiso.InputError, match="damaged"):
        kmiso.open(tmp_path / "cut.h5")


def test_a_checksum_failure_is_reported(snapshot_of):
    path = snapshot_of(STATE, chunked=True).path
    cell = STATE["density"][0, 0, 0].tobytes()
    path.write_bytes(path.read_bytes().replace(cell, bytes(8)))
    with pytest.raises(kmiso.InputError, match="damaged"):
        kmiso.open(path)["density"][0]
