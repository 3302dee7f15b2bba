"""Kalman filters for many tracks under jax.jit and scan, with the gradient of their likelihood in the noise.

Usage: python kalman.py [TRACKS]

With 10,000 tracks on two cores, JAX 0.10's own triangular solve can deadlock in the run for comparison.
"""

import sys
import time
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np
import sheaf

jax: Any = import_module("jax")
jnp = jax.numpy
Array = Any
STEPS, NOISE = 50, 0.5
MOTION = np.eye(6) + 0.1 * np.eye(6, k=3)  # a position in space, and its velocity
SEEN = np.eye(3, 6) + 0.3 * np.eye(3, 6, 1)  # by skewed sensors


def surprise(linalg: Array, noise: Array, track: Array) -> Array:
    """One track's negative log-likelihood, but for a constant."""

    def step(state: tuple[Array, Array], position: Array) -> tuple[tuple[Array, Array], Array]:
        mean, spread = MOTION @ state[0], MOTION @ state[1] @ MOTION.T + 0.01 * np.eye(6)
        miss, variance = position - SEEN @ mean, SEEN @ spread @ SEEN.T + noise**2 * np.eye(3)
        solved = linalg.solve(variance, jnp.column_stack([SEEN @ spread, miss]))
        gain, cost = solved[:, :-1].T, (miss @ solved[:, -1] + linalg.slogdet(variance)[1]) / 2
        return (mean + gain @ miss, spread - gain @ SEEN @ spread), cost

    return jax.lax.scan(step, (jnp.zeros(6), jnp.eye(6)), track)[1].sum()


def main(count: int) -> None:
    rng = np.random.default_rng(0)
    tracks = rng.normal(size=(count, 1, 3)) * 0.1 * np.arange(STEPS)[:, None]
    tracks, noises = jnp.array(tracks + NOISE * rng.normal(size=tracks.shape)), jnp.linspace(0.1, 0.3, count)
    gradients = []
    for name, linalg in ("Sheaf", sheaf), ("JAX", jnp.linalg):
        gradient = jax.jit(jax.vmap(jax.grad(partial(surprise, linalg))))
        gradient(noises, tracks).block_until_ready()
        start = time.perf_counter()
        gradients.append(gradient(noises, tracks).block_until_ready())
        print(f"{name}: {(time.perf_counter() - start) * 1e3:.1f} ms")
    print(
        f"they differ by {jnp.linalg.norm(gradients[0] - gradients[1]) / jnp.linalg.norm(gradients[1]):.1e}"
    )


if __name__ == "__main__":
    with jax.default_matmul_precision("highest"):
        main(int(sys.argv[1]) if sys.argv[1:] else 1000)
