"""One split of a dataset, wherever it is and in whichever format."""

import hashlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TypeVar

from earmark.audio import Samples
from earmark.errors import InputError
from earmark.lab.dataset import locations, parquet
from earmark.lab.dataset.clips import Clip, read_clips
from earmark.lab.dataset.locations import Location, locate
from earmark.lab.dataset.manifest import read_manifest
from earmark.lab.dataset.sound import Sound, decode, digests

_T = TypeVar("_T")


@dataclass(frozen=True)
class Dataset:
    location: Location
    clips: list[Clip]
    _sounds: Callable[[], Iterable[tuple[int, Sound]]]
    """Each clip's number and sound, in the order that is cheapest to read."""

    def audio(self, clips: Iterable[Clip]) -> Iterator[tuple[Clip, Samples | InputError]]:
        """The samples of these clips, or why there are none: one at a time, in any order."""
        return self._through(decode, clips)

    def digests(self, clips: Iterable[Clip]) -> dict[str, str | None]:
        """By id, what tells each clip's audio from any other; `None` if it cannot be read."""
        return {clip.id: digest for clip, digest in self._through(digests, clips)}

    def describe(self) -> dict[str, object]:
        """To store beside results."""
        return {
            "name": self.location.name,
            "split": self.location.split,
            "revision": self.location.revision,
            "clips": len(self.clips),
            "published": self._is_published(),
        }

    def _is_published(self) -> bool:
        """Whether this is the test split that the published figures come from, or a copy."""
        where = self.location
        if (where.name, where.revision) == (locations.PUBLISHED, locations.PUBLISHED_REVISION):
            return where.split == "test"
        if len(self.clips) != locations.PUBLISHED_TEST_CLIPS:
            return False
        with where.files[0].open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        return digest == locations.PUBLISHED_TEST_SHA256

    def _through(
        self, read: Callable[[Iterable[Sound]], Iterator[_T]], clips: Iterable[Clip]
    ) -> Iterator[tuple[Clip, _T]]:
        wanted = {clip.id for clip in clips}
        order: deque[Clip] = deque()

        def sounds() -> Iterator[Sound]:
            source = iter(self._sounds())
            while wanted:
                number, sound = next(source)
                if (clip := self.clips[number]).id in wanted:
                    wanted.remove(clip.id)
                    order.append(clip)
                    yield sound

        for result in read(sounds()):
            yield order.popleft(), result


def open_dataset(given: str | Path, split: str = "test") -> Dataset:
    """Open a Parquet file, a manifest, or one split of a folder or of a dataset on the hub."""
    location = locate(str(given), split)
    first = location.files[0]
    recordings: list[str] = []
    if first.suffix.lower() in locations.MANIFEST_SUFFIXES:
        records, listed, recordings = read_manifest(first)
        in_order = sorted(enumerate(listed), key=lambda pair: (pair[1].source, pair[1].offset))

        def sounds() -> Iterable[tuple[int, Sound]]:
            return in_order

    elif first.suffix.lower() in (".parquet", ".pq", ""):
        records = [record for file in location.files for record in parquet.read_labels(file)]
        # A stranger's dataset must not name files on this machine, to be sent to a vendor.
        local = location.revision is None

        def sounds() -> Iterable[tuple[int, Sound]]:
            shards = (parquet.read_sounds(file, follow_paths=local) for file in location.files)
            return enumerate(chain.from_iterable(shards))

    else:
        raise InputError(f"{given}: a dataset is a .parquet file, a .jsonl manifest or a folder")
    if not records:
        raise InputError(f"{given}: no clips")
    return Dataset(location, read_clips(records, str(given), recordings), sounds)
