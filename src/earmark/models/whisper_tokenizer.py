"""Whisper's tokeniser without its weights, for counting the prompt of a hosted Whisper."""

import shutil
from collections.abc import Callable
from functools import cache
from pathlib import Path

from tokenizers import Tokenizer

from earmark.models.failures import loading
from earmark.models.store import Checkpoint, Recipe, converted

TURBO = Checkpoint("openai/whisper-large-v3-turbo", "41f01f3fe87f28c78e2fbf8b568835947dd65ed9")
_FILE = "tokenizer.json"


def tokenizer_folder() -> Path:
    """Download the tokeniser if need be. All multilingual Whisper models share it."""

    def copy(source: Path, target: Path) -> None:
        shutil.copyfile(source / _FILE, target / _FILE)

    return converted(TURBO, Recipe("tokenizer", 1, [_FILE], copy))


@cache
def token_counter(folder: Path) -> Callable[[str], int]:
    with loading(folder / _FILE):
        tokenizer = Tokenizer.from_file(str(folder / _FILE))
    return lambda text: len(tokenizer.encode(text, add_special_tokens=False))
