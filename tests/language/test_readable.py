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
    You know, we grew. And, you know, it, uh, you know, helps. | We grew. And it helps.
    It is, you know, a good year for, you know, sales. | It is a good year for sales.
    Last year, you know, we grew. So, you know, we hired. | Last year, we grew. So, we hired.
    Like I said, you know, we grew. It was hard, you know? | Like I said, we grew. It was hard.
    What could I do, you know? It is me and you, you know. | What could I do? It is me and you.
    We checked the water, you know, the wells. | We checked the water, the wells.
    It is a um you know good plan which is you know tested. | It is a good plan which is tested.
    So you know tax and and pay go up in the fall. | So tax and pay go up in the fall.
    It was twenty, you know, five percent. | It was twenty... five percent.
    I mean, it works. | It works.
    Costs fell. I mean, we are very happy. | Costs fell. We are very happy.
    It was, I mean, a good year. | It was a good year.
    On that basis, right, sales grew in, ah, most towns. | On that basis, sales grew in most towns.
    Th- the gain aco- across all of it is cle- clear. | The gain across all of it is clear.
    It is not just ac- not just acquisition. | It is not just acquisition.
    I s- I think we w- we can re- record it. | I think we can record it.
    It was fif- sixty percent, in EBIT- EBITDA terms. | It was 60%, in EBITDA terms.
    So w we saw it incre increase as we s we left. | So we saw it increase as we left.
    We sell a brand uh c um product. | We sell a brand c product.
    We're seeing seeing even more. | We're seeing even more.
    Up, right? So it pays, right? And I go, right? Yes. | Up. So it pays. And I go, right? Yes.
    It is on our website. you will see it. | It is on our website, you will see it.
    It is a, an old plan, and the, our team knows. | It is an old plan, and our team knows.
    I, we sold it. That's, there's more. | We sold it. There's more.
    And we've been, we've had talks. | And we've had talks.
    We were able to, we were only able to sell. | We were only able to sell.
    It took a, quite a long time. | It took quite a long time.
    It is due to, due to one of the one of the banks. | It is due to one of the banks.
    It came from, from what we saw for for all all sizes. | It came from what we saw for all sizes.
    So, so we think that, that plan will, will work. | So we think that plan will work.
    We're gonna grow. Wanna see? You've gotta. | We're going to grow. Want to see? You've got to.
    He said, "Th-, the plan is go— going well." | He said, "The plan is going well."
    A- and it grew. B- we know. | And it grew. We know.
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
    He said he said nothing. | It is me and you, you said. | Oh my, my back hurts.
    The man I spoke to to get it. | Turn the light on on Sunday. | The things we do we do well.
    Do you know, roughly, when? | As you know, we grew. | You know that we grew. | You know?
    Just so you know, it is late. | Let me tell you what you know, then. | You know the rules.
    If you know, tell me. | The people you know, mostly. | Many of you know our chief. | You know.
    You know I would never do that to any of our customers. | We'll let you know, of course.
    Yes, you know. | Now you know, act. | I know and you know, so act. | She said "you know," twice.
    None of you know anybody here. | Those who work with you know better. | You know what, it works.
    What I mean is that it works. | I mean it. | I mean, really. | I mean no harm.
    Come on Tuesday, I mean, Wednesday. | The red one, I mean. | Sales rose. I mean, costs did.
    It is safe. I mean, it is not safe. | She is ill. I mean, he is ill today.
    Take 5 a day. I mean, you should have 2. | It was, I mean, is good. | By that I mean we grew.
    Go left, right, then on. | It is fair, right, and proper. | Yes, right, we did.
    Say, ah, for me. | Both short- and long-term debt. | It is pre- COVID. | It is un- safe.
    We need type O- blood. | It is non- toxic. | We didn't- we did it. | The macroecono- outlook.
    Take vitamin c with it. | Plot x against y. | Run the t test. | An e- mail. | No- we left.
    We, the board, agree. | He, she, or they may. | Ann and I, we left. | Is it his, our rival's?
    If it is, it will show. | Yes, I have, I went. | We can, we will. | It's not, it's fine.
    So it was, it is, and it will be. | It went up, it went down. | We did not, we did sell.
    Put it in the in tray. | And I and my wife left. | In the US, the US market grew. | So so.
    It is so, so good. | I want some, some are good. | It is, is it? | With that, that ends it.
    The firm I work for for now. | What we invested in in May. | We read the A, B and the C.
    She sang Never Gonna Stop. | The word gonna is informal. | The trash can can go.
    And we, I think, are ready. | It's, we believe the best. | So they, I'm glad to say, won.
    And it was, it is not now. | It is something to look at at home. | It was paid for for years.
    I mean that, too. | See what I mean, Ann? | It works, right? | Our aims are unch- kept.
    He, she and I left. | Ann and I we left. | It is I she wants. | O- is the rarest.
    We can— cancel it. | Short-, mid- and long-term debt. | It is type o- blood.
    We are building building sites. | I love love in films. | I really really like it.
    He, she, they, it is all one. | By growth, I mean, we add more stores every year.
    You take two, right? And when? | It is in the arm, right, not the other one.
    It is approx. the same. | it is on the website. you will see it. | Ask the dept. of health.
    We waited for years, for years we had none. | You know the rules, you know the risks.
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
        assert all(part in text for part in case["must_have"]), text
