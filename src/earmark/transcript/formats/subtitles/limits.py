"""The trade's limits, from Netflix's Timed Text Style Guide and the BBC's Subtitle Guidelines.

Times are in milliseconds.
"""

LINE_WIDTH = 42
SHORTEST_CUE = 834  # Five sixths of a second.
LONGEST_CUE = 7000
READING_PACE = 50  # For each character, which makes 20 a second.
# The BBC lets a cue come 1.5 s before its speech, and stay 1.5 s after it. We move a start by a
# third of that, since a late or early start is more noticeable than a late end.
MOST_SHIFT = 500
LONGEST_HOLD = 1500
# Word times are no finer than this, so a shorter overlap is not two people talking at once.
SHORTEST_OVERLAP = 250
