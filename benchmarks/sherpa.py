"""Earmark against sherpa-onnx, which runs the same model with a beam search and hotwords.

    python -m benchmarks.sherpa DATA FOLDER [--scores 1.5 3]

FOLDER holds the default model in onnx-asr's layout. Its encoder is used as it is, and the rest is
exported here. It needs sherpa-onnx and the `torch` extra. Both sides get one clip at a time, and
all the cores. Loading is not timed.
"""

import argparse
import json
import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path

import onnx
import sherpa_onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from transformers import ParakeetForTDT

import earmark
from benchmarks.figures import f, rows_of, scored, share, table
from earmark.audio import SAMPLE_RATE
from earmark.lab.fitting.sets import audio
from earmark.models.parakeet import ParakeetTdt
from earmark.models.scheduling import cores


class Predictor(torch.nn.Module):
    def __init__(self, decoder):
        super().__init__()
        self.decoder = decoder

    def forward(self, tokens, lengths, hidden, cell):
        output, states = self.decoder.lstm(self.decoder.embedding(tokens), (hidden, cell))
        return self.decoder.decoder_projector(output).transpose(1, 2), lengths + 0, *states


class Joint(torch.nn.Module):
    def __init__(self, head):
        super().__init__()
        self.head = head

    def forward(self, frame, output):
        return self.head((frame + output).transpose(1, 2).relu())[:, None]


def export(module, path, inputs):
    """`inputs` gives each one's example, and the axis of its batch."""
    axes = {name: {axis: "batch"} for name, (_, axis) in inputs.items()}
    examples = tuple(example for example, _ in inputs.values())
    torch.onnx.export(module, examples, path, input_names=[*axes], dynamic_axes=axes, dynamo=False)
    quantize_dynamic(path, path, ["MatMul", "LSTM"], True, True, QuantType.QInt8)


def write_model(peer, folder):
    default = ParakeetTdt.default
    model = ParakeetForTDT.from_pretrained(default.location, revision=default.revision).eval()
    config, one = model.config, torch.ones(1, dtype=torch.int32)
    layers, width = config.num_decoder_layers, config.decoder_hidden_size
    state, frame = (torch.zeros(layers, 1, width), 1), (torch.zeros(1, width, 1), 0)
    inputs = {"tokens": (one[None], 0), "lengths": (one, 0), "hidden": state, "cell": state}
    export(Predictor(model.decoder), folder / "decoder.onnx", inputs)
    export(Joint(model.joint.head), folder / "joiner.onnx", {"frame": frame, "output": frame})
    encoder = onnx.load(peer / "encoder-model.int8.onnx")
    metadata = {
        "model_type": "EncDecRNNTBPEModel",
        "url": default.location,  # sherpa-onnx looks for "tdt" in it.
        "vocab_size": config.vocab_size - 1,
        "feat_dim": json.loads((peer / "config.json").read_bytes())["features_size"],
        "normalize_type": "per_feature",
        "subsampling_factor": config.encoder_config.subsampling_factor,
        "pred_rnn_layers": layers,
        "pred_hidden": width,
    }
    onnx.helper.set_model_props(encoder, {key: str(value) for key, value in metadata.items()})
    onnx.save(encoder, folder / "encoder.onnx")
    # Hotwords are split into the pieces with the best scores, and BPE prefers the earlier ones.
    pieces = map(str.split, (peer / "vocab.txt").read_text("utf-8").splitlines())
    (folder / "bpe.vocab").write_text("".join(f"{p}\t-{n}\n" for p, n in pieces), "utf-8")


def sherpa(peer, folder, score):
    recognizer = sherpa_onnx.OfflineRecognizer.from_transducer(
        *(str(folder / f"{name}.onnx") for name in ("encoder", "decoder", "joiner")),
        str(peer / "vocab.txt"),
        num_threads=cores(),
        model_type="nemo_transducer",
        decoding_method="modified_beam_search",
        modeling_unit="bpe",
        bpe_vocab=str(folder / "bpe.vocab"),
        hotwords_score=score,
    )

    def transcribe(samples, terms):
        stream = recognizer.create_stream("/".join(terms))
        stream.accept_waveform(SAMPLE_RATE, samples)
        recognizer.decode_stream(stream)
        return stream.result.text

    return transcribe


def ours(recognizer, samples, terms):
    return recognizer.transcribe(samples, terms, sample_rate=SAMPLE_RATE).text


def measured(transcribe, sets):
    found = Counter()
    for row, samples in sets["accented"]:
        start = time.perf_counter()
        text = transcribe(samples, row["keywords"])
        found.update(spent=time.perf_counter() - start, seconds=len(samples) / SAMPLE_RATE)
        found += scored(row["text"], text, row["keywords"])
        found.update(errors=earmark.score(row["text"], text).errors)
    for row, samples in sets["neighbours"]:
        found.update(all=1, all_written=row["neighbour"] in transcribe(samples, row["neighbours"]))
    speed, harm = f"{found['seconds'] / found['spent']:.1f}", share(found, "all", "written")
    return speed, f(found), f"{found['fn']}; {found['fp']}", found["errors"], harm


def main(given, folder):
    sets = {
        name: list(zip(rows_of(given.data, name), audio(given.data, name), strict=True))
        for name in ("accented", "neighbours")
    }
    write_model(given.peer, folder)
    rows = [("Earmark", *measured(partial(ours, earmark.load()), sets))]
    for score in given.scores:
        label = f"sherpa-onnx, with a score of {score}"
        rows.append((label, *measured(sherpa(given.peer, folder, score), sets)))
    heads = "Times real time", "Keyword F", "Misses; false terms", "Word errors"
    print(table(("System", *heads, "Neighbours written"), *rows))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("peer", type=Path)
    parser.add_argument("--scores", type=float, nargs="+", default=[1.5, 3], help="of hotwords")
    with tempfile.TemporaryDirectory() as scratch:
        main(parser.parse_args(), Path(scratch))
