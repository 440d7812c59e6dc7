"""Numbers as English words, written apart from the code under test."""

SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
).split()
TENS = "- - twenty thirty forty fifty sixty seventy eighty ninety".split()
SCALES = {"trillion": 10**12, "billion": 10**9, "million": 10**6, "thousand": 1000, "hundred": 100}


def spelt(number, joint=" ", british=False):
    if number < 20:
        return SMALL[number]
    if number < 100:
        return TENS[number // 10] + (joint + SMALL[number % 10] if number % 10 else "")
    name, size = next(scale for scale in SCALES.items() if scale[1] <= number)
    times, rest = divmod(number, size)
    head = f"{spelt(times, joint, british)} {name}"
    return (
        f"{head}{' and' * (british and rest < 100)} {spelt(rest, joint, british)}" if rest else head
    )
