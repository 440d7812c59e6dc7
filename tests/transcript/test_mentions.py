import json
from dataclasses import replace

import pytest

from earmark import Term, Transcript, Vocabulary
from earmark.correcting.draft import Draft
from earmark.transcript import Correction, Mention, Segment, Word, formats, segment
from earmark.transcript.edits import Edit
from earmark.transcript.style import restyled
from earmark.transcript.timed_text import with_mentions

KARLAS = [Term("Karla Duarte", id="c-1"), Term("Karla Denning", id="c-2")]


def spoken(text, terms, **fields):
    """Word number n lasts from n to n + 0.9 seconds."""
    words = [Word(each, at, at + 0.9, 0.9) for at, each in enumerate(text.split())]
    transcript = Transcript(text, words, segment(words), duration=len(words), **fields)
    return with_mentions(transcript, Vocabulary(terms).index)


def shown(transcript):
    """Each mention as its words, and its term too if that differs."""
    found = []
    for each in transcript.mentions:
        said = " ".join(w.text for w in transcript.words if each.start <= w.middle <= each.end)
        said = said.strip(".,?!")
        found.append(said if said == each.term else f"{said}={each.term}")
    return "; ".join(found)


@pytest.mark.parametrize(
    ("terms", "text", "expected"),
    [
        # Endings, hyphens and spacing.
        ("Exane", "It is Exane's view, an Exane-led deal.", "Exane's=Exane; Exane-led=Exane"),
        ("GPU; churn rate", "Our GPUs cut churn rates.", "GPUs=GPU; churn rates=churn rate"),
        ("Robert; Ann William", "I met Roberts and Ann Williams.", ""),
        ("Kraus", "I met Krauss.", ""),
        ("Williams", "That is William's car.", ""),
        ("Macy's", "We sell at Macy’s now.", "Macy’s=Macy's"),
        ("Jean-Luc Picq", "Ask Jean Luc Picq.", "Jean Luc Picq=Jean-Luc Picq"),
        ("OpenAI; R&D", "At Open AI, R and D grew.", "Open AI=OpenAI; R and D=R&D"),
        ("therapist", "They caught the rapist.", ""),
        ("Don; Brien", "Well, Don't tell O'Brien.", ""),
        ("C++; GPT-3", "We use C and GPT-3.5, not C++.", "C++"),
        ("José Núñez", "Hello, Jose Nunez.", "Jose Nunez=José Núñez"),
        ("Amazon.com, Inc.", "We met Amazon.com, Inc. today.", "Amazon.com, Inc=Amazon.com, Inc."),
        ("Ann Lee", "Thank you, Ann. Lee is next.", ""),
        ("东京", "我 在东京 工作", "在东京=东京"),
        # Everyday words.
        ("Will; Target", "We will target Target, said Will.", "Target; Will"),
        ("Will; Target", "Will you join? Target prices rose. Will Ann go?", ""),
        ("Will; Target", "Will, please start. Target reported a loss.", "Will; Target"),
        ("Michael; Apple", "Michael joins us for apple pie.", "Michael"),
        ("Mark; Bill", "Mark my words. Bill us later. Mark agrees.", "Mark"),
        ("Best Buy", "Best buy it now, at Best Buy.", "Best Buy"),
        ("IT; US", "It suits us. Our IT is in the US.", "IT; US"),
        ("TARGET; KESSARYN LABS", "The target is Target.", "Target=TARGET"),
        ("Kessaryn; Will", "i will call kessaryn", "kessaryn=Kessaryn"),
        ("Will; Michael Jordan", "I WILL CALL MICHAEL JORDAN", "MICHAEL JORDAN=Michael Jordan"),
        # Aliases.
        ("Nguyen | win", "We win. Win or lose, ask Win.", "Win=Nguyen"),
        ("Kessaryn | kesserin", "The kesserin call.", "kesserin=Kessaryn"),
        ("Kessaryn | kesserin; Quessarin | kesserin", "The kesserin call.", ""),
        # Terms inside and across each other.
        ("Ines; Varga; Ines Varga", "So Ines Varga came. Thanks, Ines.", "Ines Varga; Ines"),
        ("New York; New York Life", "At New York Life in New York.", "New York Life; New York"),
        ("New York Life", "We are in New York.", ""),
        ("Bank of York; York Labs", "The Bank of York Labs.", "Bank of York"),
        # Parts of names.
        ("Acme, Inc.", "We met Acme.", "Acme=Acme, Inc."),
        ("Zentrix Inc.; Zentrix Labs", "We met Zentrix.", ""),
        ("Karla Duarte; Karla Denning", "Hi, Karla Denning. Thanks, Karla.", "Karla Denning"),
        ("Karla Duarte; Karla Denning", "Ask Denning about it.", "Denning=Karla Denning"),
        ("Karla Denning; Bob Denning", "Ask Ms. Denning about it.", ""),
        ("Karla Denning", "I met Bob Denning and Karla Smith.", ""),
        ("Karla Denning", "Bob Denning came.", ""),
        ("Karla Denning; Bob", "I met Bob Denning.", "Bob"),
        ("Karla Denning", "I met Karla J. Denning.", "Karla J. Denning=Karla Denning"),
        ("Dr. Karla Denning", "I met Karla Denning.", "Karla Denning=Dr. Karla Denning"),
        ("Karla Denning", "I met Karla Bank today.", ""),
        ("John Smith", "Thanks, John. Ask Smith.", ""),
        ("John Smith", "Ask Mr. Smith.", "Smith=John Smith"),
        ("John Smith", "Hi, John Smith. Thanks, John.", "John Smith; John=John Smith"),
        ("Michael Jordan", "We sell in Jordan.", ""),
        ("Ana de Souza", "I met Rui de Souza.", ""),
        # Other people.
        ("Ann Lee", "Mary Ann Lee met Jo-Ann Lee and Ann Lee-Park.", ""),
        ("Ann Lee", "Will Ann Lee go? Tom, Ann Lee will.", "Ann Lee; Ann Lee"),
        ("Ann Lee", "It is an ex-Ann Lee team.", "ex-Ann Lee=Ann Lee"),
        ("Ann Lee; Karla Denning", "Give Ann Lee Karla Denning.", "Ann Lee; Karla Denning"),
        ("Ann Lee", "I told Tom Ann Lee would call.", "Ann Lee"),
        ("Dravonyx Labs", "I sold Tom Dravonyx Labs.", "Dravonyx Labs"),
        ("Paul Denning", "I met B. Denning and P. Denning.", "P. Denning=Paul Denning"),
        ("Paul Denning", "I met Anna Denning. Then Denning left.", ""),
        ("John Smith", "I met John Smith and John Ruiz. Thanks, John.", "John Smith"),
        ("James Scott; Wei Wang", "I met Scott James and Wang Wei.", "Wang Wei=Wei Wang"),
    ],
)
def test_what_counts_as_a_mention(terms, text, expected):
    assert shown(spoken(text, terms.split("; "), language="en")) == expected


@pytest.mark.parametrize(
    ("code", "term", "text", "said"),
    [
        ("ru", "Ольга Петрова", "Я видел Ольгу Петрову вчера.", "Ольгу Петрову"),
        ("pl", "Warszawa", "Jadę do Warszawy jutro.", "Warszawy"),
        ("de", "Kessaryn", "Das ist Kessaryns Plan.", "Kessaryns"),
        ("fr", "Exane", "Le rapport d'Exane est prêt.", "d'Exane"),
        ("it", "Mario", "Ho visto Maria ieri.", None),
        ("de", "Office", "Der Chief Financial Officer kommt.", None),
        ("de", "Rechnung", "Ich habe die Rechnungen gesehen.", "Rechnungen"),
        ("de", "Paul Berg", "Paul Berger und Paul Bergen fahren Paul Bergs Auto.", "Paul Bergs"),
        ("da", "Lars Peters", "Jeg talte med Lars Petersen.", None),
    ],
)
def test_inflected_names(code, term, text, said):
    assert shown(spoken(text, [term], language=code)) == (f"{said}={term}" if said else "")


def test_an_inflected_name_may_spell_another_terms_word():
    found = spoken("Я видел Ивана Петрова.", ["Иван Петров", "Ольга Петрова"], language="ru")
    assert shown(found) == "Ивана Петрова=Иван Петров"


def test_a_mention_has_the_id_the_times_and_the_least_confidence():
    words = [Word("Hi,", 0, 1, 0.1), Word("Karla", 1, 2, 0.8), Word("Denning.", 2, 3, 0.6)]
    found = with_mentions(Transcript("Hi, Karla Denning.", words), Vocabulary(KARLAS).index)
    assert found.mentions == [Mention("Karla Denning", "c-2", 1, 3, 0.6)]


def test_a_name_does_not_run_from_one_speaker_to_the_next():
    words = [Word("John", 0, 1, speaker="A"), Word("Smith", 1, 2, speaker="B")]
    index = Vocabulary(["John Smith"]).index
    assert with_mentions(Transcript("John Smith", words), index).mentions == []


def test_without_times_for_words():
    index, text = Vocabulary(KARLAS).index, "I met Karla Duarte."
    assert with_mentions(Transcript(text), index).mentions is None
    timed = with_mentions(Transcript(text, segments=[Segment(text, 2, 5)]), index)
    assert timed.mentions == [Mention("Karla Duarte", "c-1", 2, 5)]


@pytest.mark.parametrize("other", ["Jose Ruiz", "JOSÉ RUIZ", "José Ruiz"])
def test_contacts_that_speech_cannot_tell_apart_get_no_id(other):
    found = spoken("I met José Ruiz.", [Term("José Ruiz", id="1"), Term(other, id="2")])
    assert [(each.term, each.id) for each in found.mentions] == [("José Ruiz", None)]


def test_a_change_to_a_shared_word_belongs_to_the_term_beside_it_or_to_none():
    changes = [Correction("Karla", "Carla", at, at + 0.9) for at in (1, 4)]
    written = spoken("Hi, Karla Denning. Bye, Karla.", KARLAS, corrections=changes)
    assert [each.term for each in written.corrections] == ["Karla Denning", "Karla"]
    doubted = spoken("Hi, Carla Denning. Bye, Carla.", KARLAS, suggestions=changes)
    assert doubted.suggestions == [Correction("Karla Denning", "Carla Denning", 1, 2.9), changes[1]]


CALL = "Um, this is Karla Denning from kesserin. Thanks, Karla. Is Duarte in?"
BEFORE = "Karla Denning; kesserin=Kessaryn; Duarte=Karla Duarte"
EDITS = [
    ("this is", "here we have", BEFORE),
    ("Karla Denning", "Karla Dunn", "kesserin=Kessaryn; Duarte=Karla Duarte"),
    ("Karla Denning", "Karla Duarte", "Karla Duarte; kesserin=Kessaryn; Duarte=Karla Duarte"),
    ("kesserin", "Acme", "Karla Denning; Duarte=Karla Duarte"),
    ("Duarte", "Rui Duarte", "Karla Denning; kesserin=Kessaryn"),
    ("Duarte", "Smith", "Karla Denning; kesserin=Kessaryn"),
]


@pytest.fixture
def call():
    return spoken(CALL, [*KARLAS, Term("Kessaryn", ("kesserin",), id="k")], language="en")


@pytest.mark.parametrize(("old", "new", "expected"), EDITS)
def test_mentions_follow_an_edit(call, old, new, expected):
    edited = call.edited(CALL.replace(old, new))
    assert shown(edited) == expected
    assert {(m.term, m.id) for m in edited.mentions} <= {(m.term, m.id) for m in call.mentions}


@pytest.mark.parametrize(("old", "new", "expected"), EDITS)
@pytest.mark.parametrize("field", ["text", "words", "all"])
def test_mentions_follow_an_edit_of_the_json(call, tmp_path, field, old, new, expected):
    stored, edited = formats.to_dict(call), formats.to_dict(call.edited(CALL.replace(old, new)))
    stored |= {key: edited[key] for key in ("text", "words", "segments") if field in (key, "all")}
    (path := tmp_path / "call.json").write_text(json.dumps(stored))
    assert shown(Transcript.read(path)) == expected


def test_an_edit_without_checksums_as_the_editor_makes_it_leaves_no_false_mention(call, tmp_path):
    stored = formats.to_dict(
        replace(call.edited(CALL.replace("Denning", "Dunn")), mentions=call.mentions)
    )
    (path := tmp_path / "call.json").write_text(json.dumps(stored | {"checksums": None}))
    assert shown(Transcript.read(path)) == "Duarte=Karla Duarte"


def test_without_words_mentions_last_only_while_they_are_all_there():
    text, mentions = "Um, ask Karla Duarte.", [Mention("Karla Duarte", "c-1", 3, 4)]
    corrected = Transcript(text, mentions=mentions, language="en")
    assert restyled(corrected, "readable").mentions == mentions
    assert corrected.edited("Ask Bob.").mentions is None


def test_mentions_move_with_an_edited_time(call, tmp_path):
    stored = formats.to_dict(call)
    for each in stored["segments"]:
        each["start"] += 100
        each["end"] += 100
    (path := tmp_path / "call.json").write_text(json.dumps(stored))
    assert shown(Transcript.read(path)) == BEFORE


def test_mentions_survive_saving_styles_and_names(call, tmp_path):
    call.save(path := tmp_path / "call.json")
    assert Transcript.read(path).mentions == call.mentions
    for style in ("readable", "dictation"):
        styled = restyled(call, style)
        assert styled.text != call.text
        assert styled.mentions == call.mentions
    labelled = replace(call, words=[replace(w, speaker="Speaker 1") for w in call.words])
    assert labelled.renamed({"Speaker 1": "Ana"}).mentions == call.mentions
    assert labelled.edited(f"Ana: {CALL}").mentions == call.mentions


def test_correcting_the_json_brings_its_mentions_up_to_date(call):
    draft, start = Draft(formats.render(call, "json").encode(), "call.json"), CALL.index("Duarte")
    edit = Edit(start, start + 6, "Duhart", "Duhart")
    stored = json.loads(draft.edited([edit], Vocabulary([Term("Duhart", id="d"), "Kessaryn"])))
    assert [each["id"] for each in stored["mentions"]] == ["c-2", "k", "d"]
    assert draft.edited([]) == formats.render(call, "json").encode()
