"""How a dataset was built. Each Parquet file holds this in its metadata, so copies keep it."""

from collections.abc import Iterator

from pydantic import BaseModel, Field

METADATA_KEY = "earmark"
PAPER_CLIP_SECONDS = 15.0


class Provenance(BaseModel, frozen=True):
    aligner: str
    extractor: str | None = None
    """What found the terms. `None` if every call had its own list, or if it is not recorded."""
    llm_model: str | None = None
    calls_with_own_terms: int = 0
    clip_seconds: float = PAPER_CLIP_SECONDS
    source_seconds: float | None = Field(default=None, ge=0, allow_inf_nan=False)
    """The total length of the calls that this split's clips were cut from."""

    def describe(self) -> str:
        return "; ".join(self._parts())

    def _parts(self) -> Iterator[str]:
        yield f"clips of up to {self.clip_seconds:g} s"
        yield f"aligner {self.aligner}"
        if self.extractor:
            yield f"extractor {self.extractor}" + (f" ({self.llm_model})" if self.llm_model else "")
        if count := self.calls_with_own_terms:
            yield f"terms from a file for {count:,} call{'s' * (count > 1)}"
