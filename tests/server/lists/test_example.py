"""`examples/contacts.py`, against the real command and model."""

import re
import subprocess
import sys

import pytest

from earmark.files import home
from earmark.recognition.lexicon_store import OFF_SWITCH
from earmark.recognition.lexicons import FEWEST_TERMS_STORED
from tests.release.using import EXAMPLES, serving
from tests.server.lists.using import put, upload

pytestmark = pytest.mark.model


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("server")


@pytest.fixture(scope="module")
def api(folder, parakeet):
    """A server whose cache folder holds the models alone."""
    (folder / "home").mkdir()
    for path in home().iterdir():
        if path.name != "lists":
            (folder / "home" / path.name).symlink_to(path)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EARMARK_HOME", str(folder / "home"))
        patch.setenv("no_proxy", "127.0.0.1")
        patch.delenv(OFF_SWITCH, raising=False)
        with serving(folder, "serve --lists lists --threads 1") as client:
            client.base_url = client.base_url.join("/v1")
            yield client


def test_the_example_prints_each_customers_own_contacts(api):
    command = [sys.executable, EXAMPLES / "contacts.py", str(api.base_url)]
    printed = subprocess.check_output(command, text=True)
    line = re.compile(r"^(\w+ \w-\d+) ([\d.]+)-([\d.]+) s$", re.MULTILINE)
    found, shown = line.findall(printed), line.findall((EXAMPLES / "README.md").read_text("utf-8"))
    # The first call also says both names of the second customer's list.
    assert [who for who, *_ in found] == ["north n-17", "north n-42", "south s-3", "south s-8"]
    for (who, *times), (wanted, *near) in zip(found, shown, strict=True):
        assert who == wanted
        assert [*map(float, times)] == pytest.approx([*map(float, near)], abs=0.25)


def test_a_deleted_list_leaves_nothing_on_the_disk(api, folder):
    before = set(folder.rglob("*"))
    put(api, "long", [f"Name{number}" for number in range(FEWEST_TERMS_STORED)])
    assert upload(api, "long").status_code == 200
    api.delete("/vocabularies/long")
    assert set(folder.rglob("*")) == before
