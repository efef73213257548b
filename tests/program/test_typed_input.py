"""Files as people type and save them."""

import os
import subprocess

import pytest
from conftest import bits, contents, launch

CLEAN = """\
problem:
  name: mhd2d_vortex
time:
  tend: 0.02
  dt_output: 0.01
grid:
  i_size: 20
  j_size: 10
domain:
  periodic: {x: true, y: true}
gravity:
  uniform: [0, -1.5, 0]
eos:
  gm: 1.4
"""


def run(folder, raw, **options):
    folder.mkdir()
    (folder / "a.yaml").write_bytes(raw)
    return launch("run", folder / "a.yaml", **options)


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    folder = tmp_path_factory.mktemp("input") / "clean"
    run(folder, CLEAN.encode())
    return folder / "data"


def assert_same_result(folder, clean):
    assert bits(folder / "snapshot.00000002.h5") == bits(clean / "snapshot.00000002.h5")
    for name in ("history.csv", "snapshot.xdmf"):
        assert (folder / name).read_bytes() == (clean / name).read_bytes()


@pytest.mark.parametrize(
    "raw",
    [
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("20", "2e1").replace(": 10", ": 10.0").encode(),
        CLEAN.replace("x: true, y: true", "x: True, y: yes").encode(),
        CLEAN.replace("[0, -1.5, 0]", "[0,-1.5,0]\t# 1,5 m/s² {1,5}\n\t\n").encode(),
        CLEAN.replace("true, y", "true,\n  \ty").encode(),
        ("# Alfvén's vortex\n" + CLEAN).encode("cp1252"),
    ],
    ids="crlf cr bom utf16 counts booleans tight-list tab-in-braces latin-comment".split(),
)
def test_a_variant_gives_the_clean_result(tmp_path, clean, raw):
    run(tmp_path / "a", raw)
    assert_same_result(tmp_path / "a/data", clean)


@pytest.mark.parametrize(
    "name", ["x{1,2}", 'a"b [1, 2,3]', "a: \xa0b", "[" * 40, "null", "1e3", "a\nb"]
)
def test_any_folder_name_stays_text_in_the_files(tmp_path, name):
    (tmp_path / "a.yaml").write_text(CLEAN)
    words = (
        "run",
        tmp_path / "a.yaml",
        f"io.save_dir=./{name}" if "[[" in name else f"io.save_dir={name}",
    )
    launch(*words, "time.tend=0.01")
    report = launch(*words).stdout
    assert "resuming" in report and report.count("changed") == 1


@pytest.mark.parametrize("ranks", [1, 2])
def test_paths_with_spaces_and_accents(tmp_path, clean, ranks):
    name = "Läufe: für 'João' #1, {1,5}"
    run(tmp_path / "mes essais é", (CLEAN + f'io:\n  save_dir: "{name}"\n').encode(), ranks=ranks)
    report = launch("run", tmp_path / "mes essais é/a.yaml").stdout
    assert "resuming" in report and "changed" not in report
    assert bits(tmp_path / "mes essais é" / name / "snapshot.00000002.h5") == bits(
        clean / "snapshot.00000002.h5"
    )


def test_a_german_locale(tmp_path, clean):
    if not os.path.exists("/usr/share/i18n/locales/de_DE"):
        pytest.skip("the package locales is missing")
    subprocess.run(
        ["localedef", "-i", "de_DE", "-f", "UTF-8", tmp_path / "de_DE.UTF-8"], check=True
    )
    german = {**os.environ, "LOCPATH": str(tmp_path), "LC_ALL": "de_DE.UTF-8"}
    assert subprocess.check_output(["locale", "decimal_point"], env=german) == b",\n"
    assert "t = 0.02 " in run(tmp_path / "a", CLEAN.encode(), env=german).stdout
    assert_same_result(tmp_path / "a/data", clean)


ALIASES = "a0: &a0 {x: 1, y: 1}\n" + "".join(
    f"a{n}: &a{n} {{x: *a{n - 1}, y: *a{n - 1}}}\n" for n in range(1, 60)
)


@pytest.mark.parametrize(
    "text, message",
    [
        (CLEAN.replace("  tend", "\ttend"), "line 4: a tab indents this line"),
        (CLEAN.replace("  gm", " \tgm"), "line 14: a tab indents this line"),
        (
            CLEAN.replace("1.4", "1,4"),
            "line 14: eos.gm must be a finite number > 1, not '1,4'. Write a point for a decimal",
        ),
        (CLEAN.replace("eos:\n  gm: 1.4", "eos: {gm: 1,4}"), "line 13: a comma between digits"),
        (CLEAN.replace("[0, -1.5, 0]", "[0, -1,5]"), "line 12: a comma between digits"),
        (CLEAN.replace("[0, -1.5, 0]", "[0.0,\n    -9,81]"), "line 12: a comma between digits"),
        (CLEAN.replace("  gm", "\xa0\xa0gm"), "line 14: this line has a no-break space"),
        (f"```yaml\n{CLEAN}```\n", "line 1: this is a Markdown fence"),
        (CLEAN + "#" * (1 << 18), "larger than 256 KiB"),
        (CLEAN + "a: " + "[" * 200000, "line 15: more than 32 nested brackets"),
        (CLEAN + "a:\n" + "- " * 100000, "nested too deeply"),
        (CLEAN + "a: &a\n  b: *a\n", "more than 200 characters"),
        (CLEAN + ALIASES, "more than 10000 keys and values"),
    ],
    ids=lambda text: text[-30:],
)
def test_a_slip_or_an_excess_is_named(tmp_path, text, message):
    assert message in run(tmp_path / "a", text.encode(), status=2).stderr
    assert len(contents(tmp_path)) == 1
