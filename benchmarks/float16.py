"""Whether the GPU's float16 encoders hold up, found out on a CPU.

    python -m benchmarks.float16 RECORDING [--seconds N]

onnxruntime's CPU provider keeps values in float32 between operators. Here each operator runs on
its own, so that every value is rounded to float16, as on a GPU. The batch is the recording's
start, then a short piece of it and some silence, both of which are mostly padding.
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper

from benchmarks.changes import print_changes
from earmark.audio import SAMPLE_RATE, Recording
from earmark.decoding.ctc import greedy_tokens
from earmark.decoding.transducer import greedy
from earmark.models import runtime
from earmark.models.graph import model_of
from earmark.models.parakeet import ParakeetCtc, ParakeetTdt


class Stepwise:
    """Stands in for a session, and keeps the largest magnitude that each operator gave."""

    def __init__(self, path: Path) -> None:
        self.folder, self.graph = path.parent, onnx.load(path, load_external_data=False).graph
        self.largest = Counter()

    def run(self, _: None, feed: dict) -> list[np.ndarray]:
        constants, values = {tensor.name: tensor for tensor in self.graph.initializer}, dict(feed)
        uses = Counter(name for node in self.graph.node for name in node.input)
        for node in self.graph.node:
            inputs = {
                name: values[name] if name in values else self.constant(constants[name])
                for name in filter(None, node.input)
            }
            if node.op_type == "MultiHeadAttention":
                heads = helper.get_node_attr_value(node, "num_heads")
                query, key = (
                    x.reshape(*x.shape[:2], heads, -1).swapaxes(1, 2).astype(np.float32)
                    for x in (inputs[node.input[0]], inputs[node.input[1]])
                )
                self.note("query times key, unscaled", query @ key.swapaxes(2, 3))
            for name, output in zip(node.output, self.alone(node, inputs), strict=True):
                values[name] = output
                if output.dtype == np.float16:
                    self.note(node.op_type, output)
            uses.subtract(node.input)
            for name in inputs:
                if not uses[name]:
                    values.pop(name, None)
        return [values["frames"]]

    def constant(self, tensor: onnx.TensorProto) -> np.ndarray:
        copy = onnx.TensorProto()
        copy.CopyFrom(tensor)  # Reading leaves the data in the message.
        return numpy_helper.to_array(copy, str(self.folder))

    def alone(self, node: onnx.NodeProto, inputs: dict) -> list[np.ndarray]:
        typed = [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(x.dtype), x.shape)
            for name, x in inputs.items()
        ]
        outputs = list(map(helper.make_empty_tensor_value_info, node.output))
        model = model_of(helper.make_graph([node], "step", typed, outputs)).SerializeToString()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        return onnxruntime.InferenceSession(model, options).run(None, inputs)

    def note(self, name: str, values: np.ndarray) -> None:
        # Without its sign, a float16 sorts as its bits do, and numpy is far quicker with integers.
        bits = values.astype(np.float16, copy=False).view(np.uint16) & 0x7FFF
        self.largest[name] = max(float(bits.max().view(np.float16)), self.largest[name])


def text(model: ParakeetCtc | ParakeetTdt, frames: np.ndarray) -> str:
    if isinstance(model, ParakeetCtc):
        return model.pieces.text(greedy_tokens(frames, model.pieces.blank))
    return model.pieces.text(greedy(model, frames).tokens)


def main(recording: Path, seconds: int) -> None:
    runtime.PROVIDERS["cuda"] = runtime.PROVIDERS["cpu"]
    samples = Recording(recording).read()[: seconds * SAMPLE_RATE]
    windows = [samples, samples[-len(samples) // 5 :], np.zeros(SAMPLE_RATE, np.float32)]
    for kind in (ParakeetTdt, ParakeetCtc):
        half = kind(device="cuda")
        half._encoder = steps = Stepwise(kind.download(device="cuda") / "encoder.onnx")
        batch = half._encode_batch([half._log_mel(window) for window in windows])
        print(f"{kind.default.location}: largest values, where float16 ends at 65,504")
        for name, value in steps.largest.most_common():
            print(f"  {name:<28} {value:7,.0f}")
        int8 = kind()
        print("From int8 to float16:", end=" ")
        print_changes(
            " ".join(text(int8, int8.encode(window)) for window in windows),
            " ".join(text(half, frames) for frames in batch),
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("recording", type=Path)
    parser.add_argument("--seconds", type=int, default=20, help="up to 32")
    given = parser.parse_args()
    main(given.recording, given.seconds)
