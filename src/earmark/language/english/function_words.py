"""Small words, by the part that they play in a clause."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DETERMINERS = _words("the a an my our your their its")
SUBJECTS = _words("i we he she they")
CONTRACTIONS = _words(
    "i'm i've i'll i'd we're we've we'll we'd you're you've you'll you'd they're they've they'll "
    "they'd he's he'll he'd she's she'll she'd it's it'll that's there's here's what's let's"
)
COORDINATORS = _words("and but or")
SUBORDINATORS = _words(
    "if when whenever what whatever where wherever once while because although unless whether as"
)
PREPOSITIONS = _words("of to in on at for with from by into about during between within under over")
BE = _words("is are was were am be been")
AUXILIARIES = BE | _words(
    "have has had do does did will would can could should may might must don't doesn't didn't "
    "can't won't isn't wasn't aren't haven't"
)
DEMONSTRATIVES = _words("this that these those")
PRONOUNS = DEMONSTRATIVES | _words("it you there")
OBJECTS = _words("me us him her them it you")
QUESTION_WORDS = _words("what how why when where which who")
# Words that stand apart from the sentence around them.
ASIDES = _words(
    "well yes yeah no okay ok oh now however also actually finally first second third again right "
    "sure thanks hi hello please overall therefore meanwhile anyway sorry alright"
)
PERSONS = SUBJECTS | CONTRACTIONS
ANY_SUBJECT = PERSONS | _words("it you there")
JOINERS = COORDINATORS | {"so"}
# A clause cannot end in one of these.
OPEN_WORDS = DETERMINERS | SUBJECTS | CONTRACTIONS | COORDINATORS | _words("if because than very")
FUNCTION_WORDS = (
    OPEN_WORDS
    | SUBORDINATORS
    | PREPOSITIONS
    | AUXILIARIES
    | PRONOUNS
    | QUESTION_WORDS
    | {"so", "not"}
)


def stem(word: str) -> str:
    """`we` for `we're`."""
    return word.partition("'")[0]
