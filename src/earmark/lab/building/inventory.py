"""Extract and clean: the terms of a whole call, which become its global list."""

import logging

from earmark.extraction import Extractor, Speech, clean, distinct
from earmark.lab.building.sources import Source
from earmark.vocabulary import Vocabulary

log = logging.getLogger(__name__)


def inventory(source: Source, speech: Speech, extract: Extractor) -> list[str]:
    """A call's own list is taken as it is written. An extracted person becomes their names."""
    if source.terms is None:
        names = clean(extract(speech.labelled_text), speech.labelled_text)
        return distinct(term for name in names for term in name.parts or [name.text])
    listed = Vocabulary.read(source.terms)
    for skipped in listed.skipped:
        log.warning('%s: skipped "%s": %s', source.terms, skipped.term, skipped.reason)
    return [term.text for term in listed]
