"""JSON and YAML. Strings are read as lines, and objects with the same keys as a table's rows.

Any other object is searched: each key names a group of terms, is a term, or is about the file.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import Any

from earmark.errors import InputError, UsageError, check_cancelled
from earmark.vocabulary.aliases import are_replacements, confirmed, likeness
from earmark.vocabulary.cells import Row, most, text_of
from earmark.vocabulary.headings import (
    TERM_ROLES,
    WRITTEN_ROLES,
    Role,
    has_term_column,
    is_category,
    role_of,
    roles_of,
)
from earmark.vocabulary.lines import string_entries
from earmark.vocabulary.notes import Entry, Reading
from earmark.vocabulary.tables import not_a_string, record_entries
from earmark.vocabulary.terms import MAX_SOUNDS_LIKE, MAX_TERMS, Term, too_many_terms

_DEEPEST = 12
# `Nguyen: [win]` falls below this likeness, and could as well be a group with one term.
_ALIKE = 0.6
# The keys under which Speechmatics, Google and Earmark's server keep the term.
_KEYS_OF_VENDORS = {"content": "term", "value": "term", "text": "term"}
_REPLACEMENTS = re.compile(r"(?i)\w*(?:replace(?:ment)?|correction|substitution)s?")
_YAML_NULLS = ("", "~", "null", "Null", "NULL")


def parse_yaml(text: str, name: str) -> object:
    """Parse with values as strings. Otherwise `NO` would be false, `007` 7 and `3:1` 181."""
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
                stack[-1].append(items if is_list else _yaml_mapping(items, where))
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


def _yaml_mapping(items: list[Any], where: str) -> dict[str, object]:
    mapping: dict[str, object] = {}
    for key, value in zip(items[::2], items[1::2], strict=True):
        if not isinstance(key, str):
            raise InputError(f"{where}: a key above this line is not text; put quotes round it")
        if key in mapping:
            raise InputError(f"{where}: the key {key!r:.40} is given twice above this line")
        mapping[key] = value
    return mapping


def structured_entries(stored: object, reading: Reading, *, is_yaml: bool) -> Iterator[Entry]:
    values = stored.values() if isinstance(stored, dict) else [stored]
    is_keyed = isinstance(stored, dict) and (is_yaml or _replacements(stored))
    if not (is_keyed or any(map(_is_collection, values))):
        raise InputError(f'{reading.name}: must be a list, such as ["Exane", {{"term": "Nguyen"}}]')
    return _Walker(reading, is_yaml).entries(stored, reading.name, 0)


class _Walker:
    """Finds the strings and records in a parsed file. `where` is a value's path, for messages."""

    def __init__(self, reading: Reading, is_yaml: bool) -> None:
        self._reading, self._is_yaml = reading, is_yaml

    def entries(self, value: object, where: str, depth: int, key: str = "") -> Iterator[Entry]:
        if depth > _DEEPEST:
            raise InputError(f"{self._reading.name}: nested too deep for a list of terms")
        if pairs := _replacements(value, key):
            self._reading.warn("each key is read as what is heard, and its value as what to write")
            rows = [Row(pair, where) for pair in pairs]
            return record_entries(["word", "replacement"], rows, self._reading)
        if isinstance(value, list):
            return self._list(value, where, depth)
        if not isinstance(value, dict):
            return self._strings([value])
        if _is_record(value):
            return self._records([(where, value)])
        return self._mapping(value, where, depth)

    def _list(self, items: list[Any], where: str, depth: int) -> Iterator[Entry]:
        if len(items) > MAX_TERMS:
            raise too_many_terms(where)
        placed = [(f"{where}, item {number}", item) for number, item in enumerate(items, 1)]
        for shape, run in groupby(placed, key=lambda each: _shape(each[1])):
            if shape == "string":
                yield from self._strings([item for _, item in run])
            elif shape == "list":
                raise not_a_string(next(run)[0])
            elif shape == "mapping":
                for place, item in run:
                    is_defined = self._is_yaml and len(item) == 1  # `- Exane: a broker`
                    is_keyed = is_defined or any(map(_is_collection, item.values()))
                    if not is_keyed or Role.SOUNDS_LIKE in roles_of(item):
                        raise InputError(f'{place}: has no "term"')
                    yield from self._mapping(item, place, depth + 1)
            else:
                yield from self._records([*run])

    def _strings(self, values: list[object]) -> Iterator[Entry]:
        self._reading.source("its items")
        return string_entries([*map(text_of, values)], self._reading)

    def _records(self, records: list[tuple[str, dict[str, Any]]]) -> Iterator[Entry]:
        """Read (place, object) pairs as the rows of a table. The objects have the same keys."""
        keys = [*records[0][1]]
        if "text" in keys:  # A `Term`'s own fields hold no list syntax, so they are taken whole.
            with suppress(TypeError, OverflowError, UsageError):
                return self._terms([Term(**record) for _, record in records])
        if not has_term_column(keys):
            keys = [_KEYS_OF_VENDORS.get(key, key) for key in keys]
        rows = [Row([*record.values()], where) for where, record in records]
        return record_entries(keys, rows, self._reading)

    def _terms(self, terms: list[Term]) -> Iterator[Entry]:
        self._reading.source("the key text")
        meant = [*map(confirmed, terms)]
        self._reading.warn(
            "in {example}, a way of saying the term looks like another name; "
            "the term will be written in its place",
            cases=[str(term) for term, kept in zip(terms, meant, strict=True) if term != kept],
        )
        return iter(meant)

    def _mapping(self, mapping: dict[str, object], where: str, depth: int) -> Iterator[Entry]:
        """Read each key as the name of a group or as a term, or pass over it."""
        groups = {key for key, value in mapping.items() if _is_group(key, value)}
        groups -= self._keys_with_sounds(mapping)
        has_categories = any(map(is_category, groups))
        has_terms = any(role_of(key) in TERM_ROLES for key in groups)
        for key, value in mapping.items():
            place = f"{where}, {key:.40}"
            if key not in groups:  # Beside `people: [...]`, `version: 2` is not a term.
                is_read = not (has_categories or (groups and key.islower()))
            elif has_terms:  # Beside `terms: [...]`, a list of unknown name holds something else.
                is_read = is_category(key) or bool(_REPLACEMENTS.fullmatch(key))
            else:  # Beside `people: [...]`, `tags: [...]` is about the file.
                is_about_file = role_of(key) in (Role.OTHER, Role.CONTACT, Role.ALIAS)
                is_read = not (has_categories and is_about_file)
            if not is_read:
                self._reading.note("not read: {all}", cases=[key] if value else [])
            elif key in groups:
                yield from self.entries(value, place, depth + 1, key)
            elif value is not None or not is_category(key):
                yield from self._key_as_term(key, value, place)

    def _keys_with_sounds(self, mapping: dict[str, Any]) -> set[str]:
        """The keys whose lists are ways of saying them, as in `Zyntara: [zin tara]`.

        One such list looks much like a group, so they count only if half sound like their keys.
        """
        keys = [key for key, value in mapping.items() if _may_be_sounds(key, value)]
        if 2 * sum(_sounds_like(key, mapping[key]) for key in keys) >= len(keys):
            return set(keys)
        if doubtful := [key for key in keys if "".join(mapping[key]).islower()]:
            self._reading.warn(
                f"{doubtful[0]:.60} may be a term, but is read as the name of a group of terms; "
                "ways of saying a term go under sounds_like"
            )
        return set()

    def _key_as_term(self, key: str, value: object, where: str) -> Iterator[Entry]:
        """The value is the term's fields, its sounds, its weight or its definition."""
        self._reading.source("its keys")
        if isinstance(value, dict):
            return self._records([(where, {"term": key, **value})])
        if isinstance(value, list):
            self._reading.warn("a list under a term is read as ways of saying it")
            return self._records([(where, {"term": key, "sounds_like": value})])
        if text_of(value).lstrip("-").replace(".", "", 1).isdecimal():
            return self._strings([f"{key}:{value}"])
        self._reading.warn(
            "the value in {example} is taken for a definition, and not read; "
            "a way of saying a term goes under sounds_like, and a term with a colon in quotes",
            cases=[f"{key}: {value}"] if value else [],
        )
        return iter([Term.parse(key)])


def _replacements(value: object, key: str = "") -> list[tuple[str, str]]:
    """The pairs of `{"cube control": "kubectl"}`, if they sound alike or `key` names them so."""
    mappings: list[Any] = value if isinstance(value, list) else [value]
    if not all(_shape(each) == "mapping" for each in mappings):
        return []
    pairs = [pair for each in mappings for pair in each.items()]
    are_texts = all(isinstance(written, str) for _, written in pairs)
    return pairs if are_texts and (_REPLACEMENTS.fullmatch(key) or are_replacements(pairs)) else []


def _is_collection(value: object) -> bool:
    return isinstance(value, list | dict)


def _shape(item: object) -> object:
    """`string`, `list`, `mapping`, or a record's keys. Neighbours of one shape are read as one."""
    if isinstance(item, dict):
        return tuple(item) if _is_record(item, in_list=True) else "mapping"
    return "list" if isinstance(item, list) else "string"


def _is_record(fields: dict[str, object], *, in_list: bool = False) -> bool:
    """Whether the object is a row of a table, such as `{"name": "Ann Lee", "role": "CFO"}`."""
    plain = [key for key, value in fields.items() if not _is_collection(value)]
    is_replacement = {Role.TERM, Role.SOUNDS_LIKE} <= {*roles_of(fields)}
    if in_list and (is_replacement or any(key.lower() == "term" for key in fields)):
        return True
    if any(is_category(key) for key in fields if _is_collection(fields[key])):
        return False  # Beside `terms: [...]`, `name` is the name of the list.
    written = [key for key in plain if role_of(key) in WRITTEN_ROLES or key in _KEYS_OF_VENDORS]
    # In a glossary, `Product: what we sell` is one entry among many.
    mostly_fields = most(role_of(key) or key.islower() for key in fields)
    return bool(written) and (in_list or (mostly_fields and len(plain) > len(fields) - 2))


def _is_group(key: str, value: object) -> bool:
    """Whether the value may hold terms, unlike the fields in `Nguyen: {sounds_like: win}`."""
    if not isinstance(value, dict):
        return isinstance(value, list)
    fields = sum(role_of(each) not in (None, *WRITTEN_ROLES) for each in value)
    return is_category(key) or _is_record(value) or 2 * fields < len(value)


def _may_be_sounds(key: str, value: object) -> bool:
    is_name = not (is_category(key) or key[:1].islower())
    return is_name and isinstance(value, list) and all(isinstance(each, str) for each in value)


def _sounds_like(key: str, sounds: list[str]) -> bool:
    return not sounds or any(likeness(key, each) >= _ALIKE for each in sounds[:MAX_SOUNDS_LIKE])
