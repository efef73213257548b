"""Exact solutions of Riemann problems, at the speeds s = (x - x₀)/t."""

import numpy as np


def bisect(function, low, high):
    for _ in range(200):
        middle = (low + high) / 2
        low, high = (low, middle) if function(middle) > 0 else (middle, high)
    return low


def velocity_change(pressure, state, gamma):
    """Across the shock or rarefaction that takes a state to a pressure."""
    rho, _, p = state
    if pressure > p:
        return (pressure - p) * np.sqrt(2 / (rho * ((gamma + 1) * pressure + (gamma - 1) * p)))
    sound = np.sqrt(gamma * p / rho)
    return 2 * sound / (gamma - 1) * ((pressure / p) ** ((gamma - 1) / (2 * gamma)) - 1)


def left_half(s, state, pressure, gamma):
    rho, u, p = state
    sound = np.sqrt(gamma * p / rho)
    contact = u - velocity_change(pressure, state, gamma)
    if pressure > p:
        mass = np.sqrt(rho * ((gamma + 1) * pressure + (gamma - 1) * p) / 2)
        shock = u - mass / rho
        behind = (mass / (contact - shock), contact, pressure)
        return np.array([np.where(s < shock, *pair) for pair in zip(state, behind)])
    least = sound * (pressure / p) ** ((gamma - 1) / (2 * gamma))
    local = np.clip((2 * sound + (gamma - 1) * (u - s)) / (gamma + 1), least, sound)
    density = rho * (local / sound) ** (2 / (gamma - 1))
    return np.array([density, u + 2 * (sound - local) / (gamma - 1), density * local**2 / gamma])


def gas_solution(s, left, right, gamma):
    """(ρ, u, p) for two states (ρ, u, p), also where a vacuum opens between them."""

    def mismatch(pressure):
        changes = sum(velocity_change(pressure, state, gamma) for state in (left, right))
        return changes + right[1] - left[1]

    pressure = bisect(mismatch, 0, 1e6)
    contact = left[1] - velocity_change(pressure, left, gamma)
    mirrored = left_half(-s, (right[0], -right[1], right[2]), pressure, gamma) * [[1], [-1], [1]]
    return np.where(s < contact, left_half(s, left, pressure, gamma), mirrored)


def magnetised_rarefactions(s):
    """ρ for mhd1d_double_rarefaction, from the Riemann invariant of its fans."""
    rho = np.linspace(1, 0.01, 100000)
    fast = np.sqrt(1.4 * 0.45 * rho**0.4 + 0.25 * rho)
    flow = -2 + np.cumsum(fast / rho) * (rho[0] - rho[1])
    return np.interp(-np.abs(s), (flow - fast)[flow < 0], rho[flow < 0])


def tube_solution(run):
    """The solution at the end of a run of a shock tube; only ρ if it has a field."""
    keys = run.keys
    if "bm" in keys:
        return [magnetised_rarefactions((run.last.x - 0.5) / run.last.time)]
    left, right = ([float(keys[name + side]) for name in ("ro", "vv", "pr")] for side in "lr")
    s = (run.last.x - float(keys.get("position", 0.5))) / run.last.time
    return gas_solution(s, left, right, float(keys["gm"]))


# Dai & Woodward (1994): where each region ends, then ρ, v, p, and B_y and B_z in Gaussian units.
RYU_JONES = np.array(
    [
        [-0.95787, 1.08, 1.2, 0.01, 0.5, 0.95, 3.6, 2],
        [0.14372, 1.4903, 0.60588, 0.11235, 0.55686, 1.6558, 5.0987, 2.8326],
        [0.25968, 1.4903, 0.60588, 0.22157, 0.30125, 1.6558, 5.5713, 1.7264],
        [0.57538, 1.6343, 0.57538, 0.047601, 0.24734, 1.9317, 5.0074, 1.5517],
        [0.90211, 1.4735, 0.57538, 0.047601, 0.24734, 1.9317, 5.0074, 1.5517],
        [1.02744, 1.3090, 0.53432, -0.18411, 0.17554, 1.5844, 5.7083, 1.7689],
        [2.2638, 1.3090, 0.53432, -0.094572, -0.047286, 1.5844, 5.3452, 2.6726],
        [np.inf, 1, 0, 0, 0, 1, 4, 2],
    ]
)


def ryu_jones_solution(s):
    """(ρ, v, p, B)"""
    rows = RYU_JONES[np.searchsorted(RYU_JONES[:, 0], s)].T
    return rows[1], rows[2:5], rows[5], np.array([2 + 0 * s, *rows[6:]]) / np.sqrt(4 * np.pi)
