"""Count the commands that the dictation style finds in talk that has no dictation in it.

python -m benchmarks.dictation DATA
"""

import re
import sys
from pathlib import Path

from earmark.language.dictation import commands
from earmark.language.tokens import TextToken

TEXTS = ("edited/*.edited.txt", "introductions/*.txt", "conversations/*.txt")
NAMES = re.compile(
    r"\b(comma|period|full stop|(question|exclamation) mark|(semi)?colon|new (line|paragraph))\b",
    re.IGNORECASE,
)

if __name__ == "__main__":
    words = names = obeyed = 0
    for path in sorted(path for pattern in TEXTS for path in Path(sys.argv[1]).glob(pattern)):
        text = path.read_text("utf-8")
        tokens = [TextToken.of(word) for word in text.split()]
        words, names = words + len(tokens), names + len(NAMES.findall(text))
        for _, first, stop in commands(tokens):
            obeyed += 1
            print(" ".join(token.text for token in tokens[max(0, first - 6) : stop + 3]))
    print(f"{obeyed} false commands among {names} names of commands, in {words} words")
