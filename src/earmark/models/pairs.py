"""Parsing `--model TRANSDUCER+CTC`, for the systems that run two models."""

import os
import re

from earmark.errors import UsageError


def split_pair(model: str | None) -> tuple[str | None, str | None]:
    """The transducer and the CTC model. A name alone is the transducer's; either may be left out.

    A hub id holds no `+`. A path may, so a side that holds one must be a path that exists.
    """
    if model is None or _is_one_name(model):
        return model, None
    for sign in re.finditer(r"\s*\+\s*", model):
        first, second = model[: sign.start()], model[sign.end() :]
        if _is_one_name(first) and _is_one_name(second):
            return first or None, second or None
    raise UsageError(f"{model}: not a file or folder, nor two models as TRANSDUCER+CTC")


def _is_one_name(name: str) -> bool:
    return "+" not in name or os.path.lexists(name)
