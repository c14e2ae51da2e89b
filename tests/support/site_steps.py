"""What a visitor does on the site, and where the page shows things."""

import pytest
from playwright.sync_api import expect


def settled(page):
    page.wait_for_selector("body:has(#answer[aria-busy=false]) #corpus[aria-busy=false]")


def visit(page, address):
    page.goto(address)
    settled(page)


def search(page):
    page.focus("#ask")  # That closes any list of names above it.
    page.click("#ask")
    settled(page)


def expect_targets(page, *names):
    expect(page.locator("[aria-busy=false] td.target button")).to_have_text(list(names))


def joint_count(page, target):
    return page.locator(f".row:has(button:text-is('{target}')) [data-label='joint count']")


def field(page, label):
    return page.locator("#question").get_by_label(label, exact=True)


def held(page, pattern):
    """Requests wait in the list that is returned, until `release`."""
    waiting = []
    page.route(pattern, lambda route: waiting.append(route))
    return waiting


def release(page):
    page.unroute_all()  # Those that wait then go on.


def downloaded(page, text):
    with page.expect_download() as download:
        page.get_by_role("button", name=text).click()
    return download.value


def tab_to(page, selector):
    for _ in range(25):
        page.keyboard.press("Tab")
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
    pytest.fail(f"25 presses of Tab did not reach {selector}")


def upload(page, name, content):
    file = {"name": name, "mimeType": "text/plain", "buffer": content}
    field(page, "What to rank, as a file").set_input_files(file)


def enter(page, token):
    page.get_by_label("Token").fill(token)
    page.keyboard.press("Enter")
