import pytest

from earmark.errors import InputError
from tests.vocabulary.reading import notes, read, written


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- NO\n- 007\n- 3:1\n- 1.10\n- on\n- 'C#' # sharp\n-", "NO,007,3:1,1.10,on,C#"),
        ("[Exane, Nguyen | win]", "Exane,Nguyen | win"),
        ("name: Q3 list\nversion: 2\ntags: [work]\nterms:\n  - Exane", "Exane"),
        ("people: [Ann Lee]\nEurope:\n  banks: [Exane]\n  labs:\n    - Sify", "Ann Lee,Exane,Sify"),
        ("terms: [Exane]\npeople: [Ann Lee]", "Exane,Ann Lee"),
        ("- Exane\n- term: Nguyen\n  sounds_like: [win]\n  weight: 2", "Exane,Nguyen | win *2"),
        ("glossary:\n- name: Sify\n  pronunciation: siffy\n  meaning: a carrier", "Sify | siffy"),
        ("- first_name: Ann\n  last_name: Lee\n  email: ann@lee.example", "Ann Lee"),
        ("- category: Banks\n  terms: [Exane]\n- name: Labs\n  terms: [Sify]", "Exane,Sify"),
        (
            "Exane: a broker\nProduct: what we sell\nkubectl: a tool\nSify:",
            "Exane,Product,kubectl,Sify",
        ),
        ("terms:\n  - Exane: a broker\n  - Sify", "Exane,Sify"),
        (
            "Nguyen:\n  sounds_like: win\nExane:\n  definition: a broker\nSify:",
            "Nguyen | win,Exane,Sify",
        ),
        ("Zyntara: [zin tara]\nNguyen: [win]", "Zyntara | zin tara,Nguyen | win"),
        ("Exane: 2\nSify: 0.5", "Exane *2,Sify *0.5"),
        ("---\n- Exane\n---\n- Sify", "Exane,Sify"),
        ("Exane\nDravonyx Labs", "Exane,Dravonyx Labs"),
        ("# none yet\n", ""),
        ("terms:\n", ""),
    ],
)
def test_yaml(text, expected):
    assert ",".join(written(text, "a.yaml")) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"additional_vocab": [{"content": "Nguyen", "sounds_like": ["win"]}]}', "Nguyen | win"),
        ('{"phrases": [{"value": "Exane", "boost": 20}]}', "Exane"),
        ('[{"name": "Ann Lee", "company": "Exane", "phone": {"work": 1}}]', "Ann Lee,Exane"),
        ('{"people": ["Ann Lee"], "products": ["Zyntara"]}', "Ann Lee,Zyntara"),
    ],
)
def test_json_as_other_tools_write_it(text, expected):
    assert ",".join(written(text, "a.json")) == expected


def test_a_value_is_never_silently_a_way_of_saying_its_key():
    assert written("Nguyen: win", "a.yml") == ["Nguyen"]
    assert "'Nguyen: win' is taken for a definition" in notes("Nguyen: win", "a.yml")
    assert "Nguyen may be a term" in notes("Nguyen: [win]", "a.yml")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("- Exane\n- 'Sify", "line 2: not valid YAML|line 3: not valid YAML"),
        ("a: &x [Exane]\nb: *x", "line 2: .* alias"),
        ("terms: [Exane]\nterms: [Sify]", "'terms' is given twice"),
        ("[" * 100_000, "too deep|nesting depth"),
        ("- term: Sify\n  weight: high", "item 1: the weight"),
    ],
    ids=lambda value: value[:20],
)
def test_yaml_that_cannot_be_read_says_why(text, message):
    with pytest.raises(InputError, match=message):
        read(text, "a.yaml")
