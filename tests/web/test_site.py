"""The site in headless Chromium, on a desktop and on a phone, by mouse and by keyboard."""

import shlex

import openpyxl
import pytest
import topics
from playwright.sync_api import expect
from served import served

MARKUP = "<img src=x onerror=alert(1)>"
DRUGS = "D1\ttrastuzumab|herceptin\nD2\ttamoxifen\nD3\taspirin\n"
TITLES = {
    ("2001", "Herceptin treats breast cancer"): 14,
    ("2003", "Trastuzumab in breast cancer"): 11,
    ("2004", f"Tamoxifen and {MARKUP} for breast cancer"): 9,
    ("2005", "Tamoxifen thins the bone"): 9,
    ("2002", "Aspirin"): 600,
}


@pytest.fixture(scope="module")
def workspace(indexed):
    texts = [text for text, copies in TITLES.items() for _ in range(copies)]
    records = [{"id": f"s{n}", "date": d, "title": t} for n, (d, t) in enumerate(texts)]
    folder = indexed(records + topics.records())
    (folder / "vocabularies").mkdir(exist_ok=True)
    (folder / "vocabularies" / "drugs.tsv").write_text(DRUGS)
    (folder / "vocabularies" / "topics.obo").write_text(topics.obo())
    return folder


@pytest.fixture(scope="module")
def client(workspace):
    with served(workspace) as client:
        yield client


@pytest.fixture
def address(client):
    return client.address


@pytest.fixture(params=[1280, 390])
def site(request, browser, client, address):
    """Fails the test on a console error, a request to another host, or a page too wide."""
    page = browser.new_page(viewport={"width": request.param, "height": 844}, base_url=address)
    page.goto(f"?token={client.token}", wait_until="networkidle")
    page.faults = faults = []
    own = (address, "data:", "blob:" + address)
    page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", faults.append)
    expect.set_options(timeout=30_000)
    yield page
    width = page.evaluate("document.documentElement.scrollWidth")
    page.close()
    assert not faults
    assert width <= request.param


def expect_targets(page, *names):
    expect(page.locator("[aria-busy=false] td.target button")).to_have_text(list(names))


def tab_to(page, selector):
    for _ in range(15):
        page.keyboard.press("Tab")
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
    pytest.fail(f"15 presses of Tab did not reach {selector}")


def test_a_ranking_by_mouse(site, run, workspace):
    site.goto("/")
    site.get_by_label("Key phrase", exact=True).fill("breast cancer")
    expect(site.locator("form .count")).to_have_text("34 papers name it")
    site.get_by_label("Terms to rank", exact=True).select_option("drugs")
    site.click("#ask")
    expect_targets(site, "trastuzumab", "tamoxifen")
    expect(site.locator("figure img")).to_be_visible()
    site.click("td.target >> text=trastuzumab")
    expect(site.locator("article")).to_have_count(5)
    site.click("text=More papers")
    expect(site.locator("article")).to_have_count(25)
    assert len(set(site.locator("article .about").all_inner_texts())) == 25
    site.get_by_label("Order of the papers").select_option("newest")
    expect(site.locator("article mark").first).to_have_text("Trastuzumab")
    box = site.locator("article").first.bounding_box()
    assert 0 <= box["x"] < box["x"] + box["width"] <= site.viewport_size["width"]

    joint = site.locator(".row:has-text('trastuzumab') td.number").nth(1)
    site.get_by_label("herceptin (14)").click()
    expect(joint).to_have_text("11")
    words = shlex.split(site.locator("#command").text_content())
    with site.expect_download() as download:
        site.click("#downloads >> text=TSV")
    assert download.value.path().read_text() == run(*words[1:], "-w", workspace).out
    with site.expect_download() as download:
        site.click("#downloads >> text=Provenance")
    download.value.save_as("site.json")
    assert "byte for byte" in run("reproduce", "site.json", "-w", workspace).err
    site.reload()
    expect(joint).to_have_text("11")
    site.go_back()
    expect(joint).to_have_text("25")
    site.go_forward()
    site.get_by_label("Match herceptin again").click()
    expect(joint).to_have_text("25")


def test_a_pasted_list_by_keyboard(site):
    site.goto("/")
    keys = site.keyboard
    tab_to(site, "#option-key_phrase")
    keys.type("breast cancer")
    tab_to(site, "#option-targets")
    keys.type("Paste")
    tab_to(site, "textarea")
    keys.type(f"herceptin\n{MARKUP}\naspirin")
    tab_to(site, "#option-until")
    keys.type("2004\n")
    expect_targets(site, "herceptin", MARKUP)
    tab_to(site, "td.target button")
    tab_to(site, "td.target button")
    keys.press("Enter")
    expect(site.locator("article h3").first).to_contain_text(MARKUP)
    assert not site.locator("img[src=x]").count()
    tab_to(site, "#downloads button")
    with site.expect_download() as download:
        keys.press("Enter")
    with download.value.path().open("rb") as stream:
        assert "up to the end of 2004" in openpyxl.load_workbook(stream)["methods"]["A1"].value
    site.reload()
    expect(site.locator("textarea:visible")).to_have_value(f"herceptin\n{MARKUP}\naspirin")


def test_an_upload_goes_on_to_a_timeline_and_a_discovery(site, tmp_path):
    (tmp_path / "mine.csv").write_text("name,fold\ntrastuzumab,2\ntamoxifen,3\nbone,1\n")
    site.goto("/#rank?key_phrase=breast+cancer&targets=drugs")
    expect_targets(site, "trastuzumab", "tamoxifen")
    site.get_by_label("Terms to rank", exact=True).select_option(label="Upload a file…")
    site.get_by_label("Terms to rank, as a file").set_input_files(tmp_path / "mine.csv")
    site.click("#tab-timeline")
    expect(site.get_by_text("Using mine.csv")).to_be_visible()
    site.click("#ask")
    site.get_by_label("year", exact=True).select_option("2003")
    expect_targets(site, "trastuzumab")
    site.click("td.target")
    expect(site.locator(".papers .about").first).to_contain_text("5 of 25 papers")

    site.click("#tab-discover")
    site.get_by_label("Through (B)", exact=True).select_option("drugs")
    site.click("#ask")
    site.click("td.target >> text=bone")
    expect(site.locator(".leg article:first-child mark")).to_have_text(
        ["Tamoxifen", "breast cancer", "Tamoxifen", "bone"]
    )


def test_papers_and_the_ontology(site):
    site.goto("/#evidence?target=tamoxifen&key_phrase=bone")
    expect(site.locator(".row")).to_have_count(9)
    with site.expect_download() as download:
        site.click("#downloads >> text=RIS")
    assert download.value.path().read_text().count("ER  -") == 9
    site.goto("/#link?ontology=topics&method=literal")
    site.fill("#search", "iron uptake")
    site.keyboard.press("Enter")
    expect(site.locator("#term h2")).to_have_text("iron uptake")
    expect(site.locator("#term h2")).to_be_in_viewport()
    site.reload()
    expect(site.locator("#term h2")).to_have_text("iron uptake")


@pytest.mark.parametrize("site", [1280], indirect=True)
def test_with_no_list_terms_are_suggested(site):
    site.goto("/#rank?key_phrase=breast+cancer")
    site.click("td.target button")
    joint = site.locator(".row td.number").nth(1).inner_text()
    expect(site.locator(".papers .about").first).to_contain_text(joint)
    expect(site.locator("article").first).to_contain_text("breast cancer")


@pytest.mark.parametrize("site", [1280], indirect=True)
def test_the_count_of_a_key_phrase_takes_in_its_synonyms(site):
    site.goto("/#rank?key_phrase=trastuzumab&targets=drugs&synonyms=drugs")
    expect(site.locator("form .count")).to_have_text("25 papers name it")


@pytest.mark.parametrize("site", [1280], indirect=True)
def test_an_error_names_the_field(site):
    site.goto("/#rank?key_phrase=bone&targets=drugs&until=<b>soon")
    expect(site.get_by_role("alert")).to_contain_text("“Until: <b>soon”")
    site.wait_for_load_state("networkidle")
    site.faults[:] = [text for text in site.faults if "status of 400" not in str(text)]


def test_a_shared_link_asks_for_the_token_and_keeps_its_question(browser, workspace):
    with served(workspace) as client, browser.new_page() as page:
        page.goto(client.address + "#rank?key_phrase=bone&targets=drugs")
        page.get_by_label("Token").fill(client.token)
        page.keyboard.press("Enter")
        expect_targets(page, "tamoxifen")
        assert client.token not in page.url
