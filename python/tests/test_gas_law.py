import h5py
import numpy as np
import pytest

import kmiso


def test_a_gas_that_is_not_ideal_uses_its_stored_pressure_and_sound_speed(tmp_path):
    values = {"density": 1, "specific_energy": 1, "pressure": 7, "sound_speed": 4}
    values |= {
        f"{name}_{axis}": 2 * (axis == "y") for name in ("velocity", "magnetic") for axis in "xyz"
    }
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file.attrs["config"] = "eos: {gm: 1.4, law: program}"
        for name, value in values.items():
            file[name] = np.full((1, 1, 3), value, float)
    snapshot = kmiso.open(tmp_path / "a.h5")
    assert snapshot["plasma_beta"].max() == pytest.approx(14 * np.pi)
    assert snapshot["sonic_mach"].max() == 0.5
    with pytest.raises(kmiso.InputError, match="not ideal"):
        snapshot["temperature"]
