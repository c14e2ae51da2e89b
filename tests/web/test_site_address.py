"""The site's address, which holds all that a tab shows."""

import json
import random
import re
from urllib.parse import parse_qs

import pytest
from playwright.sync_api import expect
from served import served
from site_papers import RANKING
from site_steps import downloaded, enter, expect_targets, field, search, settled, upload, visit


@pytest.fixture(scope="module")
def workspace(site_workspace):
    return site_workspace


def test_each_tab_keeps_its_form_result_and_options(site):
    visit(site, RANKING + "&top=1")
    site.click("#tab-discover")
    expect(field(site, "Topic (A)")).to_have_value("breast cancer")
    field(site, "Candidates (C)").select_option("drugs")
    field(site, "Linked through (B)").select_option(label="Paste a list…")
    field(site, "Linked through (B), pasted").fill("tamoxifen\nnonesuch")
    field(site, "Until").fill("2005")
    field(site, "Only those in no paper with the topic yet").check()
    field(site, "Check against the papers that came later").check()
    search(site)
    expect_targets(site, "tramadol")
    expect(site.locator(".account summary")).to_have_text(["1 significant", "1 unknown"])
    site.click(".bar")
    expect(site.locator(".path summary").first).to_contain_text("tamoxifen → tramadol: 100% of")
    site.click(".path summary >> text=in later papers: 7 shared")
    expect(site.locator(".path:last-child article h3")).to_have_text(
        ["Tramadol for breast cancer"] * 5
    )
    site.locator(".path:last-child").get_by_label("Order of the papers").select_option("newest")
    site.locator(".path summary").first.click()
    field(site, "From").fill("1990")

    site.click("#tab-evidence")
    field(site, "Together with").fill("trastuzumab")
    search(site)
    expect(site.locator(".row")).to_have_count(31)
    assert downloaded(site, "RIS").path().read_text().count("ER  -") == 31
    assert " of documents" not in site.locator(".methods p").text_content()
    site.reload()
    site.click("#tab-discover")
    expect_targets(site, "tramadol")
    expect(site.locator(".path[open] > summary")).to_contain_text(["in later papers"])
    expect(site.locator(".papers > header")).to_contain_text(["The newest 5 of 7"])
    expect(field(site, "Linked through (B), pasted")).to_have_value("tamoxifen\nnonesuch")
    expect(site.locator("#option-novel")).to_be_checked()
    expect(field(site, "From")).to_have_value("1990")
    expect(site.locator("#edited")).to_be_visible()
    site.click("#tab-rank")
    expect_targets(site, "trastuzumab")


def test_the_ontology_keeps_its_place(site):
    visit(site, "#link?ontology=topics&method=literal")
    assert " of documents" not in site.locator(".methods p").text_content()
    expect(site.locator(".browser > header")).to_contain_text("terms of topics ·")
    site.fill("#search", "iron uptakes")
    site.keyboard.press("Enter")
    expect(site.locator("#term h2")).to_have_text("iron uptake")
    expect(site.locator("#term h2")).to_be_in_viewport()
    expect(site.locator(".reason").first).to_have_text("It names this term.")
    assert site.locator("article").first.bounding_box()["width"] > 300
    site.locator("#term > .about").get_by_text("odds").click()
    expect(site.locator("#term h2")).to_have_text("odds")
    site.go_back()
    expect(site.locator("#term h2")).to_have_text("iron uptake")
    noted = site.evaluate("JSON.stringify(history.state)")
    site.locator("article").last.scroll_into_view_if_needed()
    site.wait_for_function("noted => JSON.stringify(history.state) !== noted", arg=noted)
    site.reload()
    expect(site.locator("article").last).to_be_in_viewport()
    site.click("#tab-rank")
    site.click("#tab-link")
    expect(site.locator("#term h2")).to_have_text("iron uptake")
    expect(site.locator("#search")).to_have_value("iron uptakes")


def test_a_shared_link_keeps_its_view_and_its_upload_through_a_restart(site, client, workspace):
    with served(workspace) as first:
        site.goto(first.address + RANKING)
        enter(site, first.token)
        field(site, "What to rank").select_option(label="Upload a file…")
        upload(site, "own.txt", b"herceptin\ntamoxifen\n")
        search(site)
        site.click("th.target")
        site.get_by_label("Filter rows").fill("in, tam")
        site.click("td.target >> text=herceptin")
        site.get_by_label("Order of the papers").select_option("newest")
        link = site.url
        site.goto("about:blank")
    with served(workspace, first.port) as second:
        site.goto(link)
        enter(site, first.token)
        expect(site.get_by_role("alert")).to_contain_text("not this server's")
        enter(site, second.token)
        expect_targets(site, "herceptin", "tamoxifen")
        expect(site.locator("th.target")).to_have_attribute("aria-sort", "ascending")
        expect(site.get_by_label("Filter rows")).to_have_value("in, tam")
        expect(site.locator("article .about")).to_have_text([re.compile("^2003")] * 5)
        expect(site.locator(".targets .reading-of")).to_contain_text("own.txt: 2 terms")
        assert site.url == link
    site.goto(client.address)


SHOWN = """() => ({
  rows: [...document.querySelectorAll(".row")].map((row) => ({
    target: row.querySelector("button").textContent,
    joint_count: +row.querySelector("[data-label='joint count'], [data-label$='A']").textContent,
    open: row.querySelector("button").ariaExpanded === "true",
  })),
  topic: document.querySelector("#question input").value,
  until: document.querySelector("#option-until").value,
  changed: !document.querySelector("#changed").hidden,
})"""


def check_against_the_api(page, client):
    """Returns whether the page said that the index has changed."""
    settled(page)
    command, _, query = page.url.partition("#")[2].partition("?")
    given, shown = parse_qs(query), page.evaluate(SHOWN)
    question = {name: values[0] for name, values in given.items() if "." not in name}
    edits = json.loads(question.pop("edits", "{}"))
    form = question | edits
    assert shown["topic"] == (form.get("key_phrase") or form.get("source") or "")
    assert shown["until"] == (form.get("until") or "")
    if shown["changed"]:
        return True
    rows = []
    if question:
        rows = client.ask(command, **question | {"without": given.get("without")})["rows"]
    rows = [row for row in rows if given.get("view.filter", [""])[0] in row["target"]]
    if sort := given.get("view.sort"):
        rows.sort(key=lambda row: row["target"], reverse=sort == ["-target"])
    expected = [
        {
            "target": row["target"],
            "joint_count": row["joint_count"],
            "open": " · ".join(str(row[name]) for name in ("target", "year") if name in row)
            in given.get("view.open", []),
        }
        for row in rows
    ]
    assert shown["rows"] == expected
    return False


def test_after_any_steps_the_page_shows_the_answer_for_its_address(site, client, update):
    chance, taken = random.Random(site.viewport_size["width"]), set()

    def choose(selector):
        found = site.locator(selector)
        found.nth(chance.randrange(found.count())).click()

    def edit():
        if chance.random() < 0.5:
            site.fill("#option-until", chance.choice(["", "2003", "2005"]))
        else:
            site.locator("#question input").first.fill(chance.choice(["yellow fever", "bone loss"]))
            site.keyboard.press("Escape")

    def ask():
        site.select_option("#option-targets", "drugs")
        search(site)

    def filter_rows():
        site.fill(".tools input", chance.choice(["", "nin"]))

    def change_index():
        update()
        site.evaluate("dispatchEvent(new Event('focus'))")  # As on coming back from a terminal.
        expect(site.locator("#changed")).to_be_visible()

    def is_possible(name):
        at_start = name == "back" and site.evaluate("history.state?.isFirst")
        return not at_start and site.locator(steps[name][1]).count()

    steps = {
        "edit": (edit, "#question"),
        "search": (ask, "#question input:valid"),
        "tab": (lambda: choose("#tab-rank, #tab-timeline, #tab-discover"), "#tabs"),
        "back": (site.go_back, "#question"),
        "reload": (site.reload, "#question"),
        "open": (lambda: choose("td.target button"), ".row"),
        "untick": (lambda: choose(".names input:visible"), ".names input:visible"),
        "sort": (lambda: choose("th.target"), ".row"),
        "filter": (filter_rows, ".tools:visible"),
        "update": (change_index, ".row"),
    }
    site.goto("#rank?key_phrase=yellow+fever&targets=drugs&view.open=quinine")
    site.evaluate("history.replaceState({ isFirst: true }, '')")
    has_updated, left = False, chance.sample(list(steps) * 3, 3 * len(steps))
    check_against_the_api(site, client)
    while name := next(filter(is_possible, left), None):
        left.remove(name)
        steps[name][0]()
        taken.add(name)
        has_updated = name == "update" or (has_updated and name != "reload")
        assert has_updated >= check_against_the_api(site, client)
    assert taken == steps.keys()
