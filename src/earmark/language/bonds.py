"""How tightly two neighbouring words belong together."""

from enum import IntEnum


class Bond(IntEnum):
    """The value is the cost of ending a line between the two. Values were set by reading cues."""

    NONE = 0
    """Between sentences."""
    PUNCTUATION = 1
    CLAUSE = 2
    """`we grew | because`"""
    PHRASE = 4
    """`we grew | in Asia`, `our sales | have grown`"""
    COMPLEMENT = 8
    """`we opened | a store`, `the rest | of it`"""
    MODIFIER = 26
    """`strong | demand`"""
    FUNCTION_WORD = 50
    """`the | store`, `in | Asia`, `have | grown`"""
    UNIT = 55
    """Inside a name, a figure or a date."""
