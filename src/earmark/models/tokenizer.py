"""A Parakeet checkpoint's tokenizer, in the format of transformers or of NeMo."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import tokenizers

from earmark.models.failures import loading

SENTENCEPIECE = "tokenizer.model"


class Tokenizer(NamedTuple):
    pieces: Sequence[str]
    """Each token's text, by id. The blank is not among them."""
    encode: Callable[[str], Sequence[int]]


def load_tokenizer(folder: Path, size: int) -> Tokenizer:
    """Load it from a converted model's folder. `size` is the number of tokens, less the blank."""
    if (path := folder / SENTENCEPIECE).exists():
        with loading(path):
            return of_sentencepiece(path.read_bytes())
    with loading(path := folder / "tokenizer.json"):
        loaded = tokenizers.Tokenizer.from_file(str(path))
    return Tokenizer(
        [loaded.id_to_token(token) or "" for token in range(size)],
        lambda text: loaded.encode(text, add_special_tokens=False).ids,
    )


def of_sentencepiece(model: bytes) -> Tokenizer:
    from sentencepiece import SentencePieceProcessor  # Only NeMo's checkpoints need it.

    loaded = SentencePieceProcessor()
    loaded.LoadFromSerializedProto(model)
    pieces = [loaded.IdToPiece(token) for token in range(loaded.GetPieceSize())]
    return Tokenizer(pieces, loaded.EncodeAsIds)
