"""Copying the editor's storage out of a browser and into one, and reading what the page shows."""

import json
import re
from pathlib import Path

from playwright.sync_api import expect

from tests.release.opening import digest

# Playwright's own `storage_state` loses a Blob's bytes.
_DUMP = """async () => {
    const done = (request) => new Promise((ok) => (request.onsuccess = () => ok(request.result)));
    const plain = async (value) => value instanceof Blob
        ? { base64: await new Promise((ok) => {
                const reader = new FileReader();
                reader.onload = () => ok(reader.result.split(",").pop());
                reader.readAsDataURL(value);
            }), type: value.type, name: value.name, lastModified: value.lastModified }
        : value;
    const databases = [];
    for (const { name, version } of await indexedDB.databases()) {
        const [database, stores] = [await done(indexedDB.open(name)), {}];
        for (const each of database.objectStoreNames) {
            const store = database.transaction(each).objectStore(each);
            const requests = [store.getAllKeys(), store.getAll()];
            const [keys, values] = await Promise.all(requests.map(done));
            stores[each] = await Promise.all(keys.map(async (k, n) => [k, await plain(values[n])]));
        }
        databases.push({ name, version, stores });
    }
    return JSON.stringify({ local: { ...localStorage }, databases });
}"""
_LOAD = """async (dumped) => {
    const { local, databases } = JSON.parse(dumped);
    const revived = (value) => {
        if (!value.base64) return value;
        const bytes = [Uint8Array.from(atob(value.base64), (each) => each.charCodeAt())];
        return value.name ? new File(bytes, value.name, value) : new Blob(bytes, value);
    };
    Object.assign(localStorage, local);
    for (const { name, version, stores } of databases) {
        const request = indexedDB.open(name, version);
        request.onupgradeneeded = () => {
            for (const [each, rows] of Object.entries(stores)) {
                const store = request.result.createObjectStore(each);
                for (const [key, value] of rows) store.put(revived(value), key);
            }
        };
        await new Promise((ok) => (request.onsuccess = ok));
        request.result.close();
    }
}"""


def dump(page):
    return json.loads(page.evaluate(_DUMP))


def load(page, url, storage):
    """Put the storage in place from an address of the server's that runs no script."""
    page.goto(f"{url}/health")
    page.evaluate(_LOAD, json.dumps(storage))


def visit(page, url):
    page.goto(url)
    page.wait_for_selector("main:not([aria-busy])")


def shown(page, url):
    """The form, and each entry of the shelf with what can be downloaded from it."""
    visit(page, url)
    found = {field: page.input_value(f"#{field}") for field in ("terms", "speakers", "style")}
    found["shelf"] = []
    for entry in page.locator("#shelf li").all():
        if "Not transcribed yet" in entry.inner_text():
            found["shelf"].append(digest(_download(page, entry.get_by_text("Download"))))
            continue
        opener = entry.locator("button").first
        opener.click()
        expect(opener).to_have_attribute("aria-current", "true")
        found["shelf"].append(_transcript(page))
    return found


def _transcript(page):
    found = {"title": page.inner_text("#title"), "versions": [_version(page)]}
    if page.is_visible("#player"):
        found["recording"] = digest(_from_menu(page, "The recording"))
    for step in ("#redo", "#undo"):
        while page.is_enabled(step):
            page.click(step)
            found["versions"].append(_sentences(page))
    found["versions"].append(_version(page))
    return found


def _sentences(page):
    """Version 0.3.0 showed a line for each."""
    text = "".join(f"{each} " for each in page.locator("#transcript p").all_text_contents())
    return re.findall(r".*?[.?!] ", text)


def _version(page):
    return json.loads(_from_menu(page, ".json"))


def _from_menu(page, label):
    page.click("#download-menu summary")
    return _download(page, page.locator("#downloads button", has_text=label))


def _download(page, button):
    with page.expect_download() as download:
        button.click()
    return Path(download.value.path()).read_bytes()
