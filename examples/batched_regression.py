"""GPyTorch fits many small Gaussian processes at once. One line puts Sheaf under it.

Usage: python batched_regression.py [PROCESSES [DEVICE]]
"""

import sys
import time
from importlib import import_module
from typing import Any

import sheaf.torch

torch: Any = import_module("torch")
gpytorch: Any = import_module("gpytorch")
Array = Any
POINTS, STEPS = 32, 20


class Model(gpytorch.models.ExactGP):  # type: ignore[misc]
    def __init__(self, x: Array, y: Array) -> None:
        batch = y.shape[:1]
        super().__init__(x, y, gpytorch.likelihoods.GaussianLikelihood(batch_shape=batch))
        self.kernel = gpytorch.kernels.RBFKernel(batch_shape=batch)

    def forward(self, x: Array) -> Array:
        return gpytorch.distributions.MultivariateNormal(x.new_zeros(x.shape[:-1]), self.kernel(x))


def fit(x: Array, y: Array, steps: int) -> float:
    model = Model(x, y).to(x.device)
    likelihood = gpytorch.mlls.ExactMarginalLogLikelihood(model.likelihood, model)
    optimizer = torch.optim.Adam(model.parameters(), 0.1)
    for _ in range(steps):
        optimizer.zero_grad()
        loss = -likelihood(model(x), y).mean()
        loss.backward()
        optimizer.step()
    return float(loss.detach())


def timed(name: str, x: Array, y: Array) -> float:
    fit(x, y, 1)
    start = time.perf_counter()
    loss = fit(x, y, STEPS)
    print(f"{name}: {(time.perf_counter() - start) * 1e3:.1f} ms")
    return loss


def main(count: int, device: str) -> None:
    torch.manual_seed(0)
    x = torch.rand(count, POINTS, 1, device=device)
    y = (6 * x[..., 0]).sin() + 0.1 * torch.randn_like(x[..., 0])
    theirs = timed("PyTorch", x, y)
    sheaf.torch.enable()
    print(f"they differ by {abs(timed('Sheaf', x, y) / theirs - 1):.1e}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000, sys.argv[2] if sys.argv[2:] else "cpu")
