"""Finding the row that heads a table, and what each column holds, going by its heading."""

import re
import tomllib
from collections.abc import Iterable
from enum import StrEnum, auto
from functools import cache, lru_cache
from importlib.resources import files

from earmark.language.text import fold, letters
from earmark.vocabulary.cells import HEADER_ROWS, Table, is_address, is_comment, is_number, most

_GROUPS = tomllib.loads((files(__package__) / "headings.toml").read_text("utf-8"))
_LONGEST = 60
# On the first line of a typed list, any other heading is as likely a term: `Word`, `Brand`.
_TYPED_HEADINGS = frozenset(
    "term terms name names fullname words phrase phrases keyword keywords keyterms vocabulary "
    "glossary soundslike".split()
)


class Role(StrEnum):
    """What a column holds. `headings.toml` lists the headings of each role."""

    TERM = auto()
    WORD = auto()
    NAME = auto()
    THING = auto()
    FIRST = auto()
    LAST = auto()
    SOUNDS_LIKE = auto()
    WEIGHT = auto()
    BOOST = auto()
    DISPLAY_AS = auto()
    ALIAS = auto()
    CONTACT = auto()
    OTHER = auto()


TERM_ROLES = frozenset({Role.TERM, Role.WORD})
NAME_ROLES = frozenset({Role.NAME, Role.THING, Role.FIRST, Role.LAST})
WRITTEN_ROLES = TERM_ROLES | NAME_ROLES


def role_of(cell: object) -> Role | None:
    """The role of a heading, however it is spelt: `Sounds Like`, `soundsLike`, `SOUNDS_LIKE`."""
    if not isinstance(cell, str) or len(cell.strip()) > _LONGEST:
        return None
    return _role(cell)


def roles_of(header: Iterable[object]) -> list[Role | None]:
    """Each column's role. Unlike `role_of`, it knows pairs of headings such as `Find, Replace`."""
    cells = [*header]
    roles = [*map(role_of, cells)]
    keys = [_key(c) if isinstance(c, str) and len(c) <= _LONGEST else "" for c in cells]
    # `Replace` heads what to write in `Find, Replace`, and what was heard in `Replace, With`.
    found = [at for at, key in enumerate(keys) if key in _group("replacement")]
    if not found and "whenisay" in keys and WRITTEN_ROLES.isdisjoint(roles):
        found = [at for at, key in enumerate(keys) if key == "type"]  # Elsewhere, `Type` is a noun.
    written = min(found, key=lambda at: keys[at] in _group("replaced"), default=None)
    heard = [at for at, key in enumerate(keys) if key in _group("replaced") and at != written]
    if written is not None and heard and not NAME_ROLES.intersection(roles):
        roles = [Role.OTHER if role in TERM_ROLES else role for role in roles]
        roles[heard[0]], roles[written] = Role.SOUNDS_LIKE, Role.TERM
    return roles


def is_category(text: str) -> bool:
    """Whether it names a group of terms, as `Companies` and `Key people` do."""
    words = text.replace("_", " ").split()
    if role_of(text) in WRITTEN_ROLES:
        return True
    plural = 1 < len(words) <= 4 and re.search("(?i)(?:s|people):?$", words[-1])
    return bool(plural) and role_of(words[-1]) in WRITTEN_ROLES


def is_plural_category(text: str) -> bool:
    """Whether it can label several terms: `Companies:` can, but `Company:` may open a field."""
    return text.lower().endswith(("s", "people")) and is_category(text)


def has_term_column(header: Iterable[object]) -> bool:
    return not WRITTEN_ROLES.isdisjoint(roles_of(header))


def find_header(table: Table) -> int | None:
    """The index of the header row, if any: the likely row with the most known headings."""
    known = {}
    for index, row in enumerate(table.rows[:HEADER_ROWS]):
        filled = row.filled
        count = sum(role is not None for role in roles_of(filled))
        heads = _heads_one_column if len(filled) == 1 else _heads_columns
        if count and heads(table, index):
            known[index] = (count, len(filled) > 1, _follows_a_gap(table, index))
    return max(known, key=known.__getitem__, default=None)


def _above(table: Table, index: int) -> list[list[str]]:
    """The filled cells of each earlier row that is not a comment."""
    return [row.filled for row in table.rows[:index] if not is_comment(row.cells[0])]


def _follows_a_gap(table: Table, index: int) -> bool:
    return index > 0 and table.rows[index].number > table.rows[index - 1].number + 1


def _heads_one_column(table: Table, index: int) -> bool:
    """Whether a row with one filled cell is a header."""
    row = table.rows[index]
    (heading,) = row.filled
    above = _above(table, index)
    if table.is_typed:
        return not above and _plain(heading) in _TYPED_HEADINGS and role_of(heading) is not None
    role = role_of(heading)
    if role not in WRITTEN_ROLES and role is not Role.SOUNDS_LIKE:
        return False
    below = table.rows[index + 1 : index + HEADER_ROWS]
    # A lone cell above rows of several is a title.
    if role is not Role.TERM and most(len(each.filled) > 1 for each in below):
        return False
    if not above:
        return role is Role.TERM or bool(below)
    # The rows above are lost if this is a header, so they must look like a title.
    words = max(len(" ".join(cells).split()) for cells in above)
    if _follows_a_gap(table, index):
        return len(above) == 1 or words > 2
    return len(above) <= 2 and (words > 3 or _plain(heading) == "term")


def _heads_columns(table: Table, index: int) -> bool:
    """Whether a row with several filled cells, at least one a known heading, is a header."""
    cells = table.rows[index].filled
    roles = [role for role in roles_of(cells) if role]
    above = _above(table, index)
    if any(_plain(cell) == "term" for cell in cells):
        return True
    if any(map(is_address, cells)) or 2 * sum(map(is_number, cells)) >= len(cells):
        return False
    follows_data = any(len(each) >= len(cells) for each in above)
    if len(roles) > 1:
        return not follows_data or bool(WRITTEN_ROLES.intersection(roles))
    if follows_data and not (roles[0] in TERM_ROLES and _follows_a_gap(table, index)):
        return False
    below = table.rows[index + 1 : index + HEADER_ROWS]
    if roles[0] is Role.TERM or not below:
        return roles[0] is Role.TERM
    # In `Kessaryn,company` above `Zyntara,product`, the second column says what each term is.
    (column,) = (place for place, cell in enumerate(table.rows[index].cells) if role_of(cell))
    kinds = [role_of(row.cells[column]) for row in below if column < len(row.cells)]
    return not WRITTEN_ROLES.intersection(kinds)


def _plain(heading: str) -> str:
    return letters(heading[:_LONGEST])


@lru_cache(4096)
def _role(heading: str) -> Role | None:
    role = _roles().get(_key(heading))
    # Exports number their repeated fields, but `Word 2016` and `Product 7` are names.
    numbered = role is Role.CONTACT or " - " in heading
    return role if numbered or not re.search(r"\d", heading) else None


@lru_cache(4096)
def _key(heading: str) -> str:
    """The heading without what `headings.toml` says does not count."""
    return re.sub(r"(?<=.)\(.*\)|[\s\d_:.*/\"-]", "", fold(heading)).removesuffix("s")


@cache
def _roles() -> dict[str, Role]:
    return {key: role for role in Role for key in _group(role)}


@cache
def _group(name: str) -> frozenset[str]:
    return frozenset(map(_key, _GROUPS[name].split(",")))
