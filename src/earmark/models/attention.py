"""The conformer's self-attention, which scores both content and relative position."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from earmark.models.graph import LARGEST_WEIGHT, Floats, Graph, Weights, rounded_columns

MAX_FRAMES = 400  # 32 s. Position terms are worked out ahead of time for this many.
# Most attention falls within this many frames, so rounding should be finest there.
_NEAR_FRAMES = 100


class Attention:
    """Adds each layer's attention to a graph, for values shaped like `x`.

    `unheard` is added to the scores, to hide the padding of a batch.
    """

    def __init__(
        self, graph: Graph, weights: Weights, heads: int, x: str, unheard: str | None
    ) -> None:
        self._graph, self._weights, self._heads, self._unheard = graph, weights, heads, unheard
        op = graph.op
        frames = op("Shape", x, start=1, end=2)
        self._distances = op("Sub", [MAX_FRAMES], frames), op("Add", [MAX_FRAMES + 1], frames)
        """Where distances T down to -T lie in a position table."""
        self._rows_of_frames = op("Concat", [0, 0, -1], frames, axis=0)

    def build(self, x: str, name: str) -> str:
        graph, op, weights = self._graph, self._graph.op, self._weights
        content_bias, position_bias = (weights[f"{name}.bias_{kind}"].ravel() for kind in "uv")
        (weight, bias), *others = (weights.linear(f"{name}.{part}_proj") for part in "qkv")
        query, key, value = graph.linears(x, [(weight, bias + content_bias), *others])
        table = _position_table(weights[f"{name}.relative_k_proj.weight"], self._heads)
        position_query = op("Add", query, position_bias - content_bias)
        attend = self._in_int8 if graph.quantized else self._in_float
        x = attend(query, key, value, position_query, table)
        return graph.linear(x, *weights.linear(f"{name}.o_proj"))

    def _in_float(
        self, query: str, key: str, value: str, position_query: str, table: Floats
    ) -> str:
        op = self._graph.op
        scores = self._shifted(op("MatMul", self._by_head(position_query), self._in_reach(table)))
        if self._unheard:
            scores = op("Add", scores, self._unheard)
        return op("MultiHeadAttention", query, key, value, "", "", scores, num_heads=self._heads)

    def _in_int8(self, query: str, key: str, value: str, position_query: str, table: Floats) -> str:
        """Both scores are int8 products. Probabilities are too fine for that, and stay float."""
        graph, op, size = self._graph, self._graph.op, table.shape[1]

        def scores(query: str, columns: str, scales: str) -> str:
            query, scale, zero = graph.ops("DynamicQuantizeLinear", 3, query)
            return op("MatMulIntegerToFloat", self._by_head(query), columns, scale, scales, zero)

        peak = op("ReduceMax", op("Abs", key), keepdims=0)
        step = op("Mul", peak, np.array(1 / LARGEST_WEIGHT, "f"))
        key = op("QuantizeLinear", key, step, np.array(0, np.int8))
        key = op("Reshape", op("Transpose", key, perm=[0, 2, 1]), [0, self._heads, size, -1])
        by_content = scores(query, key, op("Mul", step, np.array(size**-0.5, "f")))
        columns, scales = rounded_columns(table)
        by_distance = scores(position_query, self._in_reach(columns), self._in_reach(scales))
        attention = op("Softmax", op("Add", by_content, self._shifted(by_distance)))
        x = op("MatMul", attention, self._by_head(value))
        return op("Reshape", op("Transpose", x, perm=[0, 2, 1, 3]), [0, 0, -1])

    def _by_head(self, x: str) -> str:
        op = self._graph.op
        return op("Transpose", op("Reshape", x, [0, 0, self._heads, -1]), perm=[0, 2, 1, 3])

    def _in_reach(self, table: NDArray[Any]) -> str:
        return self._graph.op("Slice", table, *self._distances, [2])

    def _shifted(self, scores: str) -> str:
        """From each query's 2T + 1 distances to its T keys: entry i, j is for distance i - j.

        Query i needs T scores from column T - i on. Read as rows of T, they are row 2i + 1.
        """
        op = self._graph.op
        return op("Slice", op("Reshape", scores, self._rows_of_frames), [1], [2**31], [2], [2])


def _position_table(projection: Floats, heads: int) -> Floats:
    """(heads, size, distances): the keys of the distances MAX_FRAMES down to -MAX_FRAMES."""
    width = len(projection)
    distances = np.arange(MAX_FRAMES, -MAX_FRAMES - 1, -1)
    angles = distances[:, None] * 10_000.0 ** (-np.arange(0, width, 2) / width)
    sinusoids = np.stack([np.sin(angles), np.cos(angles)], -1).reshape(-1, width).astype("f")
    keys = sinusoids @ projection.T / (width // heads) ** 0.5
    # What all distances share cancels in the softmax. It is several times the rest, which
    # rounding would otherwise drown.
    keys -= keys[np.abs(distances) <= _NEAR_FRAMES].mean(axis=0)
    return np.asarray(keys.reshape(len(keys), heads, -1).transpose(1, 2, 0), np.float32)
