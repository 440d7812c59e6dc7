"""JSON and YAML: lists of strings or of records, which may be in named groups."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from earmark.errors import InputError, check_cancelled
from earmark.vocabulary.aliases import are_replacements, likeness
from earmark.vocabulary.cells import Item, most, text_of
from earmark.vocabulary.columns import ColumnPlan
from earmark.vocabulary.dialects import with_deepgram_weights, with_replacements
from earmark.vocabulary.headings import (
    TERM_ROLES,
    WRITTEN_ROLES,
    Role,
    has_term_column,
    is_category,
    role_of,
    roles_of,
)
from earmark.vocabulary.reading import Entry, Reading, example, listed
from earmark.vocabulary.terms import MAX_SOUNDS_LIKE, MAX_TERMS, Term, too_many_terms

_DEEPEST = 12
# `Nguyen: [win]` falls below this likeness, and could as well be a group with one term.
_ALIKE = 0.6
# The keys under which Speechmatics and Google keep the term.
_KEYS_OF_VENDORS = {"content": "term", "value": "term"}
_REPLACEMENTS = re.compile(r"(?i), \w*(?:replace(?:ment)?|correction|substitution)s?$")
_YAML_NULLS = ("", "~", "null", "Null", "NULL")


def parse_yaml(text: str, name: str) -> object:
    """Every value stays a string: to YAML, `NO` is false, `007` is 7 and `3:1` is 181."""
    import yaml

    # Built from events, because the library's C loader overflows its stack on deep nesting.
    stack: list[list[Any]] = [[]]
    try:
        for event in yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            check_cancelled()
            where = f"{name}, line {event.start_mark.line + 1}" if event.start_mark else name
            if isinstance(event, yaml.ScalarEvent):
                stack[-1].append(
                    None if not event.style and event.value in _YAML_NULLS else event.value
                )
            elif isinstance(event, yaml.CollectionStartEvent):
                stack.append([])
            elif isinstance(event, yaml.CollectionEndEvent):
                items = stack.pop()
                is_list = isinstance(event, yaml.SequenceEndEvent)
                stack[-1].append(items if is_list else _mapping(items, where))
            elif isinstance(event, yaml.AliasEvent):
                raise InputError(f"{where}: *{event.anchor:.40} is a YAML alias; write it out")
            if len(stack) > _DEEPEST:
                raise InputError(f"{where}: nested too deep for a list of terms")
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None)
        where = f"{name}, line {mark.line + 1}" if mark else name
        cause = problem or "a character that it does not allow"
        raise InputError(f"{where}: not valid YAML ({cause}); try quotes round the term") from None
    documents = [each for each in stack[0] if each is not None]
    if len(documents) == 1:
        return documents[0]
    return [item for each in documents for item in (each if isinstance(each, list) else [each])]


def _mapping(items: list[Any], where: str) -> dict[str, object]:
    mapping: dict[str, object] = {}
    for key, value in zip(items[::2], items[1::2], strict=True):
        if not isinstance(key, str):
            raise InputError(f"{where}: a key above this line is not text; put quotes round it")
        if key in mapping:
            raise InputError(f"{where}: the key {key!r:.40} is given twice above this line")
        mapping[key] = value
    return mapping


def structured_entries(stored: object, reading: Reading, *, is_yaml: bool) -> Iterator[Entry]:
    walker = _Walker(reading, keys_may_be_terms=is_yaml)
    values = stored.values() if isinstance(stored, dict) else [stored]
    has_collections = any(isinstance(value, list | dict) for value in values)
    if not (has_collections or (isinstance(stored, dict) and (is_yaml or _pairs(stored)))):
        raise InputError(f'{reading.name}: must be a list, such as ["Exane", {{"term": "Nguyen"}}]')
    yield from walker.entries(stored, reading.name, 0)
    if walker.unread:
        reading.note(f"not read: {listed(walker.unread)}")
    if walker.defined:
        reading.warn(
            f"the value in {example(walker.defined)} is taken for a definition, and not read; "
            "a way of saying a term goes under sounds_like, and a term with a colon in quotes"
        )


class _Walker:
    """Finds the strings and records in parsed JSON or YAML, and collects what it passes over."""

    def __init__(self, reading: Reading, *, keys_may_be_terms: bool) -> None:
        self._reading = reading
        self._keys_may_be_terms = keys_may_be_terms
        self.unread: list[str] = []
        self.defined: list[str] = []

    def entries(self, value: object, where: str, depth: int) -> Iterator[Entry]:
        if depth > _DEEPEST:
            raise InputError(f"{self._reading.name}: nested too deep for a list of terms")
        if pairs := _pairs(value, is_named=bool(_REPLACEMENTS.search(where))):
            self._reading.warn("each key is read as what is heard, and its value as what to write")
            yield from self._records([(where, {"word": a, "replacement": b}) for a, b in pairs])
        elif isinstance(value, list):
            yield from self._list(value, where, depth)
        elif isinstance(value, dict) and _is_record(value):
            yield from self._records([(where, value)])
        elif isinstance(value, dict):
            yield from self._mapping(value, where, depth)
        else:
            yield from self._strings([value])

    def _list(self, items: list[object], where: str, depth: int) -> Iterator[Entry]:
        if len(items) > MAX_TERMS:
            raise too_many_terms(where)
        placed = [(f"{where}, item {number}", item) for number, item in enumerate(items, 1)]
        for shape, run in groupby(placed, key=lambda each: _shape(each[1])):
            group: list[tuple[str, Any]] = [*run]
            if shape == "string":
                yield from self._strings([item for _, item in group])
            elif shape == "list":
                raise _not_a_string(group[0][0])
            elif shape != "mapping":
                yield from self._records(group)
            else:
                for place, item in group:
                    holds_more = any(isinstance(each, list | dict) for each in item.values())
                    is_keyed = holds_more or (self._keys_may_be_terms and len(item) == 1)
                    if not is_keyed or Role.SOUNDS_LIKE in roles_of(item):
                        raise InputError(f'{place}: has no "term"')
                    yield from self._mapping(item, place, depth + 1)

    def _strings(self, values: list[object]) -> Iterator[Entry]:
        items = with_replacements([Item(text_of(value)) for value in values], self._reading)
        items = with_deepgram_weights(items, self._reading)
        self._reading.source("its items")
        for item in items:
            text, *sounds_like = item.text.split("|")
            yield Term(text, tuple(sounds_like), item.weight)

    def _records(self, records: list[tuple[str, dict[str, object]]]) -> Iterator[Entry]:
        """Read (place, object) pairs as the rows of a table. The objects have the same keys."""
        keys = [*records[0][1]]
        if not has_term_column(keys):
            keys = [_KEYS_OF_VENDORS.get(key, key) for key in keys]
        rows = [[*record.values()] for _, record in records]
        columns = ColumnPlan(keys, rows, self._reading.name, self._reading)
        for key in columns.read:
            self._reading.source(f"the key {key}")
        self.unread += (unread := columns.unread)
        roles, passed_over = roles_of(keys), set(unread)
        for (where, _), row in zip(records, rows, strict=True):
            for key, role, value in zip(keys, roles, row, strict=True):
                parts = value if role is Role.SOUNDS_LIKE and isinstance(value, list) else [value]
                if key not in passed_over and any(isinstance(p, list | dict) for p in parts):
                    raise _not_a_string(where)
            yield from columns.entries(row, where)

    def _mapping(self, mapping: dict[str, object], where: str, depth: int) -> Iterator[Entry]:
        """A key names a group of terms, or is a term itself, or is about the file."""
        sounds = self._lists_are_sounds(mapping)
        groups = {key for key in mapping if _is_group(key, mapping[key], lists_are_sounds=sounds)}
        named = any(is_category(key) for key in groups)
        has_terms = any(role_of(key) in TERM_ROLES for key in groups)
        for key, value in mapping.items():
            about_the_file = role_of(key) in (Role.OTHER, Role.CONTACT, Role.ALIAS)
            if key in groups and (
                is_category(key) or not has_terms or _REPLACEMENTS.search(f", {key}")
            ):
                if named and about_the_file:
                    self.unread.append(key)
                else:
                    yield from self.entries(value, f"{where}, {key:.40}", depth + 1)
            elif key in groups or named or (groups and key.islower()):
                self.unread += [key] if value else []
            elif not (value is None and is_category(key)):
                yield from self._term(key, value, f"{where}, {key:.40}")

    def _lists_are_sounds(self, mapping: dict[str, Any]) -> bool:
        """Whether its lists are ways of saying their keys, as in `Zyntara: [zin tara]`."""
        keys = [key for key, value in mapping.items() if _may_be_sounds(key, value)]
        if keys and 2 * sum(_is_respelling(key, mapping[key]) for key in keys) >= len(keys):
            return True
        if doubtful := [key for key in keys if "".join(mapping[key]).islower()]:
            self._reading.warn(
                f"{doubtful[0]:.60} may be a term, but is read as the name of a group of terms; "
                "ways of saying a term go under sounds_like"
            )
        return False

    def _term(self, key: str, value: object, where: str) -> Iterator[Entry]:
        self._reading.source("its keys")
        if isinstance(value, dict):
            yield from self._records([(where, {"term": key, **value})])
        elif isinstance(value, list):
            self._reading.warn("a list under a term is read as ways of saying it")
            yield from self._records([(where, {"term": key, "sounds_like": value})])
        elif text_of(value).lstrip("-").replace(".", "", 1).isdecimal():
            yield from self._strings([f"{key}:{value}"])
        else:
            self.defined += [f"{key}: {value}"] if value else []
            yield Term.parse(key)


def _pairs(value: object, *, is_named: bool = False) -> list[tuple[str, str]]:
    """The keys and values, if they are replacements such as `cube control: kubectl`."""
    mappings: list[Any] = value if isinstance(value, list) else [value]
    if not all(isinstance(each, dict) and _shape(each) == "mapping" for each in mappings):
        return []
    pairs = [pair for each in mappings for pair in each.items()]
    are_texts = all(isinstance(written, str) for _, written in pairs)
    return pairs if are_texts and (is_named or are_replacements(pairs)) else []


def _not_a_string(where: str) -> InputError:
    return InputError(f'{where}: a term is a string, and "sounds_like" a list of strings')


def _shape(item: object) -> object:
    """Neighbouring items of one shape are read together. A record's shape is its keys."""
    if isinstance(item, dict):
        return tuple(item) if _is_record(item, in_list=True) else "mapping"
    return "list" if isinstance(item, list) else "string"


def _is_record(fields: dict[str, object], *, in_list: bool = False) -> bool:
    """Whether one of its values is a term. Beside `terms: [...]`, `name` is the list's own."""
    plain = [key for key, value in fields.items() if not isinstance(value, list | dict)]
    is_replacement = {Role.TERM, Role.SOUNDS_LIKE} <= {*roles_of(fields)}
    if in_list and (is_replacement or any(key.lower() == "term" for key in fields)):
        return True
    if any(is_category(key) for key in fields if key not in plain):
        return False
    written = [key for key in plain if role_of(key) in WRITTEN_ROLES or key in _KEYS_OF_VENDORS]
    # In a glossary, `Product: what we sell` is one entry among many.
    mostly_fields = most(role_of(key) or key.islower() for key in fields)
    return bool(written) and (in_list or (mostly_fields and len(plain) > len(fields) - 2))


def _is_group(key: str, value: object, *, lists_are_sounds: bool) -> bool:
    """`companies: [Exane]` is a group, and `Nguyen: [win]` is a term."""
    if isinstance(value, dict):
        is_field = [role_of(each) not in (None, *WRITTEN_ROLES) for each in value]
        return is_category(key) or _is_record(value) or 2 * sum(is_field) < len(value)
    if not isinstance(value, list):
        return False
    return not (lists_are_sounds and _may_be_sounds(key, value))


def _may_be_sounds(key: str, value: object) -> bool:
    is_name = not (is_category(key) or key[:1].islower())
    return is_name and isinstance(value, list) and all(isinstance(each, str) for each in value)


def _is_respelling(key: str, sounds: Any) -> bool:
    return not sounds or any(likeness(key, each) >= _ALIKE for each in sounds[:MAX_SOUNDS_LIKE])
