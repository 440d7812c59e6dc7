"""All the people and talk here are made up."""

from collections import Counter

import pytest

from benchmarks import introductions as benchmark
from earmark.transcript.introductions import Introduction, introductions
from earmark.transcript.records import Segment, TranscriptRecord, Word

TALK = "Sales rose in the quarter and costs fell a little, as we had expected them to. "
OPERATOR = "A: To ask a question, press star one. Your line is open. | "


def transcript(talk, language=None):
    """From turns such as `A: Hello. | B: Hi.`"""
    turns = [turn.strip().partition(": ") for turn in talk.split("|")]
    segments = [Segment(text, at, at + 1, label) for at, (label, _, text) in enumerate(turns)]
    text = " ".join(each.text for each in segments)
    return TranscriptRecord(text, segments=segments, language=language)


def names(talk, spellings=()):
    return {each.label: each.name for each in introductions(transcript(talk), spellings)}


@pytest.mark.parametrize(
    ("said", "name"),
    [
        ("Hello, I'm Dr. Rao. What brings you in?", "Dr. Rao"),
        ("I am Doctor Okafor and I'll be looking after you.", "Doctor Okafor"),
        ("My name is Oluwaseun Adeyemi.", "Oluwaseun Adeyemi"),
        ("Hi, my name's Ana de la Cruz, from accounts.", "Ana de la Cruz"),
        ("Yeah, uh, this is, this is, um, Darin. We grew.", "Darin"),
        ("Maria here. We shipped it.", "Maria"),
        ("Hi all, it's Priya. We shipped it.", "Priya"),
        ("Good morning, this is Xiaoling on for Peter Walsh.", "Xiaoling"),
        ("I'm Thandiwe, one of the nurses.", "Thandiwe"),
        (f"Welcome to the show. {TALK * 3} I'm your host, Jean-Luc O'Neill.", "Jean-Luc O'Neill"),
        ("This is Morning Brew. I’m Terry Page.", "Terry Page"),
        ("I'm Ana, and this is Ben.", "Ana"),
        ("This is Mark Ellison with Harbor Capital.", "Mark Ellison"),
        ("Good afternoon, everyone. This is Wanjiru. We grew.", "Wanjiru"),
        ("Okay, this is Zbigniew Kowalczyk.", "Zbigniew Kowalczyk"),
        ("hi my name is maria gonzalez and i work here", "Maria Gonzalez"),
        ("HELLO, THIS IS MARIA. WE SHIPPED IT.", "Maria"),
    ],
)
def test_people_say_who_they_are(said, name):
    assert names(f"A: {said} | B: Okay, good.") == {"A": name}


@pytest.mark.parametrize(
    ("said", "name"),
    [
        ("I'll now turn the call over to our Chief Financial Officer, Ana Ruiz.", "Ana Ruiz"),
        ("Let me hand over to the CEO of Acme, Ana Ruiz, for the details.", "Ana Ruiz"),
        ("I'll pass it to Wanjiru.", "Wanjiru"),
        ("With that, over to Maria.", "Maria"),
        ("Maria, go ahead.", "Maria"),
        ("Go ahead, Maria.", "Maria"),
        ("What do you think, Maria?", "Maria"),
        ("Maria, do you want to take that?", "Maria"),
        ("Today I'm joined by Ana Ruiz, who wrote the book.", "Ana Ruiz"),
        ("My guest today is Ana Ruiz.", "Ana Ruiz"),
        ("Good morning, Mrs. Patel. How are you?", "Mrs. Patel"),
        ("Our next question comes from Bo Qiang with Citi.", "Bo Qiang"),
        ("From Harbor Research, we have Jeff Spall.", "Jeff Spall"),
        ("We'll go next to Jeff Spall of Barclays.", "Jeff Spall"),
        ("With me are Ana Ruiz, our CEO, and Ben Cho, our CFO. Over to you, Ben.", "Ben Cho"),
        ("Joining us are Ana Ruiz and Robert Cho. Bob, go ahead.", "Robert Cho"),
        ("Joining us are Ana Ruiz and Ben Cho. Ms. Ruiz, you may begin.", "Ana Ruiz"),
        ("Joining us are Ben Ruiz and Ben Cho. Ben, go ahead.", "Ben"),
        ("Apple's CEO Steve Jobs did it first. Steve, go ahead.", "Steve"),
    ],
)
def test_people_are_asked_to_speak(said, name):
    assert names(f"A: {said} | B: {TALK}") == {"B": name}


@pytest.mark.parametrize(
    "said",
    [
        "This is Amazon's best quarter.",
        "This is John's idea.",
        "I'm Canadian.",
        "Well, I'm Catholic, and she is not.",
        "Hi, I'm Lebanese.",
        "This is Ozempic. Take it weekly.",
        "Hi, this is Tylenol.",
        "This is Prime Video.",
        "This is New York.",
        "It's Monday.",
        "Thanks, everyone.",
        "Thank you, Sir.",
        "Thanks, Mom.",
        "Thank God.",
        "Thank you, Mr. Chairman.",
        "Thank you, Doctor.",
        "Thanks to Maria, we shipped it.",
        "Thanks, Ana and Ben.",
        "Thanks, Microsoft, for breaking my laptop.",
        'He picked up and went "Hi, this is John."',
        "She said, hello, my name is Maria, and hung up.",
        "Everyone, this is Maria, our new designer.",
        "This is Maria. She joined last week.",
        "This is Maria?",
        "If I'm John, I sell.",
        "Is Maria here?",
        "Super, go ahead.",
        "Now back to Europe.",
        "Let me turn to Brazil.",
        "We will hand it over to Siemens in the spring.",
        "Give it to John.",
        "We had a question from Adam Reed of Barclays. How big is the backlog?",
        "We opened in Dallas, Charlotte, and Denver.",
        "That is my son, Jack.",
        "Have you met my son, Jack?",
        "Who won? Maria.",
        "I'll ask John tomorrow.",
        "We should invite Maria.",
        "Hey Siri, set a timer.",
    ],
)
def test_other_talk_names_nobody(said):
    assert names(f"A: {TALK} | B: {said} | C: {TALK}") == {}
    assert names(f"A: {TALK} | B: {said} | A: {TALK}") == {}


def test_thanks_go_to_the_last_who_said_something():
    assert names(f"A: {TALK} | B: Yeah. | C: Thanks, Brian. {TALK}") == {"A": "Brian"}


def test_a_surname_or_a_mishearing_is_no_conflict():
    talk = f"A: Next question from Andres Soto with Citi. | B: {TALK} | C: Thanks, "
    assert names(talk + "Soto.") == names(talk + "Andreas.") == {"B": "Andres Soto"}
    assert names(talk + "Maria.") == {}


def test_a_name_that_is_asked_for():
    assert names("A: Can I have your name, please? | B: Sure, Maria Lopez.") == {"B": "Maria Lopez"}
    assert names("A: What's your son's name? | B: Sure, Mario Lopez.") == {}


def test_a_wife_does_not_get_her_husband_s_name():
    talk = f"A: I'm Raj Patel. | B: Mrs. Patel, go ahead. | C: {TALK}"
    assert names(talk) == {"A": "Raj Patel"}


def test_whoever_answers_a_question_that_was_cut_out_is_not_the_caller():
    assert (
        names(f"A: Next question from Adam Reed of Citi. | B: Thanks, Adam. {TALK}").get("B")
        is None
    )


def test_a_roll_call():
    talk = "A: Ana? | B: Here. | A: Ben? | C: Present. | A: Maria? | D: Yes. | A: Good, all here."
    assert names(talk) == {"B": "Ana", "C": "Ben", "D": "Maria"}


def test_a_stand_in_does_not_get_the_name_that_was_called():
    call = OPERATOR + "A: Our next question comes from Peter Walsh with Citi. | B: "
    assert names(f"{call} Hi, this is Tom Ito on for Peter. {TALK}")["B"] == "Tom Ito"
    assert "B" not in names(f"{call} Hi, I'm filling in for Peter. {TALK}")


def test_a_caller_on_mute_names_nobody():
    talk = (
        f"{OPERATOR} A: Our next question comes from Josh Pike with Citi. | "
        "B: Hello, are you there? I think you might be on mute, so we will move on. | "
        f"A: Our next question comes from Ana Ruiz with Citi. | C: {TALK}"
    )
    assert names(talk) == {"A": "Operator", "C": "Ana Ruiz"}


def test_two_operators_and_no_given_name_for_them():
    talk = (
        f"A: My name is Grace and I'll be your operator. | B: Thanks, Grace. {TALK} | "
        "C: That concludes the call. You may now disconnect."
    )
    assert names(talk) == {"A": "Operator", "C": "Operator"}


def test_no_operator_where_that_speech_is_cut_out_or_a_chair_calls_the_questions():
    assert names(f"A: I'll turn the call over to the operator. | B: {TALK}") == {}
    talk = f"A: I'm Ana Ruiz. The next question comes from Ben Cho of Citi. | B: {TALK}"
    assert names(talk) == {"A": "Ana Ruiz", "B": "Ben Cho"}


def test_two_people_with_one_given_name():
    talk = (
        f"B: With me is Brian Cho, our CFO. Over to Brian. | C: {TALK} | {OPERATOR}"
        f"A: The next question comes from Brian Gong with Citi. | D: {TALK} | C: Thanks, Brian."
    )
    assert names(talk) == {"A": "Operator", "C": "Brian Cho", "D": "Brian Gong"}


def test_a_caller_does_not_take_a_surname_from_the_roll():
    talk = f"B: With me is Nick Olsen. | A: Next question from Nick with Citi. | C: {TALK}"
    assert names(talk) == {"C": "Nick"}


@pytest.mark.parametrize(
    "talk",
    [
        f"A: This is Ana. {TALK} | B: Good. | A: This is Ben. {TALK}",
        f"A: I'm Ben Cho. {TALK} | B: Good. | A: I'm Ben Ruiz. {TALK}",
        f"A: I'm Ben. {TALK} I'll turn it over to Ana. Thanks, Ben. {TALK * 5}",
        f"A: I'm Ben. {TALK} I'll turn it over to Ana. Thank you. {TALK * 5} | B: Thanks, Ana.",
        f"A: {TALK * 9} Yeah, and this is Darin. {TALK}",
        f"B: Next question from Ana Ruiz of Citi. | A: {TALK} | C: Thanks, Ana. {TALK} | "
        f"B: Next question from Ben Cho of Citi. | A: {TALK}",
    ],
)
def test_a_label_that_two_people_share_keeps_its_number(talk):
    assert "A" not in names(talk)


def test_one_person_under_two_labels():
    assert names("A: I'm Ana Ruiz. | B: Good. | C: This is Ana Ruiz again.") == dict.fromkeys(
        "AC", "Ana Ruiz"
    )
    talk = f"A: I'll turn it over to Ana | B: who has the figures. | C: {TALK}"
    assert names(talk) == {"C": "Ana"}


@pytest.mark.parametrize("label", ["Speaker 1", "A", "SPEAKER_00", "speaker_0", "Left", "0", "S1"])
def test_any_system_s_labels(label):
    assert names(f"{label}: My name is Ana.") == {label: "Ana"}


def test_a_real_name_is_kept_and_given_to_nobody_else():
    assert names(f"Al: My name is Ben. | Ana: {TALK} | B: I'm Ana Ruiz.") == {}
    assert names("Ana Cho: Hello there. | B: I'm Ana Ruiz.") == {"B": "Ana Ruiz"}


@pytest.mark.parametrize(
    ("said", "spellings", "name"),
    [
        ("Darren", ["Darin", "Kindle"], "Darin"),
        ("Brian Olsavski", ["Brian Olsavsky"], "Brian Olsavsky"),
        ("Brian Olsavski", ["Olsavsky"], "Brian Olsavsky"),
        ("Carla Duarty", ["Karla Duarte"], "Karla Duarte"),
        ("Dr. Rau", ["Dr. Rao"], "Dr. Rao"),
        ("Brian", ["Brian Olsavsky"], "Brian Olsavsky"),
        ("Brian", ["Brian Olsavsky", "Brian Nowak"], "Brian"),
        ("Brian Gong", ["Brian Olsavsky"], "Brian Gong"),
        ("Christina", ["Christopher Nowak"], "Christina"),
        ("Scott", ["Scott Safety"], "Scott"),
        ("Mark", ["Merck"], "Mark"),
        ("Julia", ["Julian", ""], "Julia"),
    ],
)
def test_the_list_gives_the_spelling(said, spellings, name):
    assert names(f"A: My name is {said}.", spellings) == {"A": name}


def test_evidence_is_quoted_as_said_with_its_time():
    said = "We can start. Um, this is, uh, Darin. We grew.".split()
    words = [Word(text, at, at + 1, speaker="Speaker 1") for at, text in enumerate(said)]
    found = introductions(TranscriptRecord(" ".join(said), words))
    assert found == [Introduction("Speaker 1", "Darin", "this is, uh, Darin", 4)]


def test_other_languages_and_no_speakers_name_nobody():
    german = "A: Das ist heute unser Thema, und wir fangen gleich an. Maria? | B: Ja, sehr gern."
    assert introductions(transcript(german)) == []
    assert introductions(transcript("A: This is Maria.", "de")) == []
    assert introductions(TranscriptRecord("This is Maria.")) == []


@pytest.mark.realdata
@pytest.mark.parametrize("part", benchmark.PARTS)
def test_people_in_real_calls_get_their_names(data, part):
    found = (each for path in benchmark.calls(data, part) for each in benchmark.outcomes(path))
    named, right = benchmark.shares(Counter(outcome for outcome, *_ in found))
    assert named >= 0.85
    assert right >= 0.975


def test_a_request_names_nobody_without_a_second_clue():
    assert names(f"A: Tom, please take notes. | B: {TALK}") == {}
    call = "A: Operator, please tell us the rules. | B: We will now open the call up for questions."
    assert names(call) == {"B": "Operator"}
