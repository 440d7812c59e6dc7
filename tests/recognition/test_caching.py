import weakref

from earmark.recognition.caching import ListCache


class Made:
    def __init__(self, name):
        self.name = name


def test_a_thousand_short_lists_push_out_each_other_but_no_long_one():
    cache = ListCache(Made)
    long = cache.get("long", terms=20_000)
    short = [weakref.ref(cache.get(number, terms=46)) for number in range(1000)]
    assert [each().name for each in short if each()] == list(range(1000 - 128, 1000))
    assert cache.get("long", terms=20_000) is long
