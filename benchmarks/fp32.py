"""Parakeet TDT as transformers runs it, in float32: the baseline for speed and for precision.

It needs the `torch` extra, and librosa for transformers' features.
"""

import warnings
from collections.abc import Callable

from earmark.audio import SAMPLE_RATE, Samples
from earmark.models.parakeet import ParakeetTdt
from earmark.models.scheduling import cores


def load_fp32() -> Callable[[Samples], str]:
    import torch
    from transformers import AutoProcessor, ParakeetForTDT, logging

    warnings.filterwarnings("ignore", "Using the model-agnostic")  # Ten tokens a frame is ample.
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    torch.set_num_threads(cores())
    location, revision = ParakeetTdt.default.location, ParakeetTdt.default.revision
    processor = AutoProcessor.from_pretrained(location, revision=revision)
    model = ParakeetForTDT.from_pretrained(location, revision=revision, dtype=torch.float32).eval()

    def transcribe(samples: Samples) -> str:
        inputs = processor(samples, sampling_rate=SAMPLE_RATE, return_tensors="pt")
        with torch.inference_mode():
            output = model.generate(**inputs, return_dict_in_generate=True)
        return processor.batch_decode(output.sequences, skip_special_tokens=True)[0]

    return transcribe
