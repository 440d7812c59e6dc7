import io

import pytest
from docx import Document

from earmark import Transcript
from earmark.errors import UsageError
from earmark.recognition.options import Options
from earmark.transcript import Correction, Passage, formats
from earmark.transcript.style import restyled
from earmark.transcript.style.incremental import Restyler, assembled
from earmark.transcript.timed_text import text_of
from tests.transcript.talks import talk

OBEYED = {
    "We need eggs, comma, milk comma and bread period.": "We need eggs, milk, and bread.",
    "It ships in May. Period. New paragraph. Tell the team.": "It ships in May.\n\nTell the team.",
    "Is that clear question mark it is full-stop": "Is that clear? It is.",
    "Hello. Comma. How are you. Question mark?": "Hello, how are you?",
    "Thanks. Comma. Sarah will call. Comma. I think.": "Thanks, Sarah will call, I think.",
    "We need eggs. Comma. Milk. Comma. Monday is fine.": "We need eggs, milk, Monday is fine.",
    "Hi Sarah, newline, apples, new line, new line, pears": "Hi Sarah,\nApples\n\nPears",
    "I left it on the table period please lock up": "I left it on the table. Please lock up",
    "I am sorry about that period It is over.": "I am sorry about that. It is over.",
    "He has a cold comma as in the past period": "He has a cold, as in the past.",
    "Keep the door closed period.": "Keep the door closed.",
    "We chose plan A period Of course it failed.": "We chose plan A. Of course it failed.",
    "It took six weeks period is that too long?": "It took six weeks. Is that too long?",
    "All the best comma new line Anna": "All the best,\nAnna",
    "It came to a full stop, full stop.": "It came to a full stop.",
    "We are in the merger period period": "We are in the merger period.",
    "Ask Acme Inc. comma or Beta Ltd. period": "Ask Acme Inc., or Beta Ltd.",
    "Eggs, um, comma, uh, milk and the the tea period": "Eggs, milk and the tea.",
    "We sold twenty period five broke period": "We sold 20. Five broke.",
    "Plan colon rest semi-colon then walk exclamation point": "Plan: rest; then walk!",
    "She said comma open quote go home period. Close quote. Then she left.": (
        'She said, "Go home." Then she left.'
    ),
    "Sales, open bracket, see below, close bracket, grew.": "Sales (see below) grew.",
    "We had growth karma, and then it ended.": "We had growth, and then it ended.",
    "However, coma, the board said no.": "However, the board said no.",
    "New paragraph. Hello there. New line.": "Hello there.",
    "Question mark.": "?",
    "She needs further evaluation period Thank you": "She needs further evaluation. Thank you",
    "Call me after lunch period": "Call me after lunch.",
    "The fault is John's period We told him.": "The fault is John's. We told him.",
}
PLAIN = [
    "The trial period ends on Friday.",
    "I am still in the trial period.",
    "We had a period of growth.",
    "The car came to a full stop.",
    "Our new line of products sells well.",
    "Please add a comma after the name.",
    "There is a big question mark over the budget.",
    "The biggest question mark is the cost.",
    "My last period was three weeks ago.",
    "Her period is late.",
    "She missed her period.",
    "Period pain is common.",
    "Save it as a comma-separated file.",
    "Use comma separated values.",
    "He has a history of colon cancer.",
    "The sigmoid colon looks normal.",
    "The colon appears normal.",
    "During this period we hired more people.",
    "Sales grew over a six-month period.",
    "It was a very difficult period.",
    "It was a busy period.",
    "It was a long, hard period.",
    "Sales fell in the current period.",
    "Sales fell in the same period last year.",
    "The evaluation period lasts a month.",
    "The vesting period is long.",
    "The Victorian period was long.",
    "We have a completely new line for spring.",
    "Start a new paragraph here.",
    "They opened a brand new line.",
    "Put the missing comma back.",
    "Remove that comma from the title.",
    "That comma is wrong.",
    "Use the Oxford comma.",
    "The word period has six letters.",
    "He was in a diabetic coma, but he woke.",
    "It can cause seizures, coma, and death.",
    "She has myxedema coma, which is rare.",
    "I believe in karma, and so does he.",
    "That is bad karma, I think.",
    "Karma is a word from Sanskrit.",
    "I spoke to James Comer, who agreed.",
    "It ends after the measurement period.",
    "Sales fell in the evaluation period.",
    "How long is the onboarding period?",
    "It is paid at period end.",
    "Revenue grew period over period.",
    "Apple's new line launches in May.",
    "It affects the stomach, colon, and liver.",
    "What is new? Line managers are.",
]
LETTER = "Dear Ann comma new paragraph it is done period new line see you soon period"


def dictated(text, **fields):
    return restyled(talk((None, 0, text), **fields), "dictation")


@pytest.mark.parametrize(("said", "written"), OBEYED.items())
def test_commands_are_obeyed(said, written):
    transcript = dictated(said)
    assert (transcript.text, transcript.style, transcript.warnings) == (written, "dictation", [])
    assert [word.text for word in transcript.words] == written.split()
    assert restyled(Transcript(said), "dictation").text == written


@pytest.mark.parametrize("text", PLAIN)
def test_the_same_words_in_a_noun_phrase_stay(text):
    assert dictated(text).text == restyled(talk((None, 0, text)), "readable").text


def test_a_term_that_the_list_wrote_is_no_command():
    fix = Correction("New Line", "new lion", 1, 2)
    assert dictated("We met New Line today", corrections=[fix]).text == "We met New Line today"


def test_line_breaks_reach_the_files(tmp_path):
    dictated(LETTER).save(tmp_path / "letter.json")
    letter = Transcript.read(tmp_path / "letter.json")
    assert letter == dictated(LETTER)
    assert [each.text for each in letter.segments] == ["Dear Ann,", "It is done.", "See you soon."]
    assert formats.render(letter, "txt") == "Dear Ann,\n\nIt is done.\nSee you soon.\n"
    paragraphs = Document(io.BytesIO(formats.encoded(letter, "docx"))).paragraphs
    assert [each.text for each in paragraphs[-2:]] == ["Dear Ann,", "It is done.\nSee you soon."]


def test_a_line_break_stays_among_several_speakers():
    said = talk(("Ann", 0, "Eggs new line milk period"), ("Bob", 9, "Thank you."))
    text = formats.render(restyled(said, "dictation"), "txt")
    assert text == "Ann: Eggs\nMilk.\n\nBob: Thank you.\n"


def test_another_language_is_refused_if_given_and_warned_of_if_found():
    with pytest.raises(UsageError, match="knows only English, not 'de'"):
        Options.of([], language="de", style="dictation")
    transcript = dictated("Wir haben, ähm, heute keine Zeit Komma leider nicht.")
    assert "ähm" not in transcript.text
    assert "Komma" in transcript.text
    assert "knows only English" in transcript.warnings[0]


def test_a_list_of_foreign_names_is_dictated_but_a_foreign_sentence_is_not():
    assert dictated("Maria comma Giovanni comma Paolo").text == "Maria, Giovanni, Paolo"
    law = "Lo prevede il secondo comma della legge."
    assert dictated(law).text == law


@pytest.mark.parametrize("pauses", [False, True])
@pytest.mark.parametrize("said", [*OBEYED, *PLAIN[::4], " ".join(list(OBEYED)[:6])])
def test_live_text_equals_the_file_s(said, pauses):
    restyler, given = Restyler("dictation", "en"), []
    for word in talk((None, 0, said)).words:
        given += restyler.add(Passage([word]))
        if pauses and word.text.endswith((".", "?")):
            given += restyler.pause()
    given += restyler.flush()
    whole, live = dictated(said), assembled(Transcript(""), given)
    assert text_of(given).lstrip() == live.text == whole.text
    assert [each.text for each in live.segments] == [each.text for each in whole.segments]


def test_a_pause_holds_a_word_only_if_its_mark_has_not_been_spoken():
    restyler = Restyler("dictation", "en")
    words = talk((None, 0, "Are you there. Question mark.")).words
    assert text_of(restyler.add(Passage(words[:3])) + restyler.pause()) == " Are you"
    assert restyler.preview([]) == "there."
    assert text_of(restyler.add(Passage(words[3:])) + restyler.pause()) == " there?"


@pytest.mark.parametrize(
    ("later", "added", "whole"),
    [
        ("Period. New line. Good.", "\nGood.", "It is done.\nGood."),
        ("Comma. We think.", ", we think.", "It is done, we think."),
    ],
)
def test_a_command_after_a_flush_takes_nothing_back(later, added, whole):
    restyler, words = Restyler("dictation", "en"), talk((None, 0, f"It is done. {later}")).words
    first = restyler.add(Passage(words[:3])) + restyler.flush()
    second = restyler.add(Passage(words[3:])) + restyler.flush()
    assert (text_of(first), text_of(second)) == (" It is done.", added)
    assert assembled(Transcript(""), first + second).text == whole
