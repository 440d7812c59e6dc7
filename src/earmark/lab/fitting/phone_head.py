"""Fitting the phone head: a small CTC network on one frozen layer of the encoder."""

import random
from collections.abc import Sequence

import numpy as np
import torch
from torch.nn import functional

from earmark.biasing.search.phone_scores import STEPS_A_FRAME
from earmark.decoding.pieces import Floats
from earmark.lab.fitting.sets import PHONE_LAYER, EncodedClip
from earmark.language.phones import PHONES, indexes
from earmark.language.words import words_in
from earmark.models.probe import Probe

_HIDDEN_UNITS, _KERNEL_FRAMES, _DROPOUT = 256, 3, 0.4
_EPOCHS, _CLIPS_A_STEP, _LEARNING_RATE, _WEIGHT_DECAY = 6, 8, 3e-3, 0.3
_OUTPUTS = 1 + len(PHONES)


def fitted_head(clips: Sequence[EncodedClip], fingerprint: Floats) -> Probe:
    """The labels are the references' pronunciations, as the search works them out for a term."""
    torch.manual_seed(0)
    sample = np.concatenate([clip.hidden for clip in clips[::10]], dtype=np.float32)
    mean, spread = sample.mean(axis=0), sample.std(axis=0)
    linear = torch.nn.Linear(len(mean), _HIDDEN_UNITS)
    conv = torch.nn.Conv1d(_HIDDEN_UNITS, STEPS_A_FRAME * _OUTPUTS, _KERNEL_FRAMES, padding="same")
    pairs = [(clip.hidden, _label(clip)) for clip in clips]
    order = [
        pair for seed in range(_EPOCHS) for pair in random.Random(seed).sample(pairs, len(pairs))
    ]
    starts = range(0, len(order), _CLIPS_A_STEP)
    parameters = [*linear.parameters(), *conv.parameters()]
    optimizer = torch.optim.AdamW(parameters, weight_decay=_WEIGHT_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _LEARNING_RATE, len(starts))
    for start in starts:
        frames, labels = zip(*order[start : start + _CLIPS_A_STEP], strict=True)
        x = torch.from_numpy((np.concatenate(frames, dtype=np.float32) - mean) / spread)
        x = conv(functional.dropout(linear(x).relu(), _DROPOUT).T).T
        lengths = [STEPS_A_FRAME * len(each) for each in frames]
        padded = torch.nn.utils.rnn.pad_sequence(
            x.reshape(-1, _OUTPUTS).log_softmax(1).split(lengths)
        )
        optimizer.zero_grad()
        functional.ctc_loss(
            padded, torch.cat(labels), lengths, list(map(len, labels)), zero_infinity=True
        ).backward()
        optimizer.step()
        schedule.step()
    weight, bias, *convolution = (each.detach().numpy() for each in parameters)
    weight = weight.T / spread[:, None]
    return Probe([PHONE_LAYER], weight, bias - mean @ weight, fingerprint, *convolution)


def applied(head: Probe, clip: EncodedClip) -> Floats:
    """What the head gives for this clip when it runs inside the encoder."""
    x = torch.from_numpy(clip.hidden.astype(np.float32) @ head.weight + head.bias).relu()
    kernel, bias = map(torch.from_numpy, (head.kernel, head.kernel_bias))
    logits: Floats = functional.conv1d(x.T, kernel, bias, padding="same").T.numpy()
    return logits


def _label(clip: EncodedClip) -> torch.Tensor:
    sounds = "".join(clip.language.phones(word[0]) for word in words_in(clip.row["text"]))
    return 1 + torch.tensor(indexes(sounds), dtype=torch.long)
