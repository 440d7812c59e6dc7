"""What a person does with the lists on the page."""

from playwright.sync_api import expect


def offered(page):
    return page.locator("#list option").all_text_contents()


def chosen(page):
    """The name of the list in the box, and its text."""
    return tuple(page.evaluate("[list.selectedOptions[0].text, terms.value]"))


def choose(page, name):
    page.select_option("#list", label=name)


def new_list(page, name, *clicked):
    page.click("#new-list")
    page.keyboard.insert_text(name)
    for label in clicked:
        page.get_by_label(label).click()
    page.keyboard.press("Enter")
    expect(page.locator("dialog.asking")).to_have_count(0)


def press_and_confirm(page, button):
    """Gives the question that was asked."""
    asked = []
    page.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.accept()))
    page.click(button)
    return asked[0]
