"""Running a network with one hidden layer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Network:
    columns: list[int]
    lowest: NDArray[np.float64]
    highest: NDArray[np.float64]
    """The range of each input in fitting. Beyond it the weights say nothing, so it is clipped."""
    weights: NDArray[np.float64]
    """A row for each input, and a column for each hidden unit."""
    biases: NDArray[np.float64]
    output_weights: NDArray[np.float64]
    output_biases: NDArray[np.float64]

    @classmethod
    def of(cls, stored: Mapping[str, Any], names: Sequence[str]) -> Self:
        """`names` are those of the columns that it will be given."""
        inputs = stored["inputs"]
        return cls(
            [names.index(name) for name in inputs],
            np.array([each["lowest"] for each in inputs.values()]),
            np.array([each["highest"] for each in inputs.values()]),
            np.array([each["weights"] for each in inputs.values()]),
            np.array(stored["biases"]),
            np.array(stored["output_weights"]),
            np.array(stored["output_biases"]),
        )

    def __call__(self, rows: Sequence[Sequence[float]]) -> list[list[float]]:
        if not rows:
            return []
        inputs = np.array(rows)[:, self.columns].clip(self.lowest, self.highest)
        hidden = np.maximum(inputs @ self.weights + self.biases, 0)
        outputs: list[list[float]] = (hidden @ self.output_weights + self.output_biases).tolist()
        return outputs
