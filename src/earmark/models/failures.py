"""Turning the errors of onnxruntime, CTranslate2 and torch into Earmark's."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from earmark.decoding.pieces import Floats
from earmark.errors import EarmarkError, InputError, ModelError, OutOfMemoryError, is_memory_short
from earmark.models.manifest import damaged

# The runtimes have no exception class for running out of memory, so match their messages.
# `pthread_create` fails when there is no room for a thread's stack.
_NO_MEMORY = re.compile(
    "bad.alloc|(failed to|cannot|can't|unable to) allocate|out of memory|pthread_create", re.I
)


@contextmanager
def loading(path: Path) -> Iterator[None]:
    """Report a failure to load `path` as damage to the model, or as a lack of memory."""
    try:
        yield
    except EarmarkError:
        raise
    except Exception as error:  # The libraries' errors share no narrower base.
        check_memory(error)
        raise damaged(path, "cannot be loaded") from error


@contextmanager
def running() -> Iterator[None]:
    """Report a failure during inference as a `ModelError`, or as a lack of memory."""
    try:
        yield
    except EarmarkError:
        raise
    except Exception as error:
        raise run_failure(error) from error


def run_failure(cause: Exception | str) -> EarmarkError:
    if _is_out_of_memory(cause):
        return OutOfMemoryError("out of memory while running the model")
    return ModelError(f"the model failed: {' '.join(str(cause).split())}")


def check_memory(error: Exception) -> None:
    """Raise an `OutOfMemoryError` if that is why a model failed to load."""
    if _is_out_of_memory(error):
        raise OutOfMemoryError("out of memory while loading the model") from error


def check_finite(features: Floats, outputs: Iterable[Floats], weights: Path) -> None:
    """Raise if the output holds NaN or infinity, which would be decoded as silence."""
    if all(np.isfinite(output).all() for output in outputs):
        return
    if not np.isfinite(features).all():
        raise InputError("the audio holds samples that are not finite, or far too large")
    raise damaged(weights, "gives numbers that are not finite")


def _is_out_of_memory(cause: Exception | str) -> bool:
    # Free memory alone is not enough to go by: the runtime may already have released its buffers.
    return (
        isinstance(cause, MemoryError) or bool(_NO_MEMORY.search(str(cause))) or is_memory_short()
    )
