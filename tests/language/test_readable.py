import json

import pytest

from earmark.language.readable import code_for, readable
from earmark.language.tokens import TextToken


def written(text, language=None):
    tokens = [TextToken.of(word, index) for index, word in enumerate(text.split())]
    return " ".join(token.text for token in readable(tokens, code_for(text, language)))


@pytest.mark.parametrize(
    "case",
    """
    Um, we, uh, grew. Uh, and then, um. | We grew. And then.
    Well, uh, we do not disclose, uh, guidance. | Well, we do not disclose guidance.
    Last year, um, revenue grew. | Last year, revenue grew.
    No, uh, pain. Fever, uh, chills, and cough. | No, pain. Fever, chills, and cough.
    Is it, um? Yes. Uh. Good. | Is it? Yes. Good.
    Um, iPhone sales at Acme Inc., uh. | iPhone sales at Acme Inc.
    He said, "Um, no." Well (uh, maybe) — uh — not. | He said, "No." Well (maybe) not.
    A dose of five um was, um, used. | A dose of five um was used.
    The ER, er, was full. | The ER was full.
    Uh, metformin, um, lisinopril. | Metformin, lisinopril.
    The the point is in the, uh, in the plan. | The point is in the plan.
    I, I think we have we have th- the rest. | I think we have the rest.
    It will not will not move, and we We know. | It will not move, and we know.
    It, it's fine, and and I-I know. | It's fine, and I know.
    It was two hundred and, uh, fifty, um, million. | It was 250 million.
    It was twenty, uh, five percent. | It was twenty... five percent.
    It was in twenty uh seventeen. | It was in twenty... seventeen.
    In twenty twenty one, uh, thirty percent left. | In 2021, 30% left.
    Uh, uh, I was uh uh thinking. | I was thinking.
    We have five um stores, up twenty um percent. | We have five stores, up 20%.
    Yesterday I, I went, and last year I, I moved. | Yesterday I went, and last year I moved.
    We invested in in a couple of of things. | We invested in a couple of things.
    We have have seen it. Where did they, they go? | We have seen it. Where did they go?
    Wir treffen uns um zehn Uhr, ähm, und er kommt. | Wir treffen uns um zehn Uhr, und er kommt.
    Euh, nous nous voyons demain. | Nous nous voyons demain.
    """.strip().splitlines(),
)
def test_fillers_and_stutters_go_and_the_sentence_is_mended(case):
    said, expected = map(str.strip, case.split("|"))
    assert written(said) == expected


@pytest.mark.parametrize(
    "said",
    """
    I know that that is very, very good. | He had had enough. | Uh-huh. Uh huh. Uh-oh.
    What it is is a test. | Log in in the morning. | I told you you could. | I gave her her keys.
    When we win, we win big. | More and more and more. | A friend of a friend of mine.
    I did it, it works. | The will will be read. | Plan A, a good one. | No, no, bye bye.
    She says "um" a lot. | Mr. Um went to the port of Umm Qasr. | To err is human.
    Any fever? Uh, uh. | She said uh uh and left. | Huh uh. Um hmm. Uh, huh. | Any pain? Um um.
    Use a 0.22 um filter. | Add 10 uM of it. | The beads are two um. | Count spots per um of it.
    Ji-won Um will speak. | Umm Kulthum sang. | Er is for erbium. | Add the suffix er to it.
    Henry V I I I was king. | H, A, W, A, I, I. | It is a a r o n. | He went to I I T Delhi.
    Which? A, a lot cheaper. | With plan a, a lot changes. | She has an A- average. | OR or ICU?
    Charles I, I believe. | Down to one um.
    Between you and I, I think so. | So did we, we loved it. | That's an I, I think.
    I'm proud of, of course. | It hurts off and on, on most days. | It went on and on and on.
    The problems we have have been fixed. | The work it does does matter. | I know, I know.
    He said he said nothing. | It is me and you, you know. | Oh my, my back hurts.
    The man I spoke to to get it. | Turn the light on on Sunday. | The things we do we do well.
    Um dia eu vou comprar um carro. | Er kommt um acht. | Ten dom jest mój i ten też.
    """.replace("\n", "|")
    .strip(" |")
    .split("|"),
)
def test_what_was_meant_stays(said):
    assert written(said) == said.strip()


def test_a_given_language_is_believed():
    assert written("Um, ten.", "pt-BR") == "Um, ten."
    assert written("Um, ten.", "en-GB") == written("Um, ten.", "english") == "10."


def test_a_german_sentence_in_an_english_call_keeps_its_words():
    german = "Er kommt um acht Uhr nach Hause."
    assert written(f"Um, he said this. {german}", "en") == f"He said this. {german}"


def test_even_a_short_foreign_sentence_keeps_a_word_that_is_an_english_filler():
    assert written("He said this. Um acht.", "en") == "He said this. Um acht."


@pytest.mark.realdata
def test_the_recorded_cases(data):
    lines = (data / "cases/readable.jsonl").read_text(encoding="utf-8").splitlines()
    for case in map(json.loads, lines):
        text = written(case["text"])
        assert not any(part in text for part in case["must_not"]), text
        is_about_meaning = not case["id"].startswith("unwritten")
        assert all(part in text for part in case["must_have"] * is_about_meaning), text
