"""Normalise, align, count. Rates are derived from summed counts. Imports its libraries lazily."""

from earmark.scoring.counts import Score
from earmark.scoring.rows import Row
from earmark.scoring.rules import RuleName, describe_scoring
from earmark.scoring.scorer import score

__all__ = ["Row", "RuleName", "Score", "describe_scoring", "score"]
