"""The site's forms: lists, uploads, examples and messages."""

import openpyxl
import pytest
from playwright.sync_api import expect
from served import served
from site_papers import MARKUP, RANKING
from site_steps import expect_targets, field, held, release, search, tab_to, upload, visit


@pytest.fixture(scope="module")
def workspace(site_workspace):
    return site_workspace


def test_a_pasted_list_by_keyboard(site):
    keys, pasted = site.keyboard, f"herceptin\n{MARKUP}\ntramadol\naspirin\nunheardol\ntamoxifem"
    tab_to(site, "#option-key_phrase")
    keys.type("bre")
    expect(site.get_by_role("listbox")).to_be_visible()
    keys.press("ArrowDown")
    keys.press("Enter")
    expect(field(site, "Topic")).to_have_value("breast cancer")
    tab_to(site, "#option-targets")
    keys.type("Paste")
    tab_to(site, "textarea")
    keys.insert_text(pasted)
    expect(site.locator(".targets .reading-of")).to_contain_text(
        f"4 drugs. Not recognised, so matched as typed: {MARKUP}, tamoxifem (tamoxifen?)"
    )
    tab_to(site, "#option-until")
    keys.type("2010\n")
    expect_targets(site, "herceptin", MARKUP)
    expect(site.locator(".account details")).to_have_text(
        [
            f"2 significantherceptin, {MARKUP}",
            "1 named with it, but not significanttramadol",
            "1 never named with itaspirin",
            "1 in no paperunheardol",
            "1 unknowntamoxifem",
        ]
    )
    assert ".txt" not in site.inner_text("#answer")
    tab_to(site, "td.target button")
    keys.press("Enter")
    expect(site.locator("article")).to_have_count(5)
    tab_to(site, ".papers .more")
    keys.press("Enter")
    expect(site.locator("article").nth(5)).to_be_focused()
    assert not site.locator("img").count()
    tab_to(site, "#downloads button")
    with site.expect_download() as download:
        keys.press("Enter")
    with download.value.path().open("rb") as stream:
        assert "up to the end of 2010" in openpyxl.load_workbook(stream)["methods"]["A1"].value
    assert "saved there as targets.txt" in site.locator("#where").text_content()
    site.reload()
    expect(site.locator("textarea:visible")).to_have_value(pasted)


def test_an_upload_says_what_it_is_and_offers_its_columns(site):
    visit(site, RANKING)
    field(site, "What to rank").select_option(label="Upload a file…")
    said = site.locator(".targets .reading-of")
    for name, start in (("a.pdf", b"%PDF-1.4\n\xff"), ("a.xls", b"\xd0\xcf\x11\xe0\0")):
        upload(site, name, start)
        expect(said).to_contain_text(f"{name} is ")
        expect(said).to_contain_text("a table saved as .xlsx")
    upload(site, "two.csv", b"dose,before,after\n1,aspirin,tamoxifen\n2,quinine,herceptin\n")
    expect(said).to_contain_text("choose it above")
    site.locator(".targets").get_by_label("Column of names").select_option("after")
    expect(said).to_contain_text("two.csv: 2 terms: tamoxifen, herceptin. Recognised: 2 drugs.")
    search(site)
    expect_targets(site, "herceptin", "tamoxifen")
    held(site, "**/api/lists*")
    upload(site, "one.txt", b"tamoxifen\n")
    site.click("#ask")
    release(site)
    expect_targets(site, "tamoxifen")
    assert "column" not in site.url


def test_a_search_that_waits_for_an_upload_says_so_until_that_ends(site):
    held(site, "**/api/lists*")
    earlier = held(site, "**/table")
    with site.expect_request("**/table"):
        site.goto(RANKING)
    field(site, "What to rank").select_option(label="Upload a file…")
    upload(site, "a.pdf", b"%PDF-1.4\n\xff")
    site.click("#ask")
    earlier[0].continue_()  # Its answer must not end the wait.
    site.wait_for_selector(".row")
    assert site.text_content("#status") == "Searching…"
    assert site.locator("#answer[inert] .row").count() > 0
    release(site)
    expect(site.locator(".targets .reading-of")).to_contain_text("a.pdf is ")
    expect(site.locator("#status")).to_be_empty()
    assert site.locator("#answer:not([inert]) .row").count() > 0


def test_only_a_name_that_is_rarer_than_a_near_one_is_taken_for_misspelt(client):
    names = ["Aspirin", "quinone", "other"]
    reading = client.post("site/names", json={"terms": names}).json()
    assert reading["near"] == [["quinone", "quinine"], ["other", None]]


def test_every_tab_has_its_own_welcome_and_an_example_that_works(site):
    purposes = set()
    for tab in ("rank", "timeline", "discover", "backtest", "evidence", "link"):
        visit(site, f"#{tab}")
        purposes.add(site.inner_text("#purpose"))
        site.locator("#examples a").first.click()
        expect(site.locator("#downloads")).to_be_visible()
    assert len(purposes) == 6


def test_a_workspace_with_no_vocabulary_has_examples_too(indexed):
    titles = ["Quinine sulfate cures tertian malaria"] * 20 + ["Other matters"] * 15
    titles += [f"w{n} and x{n} or y{n}" for n in range(300)]
    with served(indexed([{"id": str(n), "title": t} for n, t in enumerate(titles)])) as client:
        (_, question), *_ = client.post("site/rank/examples").json()
        assert client.ask("rank", **question)["rows"]


def test_with_no_list_terms_are_suggested(site):
    visit(site, "#rank?key_phrase=breast+cancer")
    site.click("td.target button")
    joint = site.locator("td[data-label='joint count']").first.inner_text()
    expect(site.locator(".papers > header")).to_contain_text(joint)


def test_messages_say_what_to_do_next(site):
    said, alert = site.locator(".key_phrase .reading-of"), site.locator("#error")
    field(site, "Topic").fill("(aspirin OR quinine")
    expect(said).to_contain_text("a bracket is left open; close it")
    field(site, "Topic").fill("tamoxifne")
    field(site, "Topic").blur()
    expect(said).to_contain_text("Did you mean tamoxifen?")
    said.get_by_role("button").click()
    expect(said).to_contain_text("Read as the drug tamoxifen")
    visit(site, RANKING + "&until=<b>soon")
    expect(alert).to_contain_text("“Until: <b>soon”")
    expect(alert.get_by_role("button")).to_be_hidden()
    visit(site, "#discover?source=aspirin&targets=drugs&until=2030&check_later=true")
    expect(alert).to_contain_text("nothing to check against; give an earlier “Until”")
    visit(site, "#discover?source=bone+loss&targets=drugs&until=2005&check_later=true")
    expect(site.locator("#answer")).to_contain_text("No later paper names any")
    for status, advice in ((401, "Reload the page"), (502, "failed (502)")):
        site.route("**/table", lambda route, _, code=status: route.fulfill(status=code), times=1)
        visit(site, f"{RANKING}&top={status}")
        expect(alert).to_contain_text(advice)
    site.click("#error button")
    expect_targets(site, "trastuzumab", "tamoxifen")
    visit(site, "#evidence?target=aspirin&key_phrase=quinine&edits={cut")
    expect(site.locator("#answer")).to_contain_text("Nothing was found")
    expect(site.locator("#downloads")).to_be_hidden()
