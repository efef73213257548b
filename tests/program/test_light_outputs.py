"""Light outputs, and the XDMF index of each series."""

import random
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import FIELDS, read

BOX = ("grid.i_size=13", "grid.j_size=10", "grid.k_size=9", "grid.x_min=-1", "time.max_steps=2")


def files(case, name):
    return sorted((case.output / "outputs").glob(f"{name}.*.h5"))


@pytest.mark.parametrize("ranks", [1, 3, 4])
def test_any_choice_of_slices_and_means_matches_the_snapshot(case, ranks):
    choose = random.Random(ranks)
    words, outputs = [], {}
    for number in range(27):
        name, key = f"o{number}", f"io.outputs.o{number}"
        modes = [("keep", "slice", "mean")[number // 3**axis % 3] for axis in range(3)]
        fields, precision = choose.sample(FIELDS, 3), choose.choice(["float", "double"])
        places = [choose.uniform(0, 1) for _ in range(3)]
        words += [
            f"{key}.dt=1",
            f"{key}.fields=[{', '.join(fields)}]",
            f"{key}.precision={precision}",
        ]
        words += [f"{key}.slice.{a}={p}" for a, p, m in zip("xyz", places, modes) if m == "slice"]
        averaged = [axis for axis, mode in zip("xyz", modes) if mode == "mean"]
        words += [f"{key}.mean=[{', '.join(averaged)}]"] if averaged else []
        outputs[name] = modes, places, fields, precision
    wave = case("mhd3d_alfven_wave")
    wave.run(*BOX, *words, "alfven_wave.flow=0.3", ranks=ranks)
    for name, (modes, places, fields, precision) in outputs.items():
        light, expected = read(files(wave, name)[-1]), wave.last()
        assert light["time"] == expected["time"] and set(fields) == set(light) & set(FIELDS)
        for axis, mode, place in zip((2, 1, 0), modes, places):
            coordinate = "zyx"[axis]
            nearest = [np.abs(expected[coordinate] - place).argmin()]
            for field, along in [(coordinate, 0), *((field, axis) for field in fields)]:
                if mode == "slice":
                    expected[field] = expected[field].take(nearest, along)
                elif mode == "mean":
                    expected[field] = expected[field].mean(along, keepdims=True)
        for field in [*fields, *"xyz"]:
            assert light[field].shape == expected[field].shape
            relative = 1e-7 if precision == "float" else 0
            np.testing.assert_allclose(light[field], expected[field], rtol=relative, atol=1e-14)
        assert (light[fields[0]].dtype == "float32") == (precision == "float")


def test_an_output_has_its_own_schedule_and_can_join_a_resumed_run(sod):
    words = ("time.dt_output=0.1", "io.outputs.a.dt=0.04", "io.outputs.a.fields=density")
    assert f"({6 * 128 * 8} bytes) in up to 6 files of a" in sod.run(*words, command="check").stdout
    sod.run(*words, "time.tend=0.1")
    sod.run(*words, "io.outputs.b.dt=0.07")
    assert [read(path)["time"] for path in files(sod, "a")] == [0, 0.04, 0.08, 0.1, 0.12, 0.16, 0.2]
    assert [read(path)["time"] for path in files(sod, "b")] == [0.17, 0.2]
    assert sod.times() == [0, 0.1, 0.2]
    (sod.output / "outputs/a.xdmf").unlink()
    sod.run(*words, "io.overwrite=true", "time.tend=0.01")
    assert len(files(sod, "a")) == 2
    sod.run("io.overwrite=true")
    assert not list((sod.output / "outputs").iterdir())


@pytest.mark.parametrize(
    "words, message",
    [
        (["a.fields=density"], "io.outputs.a.dt is missing"),
        (["a.dt=1", "a.fields=densty"], "the nearest is density"),
        (["a.dt=1", "a.slice.x=2"], "must lie in the domain"),
        (["a.dt=1", "a.slice.x=0", "a.mean=x"], "an axis that is averaged"),
        (["a.dt=1e-300"], "outputs"),
        (["a/<b.dt=1"], "cannot name an output"),
        (["snapshot.dt=1"], "cannot name an output"),
    ],
)
def test_a_bad_output_is_refused(sod, words, message):
    assert message in sod.run(*(f"io.outputs.{word}" for word in words), status=2).stderr


def test_the_index_describes_each_file(case):
    wave = case("mhd3d_alfven_wave", "a <b> & c")
    wave.run(*BOX, "precision=float", "io.outputs.cut.dt=1", "io.outputs.cut.slice.y=0.3")
    for index, paths in [
        ("snapshot.xdmf", wave.snapshots()),
        ("outputs/cut.xdmf", files(wave, "cut")),
    ]:
        grids = ElementTree.parse(wave.output / index).findall("Domain/Grid/Grid")
        assert len(grids) == len(paths) == 2
        for grid, path in zip(grids, paths):
            state = read(path)
            assert float(grid.find("Time").get("Value")) == state["time"]
            faces = np.array(grid.find("Topology").get("Dimensions").split(), int)
            corner, spacing = (np.array(item.text.split(), float) for item in grid.find("Geometry"))
            for axis, name in enumerate("zyx"):
                centres = corner[axis] + (np.arange(faces[axis] - 1) + 0.5) * spacing[axis]
                np.testing.assert_allclose(centres, state[name], atol=1e-14)
            items = grid.findall("Attribute/DataItem")
            assert [item.text for item in items] == [f"{path.name}:/{name}" for name in FIELDS]
            assert {item.get("Precision") for item in items} == {"4"}
