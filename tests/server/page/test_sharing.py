"""The page's lists in the server's store, which others write too. In Chromium."""

import json

import pytest
from playwright.sync_api import expect

from earmark.server.app import create_app
from earmark.server.work import WorkQueue
from earmark.vocabulary import Term, Vocabulary
from tests.server.fakes import Scripted, until
from tests.server.page.listing import choose, chosen, new_list, offered, press_and_confirm
from tests.server.page.using import AXE, CALL, COUNT_STORED, drop, retype, visit
from tests.server.serving import serving

pytestmark = pytest.mark.browser

CRM = [
    {"text": "Karla Duart", "id": "c-1", "weight": 2, "sounds_like": ["doo art"]},
    {"text": "Ann Lee", "id": "c-2"},
    {"text": "Ann Lee", "id": "c-3"},
    {"text": "Acme (UK): Sales", "weight": 0},
    "Exane",
]
SHOWN = "Karla Duart | doo art\nAnn Lee\nAcme (UK): Sales\nExane"
WRITTEN = [Term(**each) if isinstance(each, dict) else Term(each) for each in CRM]


class Store:
    def __init__(self, folder, system):
        self.folder, self.system, self.url = folder, system, None

    def write(self, entries):
        (self.folder / "acme.json").write_text(json.dumps({"terms": entries}))

    def read(self, name="acme"):
        return [*Vocabulary.parse((self.folder / f"{name}.json").read_bytes(), "a.json").entries()]

    def names(self):
        return sorted(path.name for path in self.folder.glob("[!.]*"))

    def serving(self, key=None):
        queue = WorkQueue(self.system, 32, 10**7)
        return serving(create_app(queue, Vocabulary(), key, lists=self.folder))


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("lists"), Scripted())
    with store.serving() as store.url:
        yield store


@pytest.fixture
def store(server, page):
    """The page is open on the list `acme`, which a CRM wrote."""
    for name in server.names():
        (server.folder / name).unlink()
    server.write(CRM)
    visit(page, server.url)
    choose(page, "acme")
    expect(page.locator("#terms")).to_have_value(SHOWN)
    return server


def leave_with(page, text, state="Saved on the server"):
    page.fill("#terms", text)
    page.keyboard.press("Tab")
    expect(page.locator("#list-state")).to_contain_text(state)


def test_edits_keep_the_ids_weights_and_aliases_that_the_box_does_not_show(page, store):
    edited = SHOWN.replace("Duart", "Duarte").replace("Ann Lee", "Ann Lee | an lea")
    leave_with(page, edited.replace("Exane", "# Brokers\n“Sify”\n???"))
    karla, *others = store.read()
    assert karla == Term("Karla Duarte", ("doo art",), 2, "c-1")
    assert others == [
        *(Term("Ann Lee", ("an lea",), id=key) for key in ("c-2", "c-3")),
        Term("Acme (UK): Sales", weight=0),
        Term("Sify"),
    ]
    expect(page.locator("#terms")).to_have_value(edited.replace("Exane", "# Brokers\nSify"))
    expect(page.locator("#list-skipped")).to_contain_text("Skipped “???”")


def test_a_job_uses_the_ids_and_weights_and_what_is_learnt_is_stored(page, store):
    drop(page, *CALL)
    page.click("#start")
    expect(page.locator("#saved")).to_have_text("Saved")
    assert ("Karla Duart", 2) in [(t.text, t.weight) for t in store.system.requests[-1].terms]
    retype(page, "Van Houten")
    choose(page, "My list")
    page.click("#add-to-list")
    until(lambda: store.read() == [*WRITTEN, Term("Van Houten")])
    assert chosen(page) == ("My list", "")


def test_a_write_that_comes_between_reading_and_saving_is_kept(page, store):
    def overtake(route):
        if route.request.method == "PUT" and not overtaken:
            overtaken.append(store.write([*CRM[:-1], {"text": "Quorvia", "id": "c-9"}]))
        route.continue_()

    overtaken = []
    page.route("**/v1/vocabularies/acme", overtake)
    leave_with(page, f"{SHOWN}\nSify")
    assert store.read() == [*WRITTEN[:-1], Term("Quorvia", id="c-9"), Term("Sify")]
    expect(page.locator("#terms")).to_have_value(SHOWN.replace("Exane", "Sify\nQuorvia"))


def test_what_is_typed_while_the_list_is_being_saved_stays(page, store):
    held = []
    page.route("**/v1/vocabularies/acme", lambda route: held.append(route), times=1)
    leave_with(page, f"{SHOWN}\nSify", "when you leave the box")
    until(lambda: page.evaluate("true") and held)
    store.write([*CRM[1:], "Quorvia"])
    page.press("#terms", "Control+End")
    page.keyboard.type("\nZyn")
    held[0].continue_()
    until(lambda: "Quorvia" in chosen(page)[1])
    page.keyboard.type("tara")
    page.keyboard.press("Tab")
    until(lambda: page.evaluate("true") and store.read()[-1] == Term("Zyntara"))
    assert chosen(page)[1].split("\n")[-4:] == ["Exane", "Sify", "Zyntara", "Quorvia"]


def test_removing_an_entry_with_an_id_waits_for_an_answer(page, store):
    without = SHOWN.replace("Karla Duart | doo art", "Bo Ng")
    leave_with(page, without, "would lose “Karla Duart”, with its id and weight")
    page.get_by_text("Discard my changes").click()
    expect(page.locator("#terms")).to_have_value(SHOWN)
    assert store.read() == WRITTEN
    leave_with(page, without, "would lose")
    page.get_by_text("Save anyway").click()
    until(lambda: store.read() == [*WRITTEN[1:], Term("Bo Ng")])


def test_so_does_emptying_a_long_list(page, store):
    store.write([f"Unit {number}" for number in range(11)])
    visit(page, store.url)
    expect(page.locator("#term-count")).to_have_text("11 terms")
    leave_with(page, "", "would lose 11 terms")
    assert len(store.read()) == 11


def test_a_file_with_other_columns_is_not_replaced_unasked(page, store):
    (store.folder / "bolt.csv").write_text("term,owner\nExane,Legal\n")
    visit(page, store.url)
    choose(page, "bolt")
    expect(page.locator("#terms")).to_have_value("Exane")
    leave_with(page, "Exane\nSify", "not read: owner")
    assert store.names() == ["acme.json", "bolt.csv"]


def test_nothing_is_lost_while_the_server_is_away(page, store):
    page.route("**/v1/vocabularies/acme", lambda route: route.abort())
    leave_with(page, f"{SHOWN}\nSify", "does not answer. Your changes are kept in this browser")
    choose(page, "My list")
    store.write([*CRM, "Quorvia"])
    page.unroute("**/v1/vocabularies/acme")
    visit(page, store.url)
    until(lambda: store.read() == [*WRITTEN, Term("Quorvia"), Term("Sify")])


def test_a_list_that_was_deleted_on_the_server_is_not_brought_back(page, store):
    (store.folder / "acme.json").unlink()
    leave_with(page, f"{SHOWN}\nSify", "no longer has this list")
    assert (store.names(), chosen(page)[1]) == ([], f"{SHOWN}\nSify")


def test_a_private_list_is_shared_only_when_asked_and_never_over_another(page, store):
    choose(page, "My list")
    leave_with(page, "Sify", "in this browser only")
    page.click("#new-list")
    page.keyboard.type("Acme\n")
    expect(page.locator("dialog.asking")).to_contain_text("has a list of that name already")
    page.keyboard.press("Escape")
    new_list(page, "Secret", "Keep it on the server", "Start with the terms")
    assert store.names() == ["acme.json"]
    new_list(page, "Société Bolt", "Start with the terms")
    until(lambda: store.read("societe-bolt") == [Term("Sify")])
    assert store.read() == WRITTEN


def test_a_shared_list_is_renamed_whole_and_deleted_only_as_it_was_seen(page, store):
    page.click("#rename-list")
    page.keyboard.type("bolt\n")
    expect(page.locator("dialog.asking")).to_have_count(0)
    assert (offered(page), store.read("bolt")) == (["My list", "bolt"], WRITTEN)

    (store.folder / "bolt.json").write_text('["Quorvia"]')
    assert "for everyone" in press_and_confirm(page, "#delete-list")
    expect(page.locator("#problem")).to_contain_text("Someone has added to it")
    expect(page.locator("#terms")).to_have_value("Quorvia")
    press_and_confirm(page, "#delete-list")
    until(lambda: offered(page) == ["My list"])
    assert store.names() == []


def test_deleting_everything_leaves_the_server_s_lists_and_says_so(page, store):
    other = page.context.new_page()
    visit(other, store.url)
    leave_with(page, "Sify", "would lose")
    question = press_and_confirm(page, "#delete-all")
    assert "on the server stay" in question
    assert "not saved yet will be lost" in question
    until(lambda: chosen(other) == ("My list", "") and page.evaluate(COUNT_STORED) == 0)
    visit(page, store.url)
    choose(page, "acme")
    expect(page.locator("#terms")).to_have_value(SHOWN)
    assert store.read() == WRITTEN


def test_the_lists_appear_once_the_key_is_right(page, tmp_path):
    store = Store(tmp_path, Scripted())
    store.write(CRM)
    with store.serving("sesame") as url:
        visit(page, url)
        assert offered(page) == ["My list"]
        page.fill("#key", "sesame")
        until(lambda: offered(page) == ["My list", "acme"])


@pytest.mark.skipif(not AXE.exists(), reason="no axe-core; run `make node_modules`")
@pytest.mark.parametrize(("width", "colours"), [(1100, "light"), (340, "dark")])
def test_the_lists_and_the_shelf_fit_the_screen_and_pass_axe(page, store, width, colours):
    def check(area):
        found = page.evaluate("(area) => axe.run(area)", area)["violations"]
        assert [each for each in found if each["impact"] in ("serious", "critical")] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width

    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=colours)
    drop(page, "The fourth quarter's call with analysts.wav", CALL[1])
    page.click("#start")
    expect(page.locator("#shelf")).to_contain_text("to review")
    leave_with(page, "Sify", "would lose")
    page.evaluate(AXE.read_text("utf-8"))
    check("#side")
    for button in ("#new-list", "#shelf .rename"):
        page.click(button)
        check("dialog.asking")
        page.keyboard.press("Escape")
