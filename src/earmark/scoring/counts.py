"""Counts that add, and the rates derived from them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Score:
    """Add scores with `+` or `sum()` to pool them. A rate is a fraction, or None for 0/0."""

    errors: int = 0
    """Substitutions, deletions and insertions."""
    words: int = 0
    """In the reference."""
    tp: int = 0
    """Terms that were said and written."""
    fp: int = 0
    """Terms that were written where they were not said."""
    fn: int = 0
    """Terms that were said and missed."""
    b_errors: int = 0
    """The part of `errors` that falls on listed terms."""
    b_words: int = 0
    """The part of `words` that is listed terms."""

    def __add__(self, other: "Score") -> "Score":
        if not isinstance(other, Score):
            return NotImplemented
        return Score(**{name: count + getattr(other, name) for name, count in vars(self).items()})

    def __radd__(self, other: int) -> "Score":
        return self if other == 0 else NotImplemented  # sum() starts from 0.

    @property
    def wer(self) -> float | None:
        """The word error rate."""
        return _rate(self.errors, self.words)

    @property
    def precision(self) -> float | None:
        return _rate(self.tp, self.tp + self.fp)

    @property
    def recall(self) -> float | None:
        return _rate(self.tp, self.tp + self.fn)

    @property
    def f(self) -> float | None:
        """The harmonic mean of precision and recall; 0 if there are errors and no hits."""
        return _rate(2 * self.tp, 2 * self.tp + self.fp + self.fn)

    @property
    def b_wer(self) -> float | None:
        """WER on the words of listed terms."""
        return _rate(self.b_errors, self.b_words)

    @property
    def u_wer(self) -> float | None:
        """WER on all other words."""
        return _rate(self.errors - self.b_errors, self.words - self.b_words)

    def to_dict(self) -> dict[str, float | None]:
        """What `earmark score --json` prints."""
        return {name: getattr(self, name) for name in _JSON_FIELDS}

    def describe(self) -> str:
        """What `earmark score` prints."""
        u_errors, u_words = self.errors - self.b_errors, self.words - self.b_words
        lines = [
            ("WER", percent(self.wer), f"errors / words: {self.errors:,} / {self.words:,}"),
            ("B-WER", percent(self.b_wer), f"listed terms: {self.b_errors:,} / {self.b_words:,}"),
            ("U-WER", percent(self.u_wer), f"other words: {u_errors:,} / {u_words:,}"),
            ("Precision", fraction(self.precision), f"false alarms (FP): {self.fp:,}"),
            ("Recall", fraction(self.recall), f"misses (FN): {self.fn:,}"),
            ("F", fraction(self.f), f"hits (TP): {self.tp:,}"),
        ]
        return "\n".join(f"{name:<9} {rate:>8}   {counts}" for name, rate, counts in lines)


def percent(rate: float | None) -> str:
    return "n/a" if rate is None else f"{rate:.2%}"


def fraction(rate: float | None) -> str:
    return "n/a" if rate is None else f"{rate:.3f}"


_JSON_FIELDS = (
    *("wer", "errors", "words"),
    *("tp", "fp", "fn", "precision", "recall", "f"),
    *("b_wer", "u_wer"),
)


def _rate(part: int, whole: int) -> float | None:
    return part / whole if whole else None
