import json
import random
import re

import pytest

from earmark import Term
from earmark.correcting import learn
from earmark.correcting.copies import TranscriptCopy
from earmark.correcting.learning import learn_from
from earmark.errors import InputError, UsageError


def learnt(marked):
    """`[old>new]` marks an edit."""
    draft, edited = (re.sub(r"\[(.*?)>(.*?)\]", side, marked) for side in (r"\1", r"\2"))
    return [str(term) for term in learn(draft, edited)]


@pytest.mark.parametrize(
    ("marked", "entry"),
    [
        ("Welcome to the [Kessarin>Kessaryn] earnings call.", "Kessaryn | Kessarin"),
        ("[Kessarin>Kessaryn] grew, and Kessarin is hiring.", "Kessaryn | Kessarin"),
        ("[Kessarin>Kessaryn]", "Kessaryn | Kessarin"),
        ("[Um, so Kessar in>Kessaryn] grew.", "Kessaryn | Kessar in"),
        (
            "[Kessarins>Kessaryn's] staff and its [Kessarin>Kessaryn]-based team.",
            "Kessaryn | Kessarin",
        ),
        ("We met [Kessarin, our client>Kessaryn] today.", "Kessaryn | Kessarin"),
        ("Over to [Pria Ragunatan>Priya Raghunathan].", "Priya Raghunathan | Pria Ragunatan"),
        ("We bought [Dravernix labs>Dravonyx Labs].", "Dravonyx Labs | Dravernix labs"),
        ("He works for [Vanderburg>van der Berg] now.", "van der Berg"),
        ("Ask Jean-[Luke>Luc] about it.", "Jean-Luc"),
        ("We run [GPT for>GPT-4] here.", "GPT-4"),
        ("It runs on [A W S>AWS].", "AWS"),
        ("We pay [open AI>OpenAI] for it.", "OpenAI"),
        ("Mr. [Muller>Müller] is here.", "Müller"),
        ("She takes [metaprolol>metoprolol] daily.", "metoprolol | metaprolol"),
        ("Run [cube control>kubectl] get pods.", "kubectl | cube control"),
        ("[Welcome to the Kessarin call>WELCOME TO THE KESSARYN CALL].", "Kessaryn | Kessarin"),
        ("Der Umsatz von [Kessarin ist gestiegen>Kessaryn stieg].", "Kessaryn | Kessarin"),
        (
            "[Euh, le>Le] directeur d'[Arvore>Arvor] a parlé des [résultat>résultats].",
            "Arvor | Arvore",
        ),
        ("Мы говорили с [Кесариной>Кессариной] о [новым>новом] проекте.", "Кессариной | Кесариной"),
    ],
)
def test_a_respelt_name_becomes_a_term(marked, entry):
    assert learnt(marked) == [entry]


@pytest.mark.parametrize(
    ("marked", "entry"),
    [
        ("She takes [prednisolone>prednisone] daily.", "prednisone"),
        ("She takes [hydralazine>hydroxyzine] daily.", "hydroxyzine"),
        ("She takes [baricitinib>tofacitinib] daily.", "tofacitinib"),
        ("Dr. [Win>Nguyen] will see you.", "Nguyen"),
        ("I took a [lift>Lyft] to the airport.", "Lyft"),
        ("We joined the [sci-fi>Sify] network.", "Sify"),
        ("Thanks to [Sean>Shawn] Miller for that.", "Shawn Miller"),
        ("He has severe [hypotension>hypertension] today.", "severe hypertension"),
        ("Kessarin sued [Kessarin>Kessaryn] over the name.", "Kessaryn"),
    ],
)
def test_what_someone_could_mean_is_no_alias(marked, entry):
    assert learnt(marked) == [entry]


@pytest.mark.parametrize(
    ("heard", "said"),
    [
        ("cefoxitin", "cefazolin"),
        ("methadone", "methylphenidate"),
        ("naproxen", "ibuprofen"),
        ("aspartame", "aspirin"),
        ("methanol", "ethanol"),
        # No word list has these brands, so each looks like a mishearing.
        ("Fetzima", "Farxiga"),
        ("Tarceva", "Tresiba"),
        ("Cerebyx", "Celebrex"),
    ],
)
def test_one_drug_put_for_another_is_learnt_and_the_other_is_no_alias(heard, said):
    assert learnt(f"We talked about [{heard}>{said}] for an hour.") == [said]
    assert learnt(f"We talked about [{said}>{heard}] for an hour.") == [heard]


@pytest.mark.parametrize(
    ("heard", "said"), [("Lori's family", "lorazepam"), ("a synchronous", "asynchronous")]
)
def test_a_rare_word_heard_as_common_ones_is_learnt(heard, said):
    assert learnt(f"We talked about [{heard}>{said}] for an hour.") == [said]


def test_nor_is_what_was_fixed_in_two_ways():
    marked = "We met [Kessarin>Kessaryn] in May, and then we met [Kessarin>Cassarine] in June."
    assert learnt(marked) == ["Kessaryn", "Cassarine"]


@pytest.mark.parametrize(
    ("marked", "entry"),
    [
        ("Our non-[gap>GAAP] margin rose, and the gap closed.", "non-GAAP | non-gap"),
        ("On a [gap>GAAP] basis we lost money.", "GAAP basis | gap basis"),
        ("The [principle>principal] amount is due.", "principal amount | principle amount"),
        ("Post it in the [slack>Slack] channel.", "Slack channel"),
    ],
)
def test_an_everyday_word_is_learnt_with_its_neighbour(marked, entry):
    assert learnt(marked) == [entry]


@pytest.mark.parametrize(
    "marked",
    [
        "We [think>believe] sales were [pretty good>strong], and [we're gonna>we will] go on.",
        "[The company>Kessaryn] said that [they>Zyntara] would [buy>acquire] the firm.",
        "The thing is [big>gargantuan], and we want to [use>leverage] it.",
        "[Their>They're] going to raise [there>their] prices, and it [effects>affects] us.",
        "Margins [narrow>narrowed] as we [utilize>utilise] the [color>colour] scheme.",
        "[Um, so we, we>We] met [Kessaryn,>Kessaryn.] [uh, and>And] the long[ >-]term people.",
        "The [U.S.>US] [e-mail>email] and [health care>healthcare] markets are [okay>OK].",
        "Sales were [fifteen million>$50 million] in [Q three>Q3] of [FY twenty two>FY22].",
        "Give [five milligrams>5 mg] of it to the [twenty first>21st] patient on GPT-[4>5].",
        "[Speaker 1>Priya Raghunathan]: Hello there.\n[Pria Nair>Priya Nair]: Hello, everyone.",
        "It is [very>VERY] good, said the [chief financial officer>Chief Financial Officer].",
        "We have two [API>APIs], as [mister>Mr.] Okafor said on [Monday>Sunday].",
        "Wir haben [das Haus>die Häuser] mit [den Kindern>dem Kind] im [Bereich>Betrieb] gesehen.",
    ],
)
def test_other_edits_teach_nothing(marked):
    assert learnt(marked) == []


def undone(said, term, listed=()):
    text = f"We spoke of {term} Walsh and the others."
    stored = {"text": text, "corrections": [] if listed else [{"term": term, "replaced": said}]}
    draft = TranscriptCopy.parse(json.dumps(stored).encode(), "call.json")
    edited = TranscriptCopy.parse(text.replace(term, said).encode(), "call.txt")
    return [str(each) for each in learn_from(draft, edited, listed)]


@pytest.mark.parametrize(
    ("said", "term"), [("Kessarin", "Kessaryn"), ("Sean", "Shawn"), ("lift", "Lyft")]
)
def test_an_undone_correction_protects_the_restored_word(said, term):
    assert undone(said, term) == undone(said, term, [Term(term)]) == [said]


def paragraphs(count):
    words = "we saw the market grow and costs fall in every region while demand held up".split()
    pick = random.Random(0).choices
    return [" ".join(pick(words, k=60)) + "." for _ in range(count)]


def test_paragraphs_may_be_moved_cut_and_added():
    one, two, three, four, five, cut, added = paragraphs(7)
    draft = [
        f"Kessarin {one}",
        f"{two} Zintara",
        f"Dravernix {cut}",
        three,
        f"{four} Corvia {five}",
    ]
    edited = [f"{four} Quorvia {five}", f"{two} Zyntara", three, f"{added} Okafor {added}"]
    edited.append(f"Kessaryn {one}")
    found = learn("\n\n".join(draft), "\n\n".join(edited))
    assert [term.text for term in found] == ["Quorvia", "Zyntara", "Kessaryn"]


def test_an_excerpt_is_enough():
    before, after = ("\n".join(each) for each in (paragraphs(40)[:20], paragraphs(40)[20:]))
    sentence = "Last week our partner {} opened a plant in Lyon."
    found = learn(f"{before} {sentence.format('Zintara')} {after}", sentence.format("Zyntara"))
    assert list(found) == [Term("Zyntara", ("Zintara",))]


@pytest.mark.parametrize(
    "texts",
    [
        ("Good morning, and welcome to the call.", "The patient reports chest pain since Tuesday."),
        ("The cat sat on the mat by the door.", "Revenue in the quarter rose on the new deal."),
        (" ".join(paragraphs(10)[:5]), " ".join(paragraphs(10)[5:])),
    ],
    ids=["sentences", "small words", "one subject"],
)
def test_unrelated_texts_are_refused(texts):
    with pytest.raises(InputError, match="not an edited copy of the draft"):
        learn(*texts)


def test_what_is_no_transcript_is_refused():
    with pytest.raises(UsageError, match="the edited text must be a transcript's text"):
        learn("Hello.", None)
    with pytest.raises(InputError, match="the draft: has no spoken words"):
        learn(" ", "Hello.")
