"""The names of a run's conditions. `lists.py` makes the list that each stands for."""

import re

from earmark.errors import UsageError

KINDS = ("none", "local", "global", "lookalike", "distractors", "missing")
FORMS = "none, local, global, lookalike, distractors:N or missing:P"

_NAME = re.compile(
    r"none|local|global|lookalike|distractors:(?P<count>[0-9]{1,9})"
    r"|missing:(?P<percent>[0-9]{1,3}(\.[0-9]{1,3})?)%?"
)


def parse_contexts(given: str) -> list[str]:
    """The contexts in a text such as `none,global,distractors:100`."""
    names = given.replace(",", " ").split()
    contexts = [context for name in names if (context := context_named(name))]
    if not contexts or len(contexts) < len(names):
        raise UsageError(
            f"--context takes one or more of {FORMS}, where N is a count with no comma "
            f"and P a percentage up to 100, not {given!r}"
        )
    return list(dict.fromkeys(contexts))


def context_named(name: str) -> str | None:
    """The one spelling that is stored, or `None` if this is no context."""
    if not (found := _NAME.fullmatch(name.strip().lower())):
        return None
    if found["count"]:
        return f"distractors:{int(found['count'])}"
    if found["percent"]:
        return f"missing:{float(found['percent']):g}" if float(found["percent"]) <= 100 else None
    return found[0]


def kind_of(context: str) -> str:
    return context.partition(":")[0]


def amount_of(context: str) -> float:
    """The N or the P, or 0 if the context has neither."""
    return float(context.partition(":")[2] or 0)


def is_seeded(context: str) -> bool:
    return kind_of(context) in ("distractors", "missing")


def is_scored_globally(context: str) -> bool:
    return kind_of(context) in ("global", "missing")
