"""wav2vec 2.0 on torch: the kind of model with which the paper aligns its transcripts."""

import os

import numpy as np

from earmark.audio import SAMPLE_RATE, Samples
from earmark.decoding.pieces import Floats, Pieces
from earmark.errors import ModelError, needs_extra
from earmark.models.failures import check_memory, running
from earmark.models.scheduling import cores
from earmark.models.store import Checkpoint

with needs_extra("torch"):
    import torch
    import transformers

# Given a model without safetensors, transformers would ask a service on the hub to convert it.
os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"

_SHORTEST = SAMPLE_RATE // 4


class Wav2Vec2:
    """`encode` gives each frame's log-probabilities over `pieces`, which are single letters."""

    default = Checkpoint("facebook/wav2vec2-base-960h", "22aad52d435eb6dbaf354bdad9b0da84ce7d6156")

    def __init__(self, model: str | None = None, threads: int | None = None) -> None:
        self.checkpoint = self.default.unless(model)
        where, revision = self.checkpoint.location, self.checkpoint.revision or "main"
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        torch.set_num_threads(threads or min(torch.get_num_threads(), cores()))
        try:
            self._processor = transformers.Wav2Vec2Processor.from_pretrained(
                where, revision=revision
            )
            # By default, transformers fetches the code of faster kernels from the hub.
            self._model = transformers.Wav2Vec2ForCTC.from_pretrained(
                where, revision=revision, use_kernels=False
            )
        except Exception as error:  # The library's errors share no narrower base.
            check_memory(error)
            cause = str(error).strip().partition("\n")[0]
            raise ModelError(f"{where}: cannot be loaded as wav2vec2: {cause}") from error
        tokenizer, config = self._processor.tokenizer, self._model.config
        letters = tokenizer.convert_ids_to_tokens(list(range(config.vocab_size)))
        self.pieces = Pieces(
            [" " if each == tokenizer.word_delimiter_token else each.lower() for each in letters],
            blank=config.pad_token_id,
            frame_seconds=config.inputs_to_logits_ratio / SAMPLE_RATE,
        )
        self._tokens = {text: token for token, text in enumerate(self.pieces.texts)}

    def encode(self, samples: Samples) -> Floats:
        values = self._processor(samples, sampling_rate=SAMPLE_RATE, return_tensors="pt")
        padded = torch.nn.functional.pad(values.input_values, (0, max(0, _SHORTEST - len(samples))))
        with running(), torch.inference_mode():
            frames: Floats = self._model(padded).logits[0].log_softmax(-1).numpy()
        if not np.isfinite(frames).all():
            raise ModelError(f"{self.checkpoint}: damaged: it gives numbers that are not finite")
        return frames

    def tokenize(self, text: str) -> tuple[int, ...] | None:
        """Letter ids with a final word delimiter, or None if a character is not in the alphabet."""
        spelled = f"{text} "
        if not text or not set(spelled) <= self._tokens.keys():
            return None
        return tuple(self._tokens[letter] for letter in spelled)
