import itertools

import numpy as np
import pytest
from files import coordinates, random_fields, still_gas
from numpy.testing import assert_allclose

import kmiso


@pytest.mark.parametrize("shape", list(itertools.product([1, 4, 5], repeat=3))[1:])
def test_spectra_sum_to_the_mean_energy_density(snapshot_of, shape):
    snapshot = snapshot_of(random_fields(shape))
    assert_allclose(
        kmiso.kinetic_spectrum(snapshot).energy.sum(), snapshot["kinetic_energy"].mean()
    )
    assert_allclose(
        kmiso.magnetic_spectrum(snapshot).energy.sum(), snapshot["magnetic_energy"].mean()
    )


@pytest.mark.parametrize(
    "shape, wave",
    [
        ((8, 8, 8), (3, 0, 0)),
        ((8, 8, 8), (0, 6, 8)),
        ((8, 6, 9), (-1, 2, 0)),
        ((8, 1, 8), (3, 0, -4)),
        ((7, 1, 1), (0, 0, 12)),
    ],
)
def test_a_wave_lands_in_the_shell_of_its_wavenumber(snapshot_of, shape, wave):
    vector = np.pi * np.array(wave)
    values = 3 * np.sin(np.tensordot(vector, coordinates(shape), 1) + 1)
    state = still_gas(shape, density=4, velocity_y=values, velocity_x=1, magnetic_z=values)
    snapshot = snapshot_of(state)
    wavenumber, energy = kmiso.kinetic_spectrum(snapshot)
    shell = np.abs(wavenumber - np.linalg.norm(vector)).argmin()
    assert abs(wavenumber[shell] - np.linalg.norm(vector)) < wavenumber[1] / 2
    assert_allclose([energy[0], energy[shell], energy.sum()], [2, 9, 11])
    assert_allclose(kmiso.magnetic_spectrum(snapshot).energy[shell], 9 / (16 * np.pi))
