"""The site in headless Chromium, on a desktop and on a phone, by mouse and by keyboard."""

import csv
import json
import random
import re
import shlex
import subprocess
from itertools import count
from pathlib import Path
from urllib.parse import parse_qs, urlencode

import openpyxl
import pytest
import topics
from playwright.sync_api import expect
from served import served

import litrank

MARKUP = "<img src=x onerror=alert(1)>"
VOCABULARIES = {
    "drugs.tsv": "D1\ttrastuzumab|herceptin|ogivri\nD2\ttamoxifen\nD3\taspirin\nD4\tunheardol\n"
    "D5\tquinine|qualaquin\nD6\tparacetamol|acetaminophen\nD7\ttramadol\n",
    "diseases.tsv": "M1\tbreast cancer|mammary carcinoma\nM2\tyellow fever\nM3\tbone loss\n"
    "M4\twound healing\n",
    "topics.obo": topics.obo(),
}
TITLES = {
    ("2001", "Herceptin treats breast cancer"): 14,
    ("2002", "Ogivri and breast cancer"): 6,
    ("2003", "Trastuzumab in breast cancer"): 11,
    ("2004", f"Tamoxifen and {MARKUP} for breast cancer"): 9,
    ("2005", "Tamoxifen and bone loss"): 12,
    ("2005", "Tamoxifen with tramadol"): 5,
    ("2008", "Tramadol for breast cancer"): 7,
    ("2008", "Tramadol"): 150,
    ("2002", "Aspirin"): 10,
    **{("2002", "other " * length): 120 for length in (3, 4, 5, 10, 11, 12)},
    ("2001", "Quinine in yellow fever"): 8,
    ("2003", "Qualaquin in yellow fever"): 7,
    ("2002", "Paracetamol in yellow fever"): 9,
    ("2004", "Acetaminophen in yellow fever"): 6,
}
RANKING = "#rank?key_phrase=breast+cancer&targets=drugs"
on_desktop = pytest.mark.parametrize("site", [1280], indirect=True)
on_phone = pytest.mark.parametrize("site", [390], indirect=True)


@pytest.fixture(scope="module")
def workspace(indexed):
    texts = [text for text, copies in TITLES.items() for _ in range(copies)]
    records = [{"id": f"s{n}", "date": d, "title": t} for n, (d, t) in enumerate(texts)]
    folder = indexed(records + topics.records())
    (folder / "vocabularies").mkdir(exist_ok=True)
    for name, text in VOCABULARIES.items():
        (folder / "vocabularies" / name).write_text(text)
    return folder


@pytest.fixture(scope="module")
def update(workspace):
    """Adds three papers on yellow fever, whose counts no test states."""
    numbers = count()

    def add():
        path = workspace.parent / f"update{next(numbers)}.jsonl"
        paper = {"date": "2003", "title": "Quinine in yellow fever"}
        lines = (json.dumps(paper | {"id": f"{path.stem}-{n}"}) for n in range(3))
        path.write_text("\n".join(lines))
        litrank.index(path, workspace=workspace, workers=1)

    return add


@pytest.fixture(scope="module")
def client(workspace):
    with served(workspace) as client:
        yield client


@pytest.fixture(scope="module")
def window(browser, client):
    with browser.new_page(base_url=client.address) as page:
        page.goto(f"?token={client.token}")
        expect.set_options(timeout=30_000)
        yield page


@pytest.fixture(params=[1280, 390])
def site(request, window, client):
    """Fails the test on a script's error, a request to another host, or a page too wide."""
    faults, own = [], (client.address, "data:", "blob:" + client.address)
    listeners = {
        "request": lambda sent: sent.url.startswith(own) or faults.append(sent.url),
        "console": lambda said: said.text.startswith("Failed to load") or faults.append(said.text),
        "pageerror": lambda error: faults.append(error.stack),
    }
    window.set_viewport_size({"width": request.param, "height": 844})
    window.evaluate("history.replaceState(null, '', './'); sessionStorage.clear()")
    window.reload()
    for event, listener in listeners.items():
        window.on(event, listener)
    yield window
    window.unroute_all(behavior="ignoreErrors")
    for event, listener in listeners.items():
        window.remove_listener(event, listener)
    assert not faults
    assert window.evaluate("document.documentElement.scrollWidth") <= request.param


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


def test_a_ranking_by_mouse(site, run, workspace):
    field(site, "Topic").fill("mam")
    offer = site.get_by_role("listbox").get_by_role("option")
    expect(offer).to_have_text(["mammary carcinomadisease · breast cancer · 47 papers"])
    offer.click()
    expect(site.locator(".key_phrase .reading-of")).to_have_text(
        "Read as the disease breast cancer, with 2 names. 47 papers name it"
    )
    field(site, "What to rank").select_option("drugs")
    search(site)
    expect_targets(site, "trastuzumab", "tamoxifen")
    for part in (site.locator("figure text").last, joint_count(site, "tamoxifen")):
        box = part.bounding_box()
        assert box["height"] >= 12
        assert 0 <= box["x"] < box["x"] + box["width"] <= site.viewport_size["width"]
    site.locator("circle:has-text('trastuzumab')").click()
    expect(site.locator("article")).to_have_count(5)
    expect(site.locator(".opened .cells")).to_be_in_viewport()
    references = downloaded(site, "Save 31 references")
    assert references.suggested_filename == "Papers-trastuzumab-mammary-carcinoma.ris"
    assert references.path().read_text().count("ER  -") == 31

    table = downloaded(site, "TSV")
    assert table.suggested_filename == "Rank-mammary-carcinoma-drugs.tsv"
    Path(workspace.name).symlink_to(workspace)
    words = shlex.split(site.locator("#command").text_content())
    assert table.path().read_text() == run(*words[1:]).out
    downloaded(site, "Provenance").save_as("site.json")
    assert "byte for byte" in run("reproduce", "site.json", "-w", workspace).err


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


def test_each_tab_keeps_its_form_result_and_options(site):
    visit(site, RANKING + "&top=1")
    site.click("#tab-discover")
    expect(field(site, "Topic (A)")).to_have_value("breast cancer")
    field(site, "Candidates (C)").select_option("drugs")
    field(site, "Linked through (B)").select_option(label="Paste a list…")
    field(site, "Linked through (B), pasted").fill("tamoxifen\nnonesuch")
    field(site, "Until").fill("2005")
    site.check("text=Only those in no paper")
    site.check("text=Check against the papers")
    search(site)
    expect_targets(site, "tramadol")
    expect(site.locator(".account summary")).to_have_text(["1 significant", "1 unknown"])
    site.click(".bar")
    expect(site.locator(".path summary").first).to_contain_text("tamoxifen → tramadol: 100% of")
    site.click("text=in later papers: 7 shared")
    expect(site.locator(".path:last-child article h3")).to_have_text(
        ["Tramadol for breast cancer"] * 5
    )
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
    expect(site.locator(".opened")).to_have_count(1)
    expect(field(site, "Linked through (B), pasted")).to_have_value("tamoxifen\nnonesuch")
    expect(site.locator("#option-novel")).to_be_checked()
    expect(field(site, "From")).to_have_value("1990")
    expect(site.locator("#edited")).to_be_visible()
    site.click("#tab-rank")
    expect_targets(site, "trastuzumab")


def test_two_names_are_unticked_while_the_server_is_slow(site):
    visit(site, RANKING + "&view.sort=-rank")
    site.click("td.target >> text=trastuzumab")
    waiting = held(site, "**/table")
    site.get_by_label("herceptin (14)").uncheck()
    site.get_by_label("ogivri (6)").uncheck()
    top = site.locator(".opened").bounding_box()["y"]
    assert waiting
    release(site)
    expect(joint_count(site, "trastuzumab")).to_have_text("11")
    expect_targets(site, "tamoxifen", "trastuzumab")
    expect(site.locator(".names").get_by_label("ogivri")).to_be_focused()
    assert site.locator(".opened").bounding_box()["y"] == pytest.approx(top, abs=2)
    site.locator(".names").get_by_label("herceptin").check()
    expect(joint_count(site, "trastuzumab")).to_have_text("25")
    site.get_by_label("Match trastuzumab: ogivri again").click()
    expect(joint_count(site, "trastuzumab")).to_have_text("31")
    site.go_back()
    expect(joint_count(site, "trastuzumab")).to_have_text("25")


@on_desktop
def test_an_unticked_name_leaves_the_topic_and_other_rows_alone(site):
    rows = '"ogivri"|"tamoxifen"\n"ogivri"|"tramadol"'
    visit(
        site,
        "#rank?"
        + urlencode({"key_phrase": '"ogivri" OR "bone loss"', "targets.text": rows, "all": "true"}),
    )
    counts = site.locator("td[data-label='joint count']")
    expect(counts).to_have_text(["18", "6"])
    site.locator("td.target button").first.click()
    site.get_by_label("ogivri (6)").uncheck()
    expect(counts).to_have_text(["12", "6"])
    expect(site.locator(".cells tr:last-child td").first).to_have_text("18")


@on_desktop
def test_the_old_result_is_inert_while_a_new_question_runs(site):
    visit(site, RANKING)
    held(site, "**/table")
    field(site, "Topic").fill("bone loss")
    site.keyboard.press("Enter")
    expect(site.locator("#status")).to_have_text("Searching…")
    site.locator("td.target").first.click(force=True)
    assert not site.locator(".opened").count()
    release(site)
    expect_targets(site, "tamoxifen")
    expect(site.locator("#error")).to_be_hidden()


@on_phone
def test_papers_come_once_and_in_order_though_requests_fail_or_wait(site):
    visit(site, RANKING + "&view.open=trastuzumab")
    order, dates = site.get_by_label("Order of the papers"), site.locator("article .about")
    site.click("text=More papers")
    expect(dates).to_have_count(25)
    site.route("**/papers", lambda route: route.abort(), times=1)
    order.select_option("newest")
    expect(site.locator(".papers > header")).to_contain_text("cannot be reached")
    assert not dates.count()
    site.click("text=Try again >> nth=-1")
    expect(dates).to_have_text([re.compile("^2003")] * 5)
    held(site, "**/papers")
    site.click("text=More papers")
    order.select_option("earliest")
    release(site)
    expect(dates).to_have_count(5)
    site.click("text=More papers")
    expect(dates).to_have_count(25)
    texts = dates.all_inner_texts()
    assert len(set(texts)) == 25
    assert [text[:4] for text in texts] == ["2001"] * 14 + ["2002"] * 6 + ["2003"] * 5


def test_a_result_belongs_to_one_commit(site, client, update):
    visit(site, "#rank?key_phrase=yellow+fever&targets=drugs")
    before = int(joint_count(site, "quinine").inner_text())
    update()
    site.click("td.target >> text=quinine")
    expect(site.locator("#changed")).to_be_in_viewport()
    expect(site.locator("#corpus")).to_contain_text(f"{client.ask('info')['documents']:,} papers")
    assert not site.locator("article").count()
    with site.expect_response("**/download") as refused:
        site.click("#downloads >> text=CSV")
    assert refused.value.status == 409
    site.click("#changed button")
    expect(site.locator(".papers > header")).to_contain_text(f"5 of {before + 3} papers")
    with downloaded(site, "CSV").path().open() as stream:
        rows = {row["target"]: row["joint_count"] for row in csv.DictReader(stream)}
    assert rows["quinine"] == joint_count(site, "quinine").inner_text() == str(before + 3)
    expect(site.locator("#changed")).to_be_hidden()


def test_an_upload_says_what_it_is_and_offers_its_columns(site):
    def upload(name, content):
        file = {"name": name, "mimeType": "text/plain", "buffer": content}
        field(site, "What to rank, as a file").set_input_files(file)

    visit(site, RANKING)
    field(site, "What to rank").select_option(label="Upload a file…")
    said = site.locator(".targets .reading-of")
    for name, start in (("a.pdf", b"%PDF-1.4\n\xff"), ("a.xls", b"\xd0\xcf\x11\xe0\0")):
        upload(name, start)
        expect(said).to_contain_text(f"{name} is ")
        expect(said).to_contain_text("a table saved as .xlsx")
    upload("two.csv", b"dose,before,after\n1,aspirin,tamoxifen\n2,quinine,herceptin\n")
    expect(said).to_contain_text("choose it above")
    site.locator(".targets").get_by_label("Column of names").select_option("after")
    expect(said).to_contain_text("two.csv: 2 terms: tamoxifen, herceptin. Recognised: 2 drugs.")
    search(site)
    expect_targets(site, "herceptin", "tamoxifen")
    site.reload()
    expect_targets(site, "herceptin", "tamoxifen")
    held(site, "**/api/lists*")
    upload("one.txt", b"tamoxifen\n")
    site.click("#ask")
    release(site)
    expect_targets(site, "tamoxifen")
    assert "column" not in site.url


def test_a_timeline_plots_any_target_and_says_what_from_did(site):
    visit(site, "#timeline?key_phrase=breast+cancer&targets=drugs&since=2002")
    expect(site.locator("#answer")).to_contain_text("Papers before 2002 are not counted")
    key = site.locator(".key > span:has(i)")
    expect(key).to_have_text(["trastuzumab", "tamoxifen"])
    site.get_by_label("Filter rows").fill("tamox")
    expect(key).to_have_text(["tamoxifen"])
    site.get_by_label("year", exact=True).select_option("2008")
    site.locator("circle:has-text('in 2004')").click()
    expect(site.locator(".row:has([aria-expanded=true]) td").first).to_have_text("2004")
    expect(site.locator(".papers > header")).to_contain_text("5 of 9 papers")


@on_phone
def test_two_topics_are_compared(site):
    visit(site, RANKING + "&p_value=0.01")
    field(site, "Compared with").fill("bone loss")
    search(site)
    expect(site.locator(".bar")).to_have_text(
        ["trastuzumab66% against 0%", "tamoxifen100% against 19%"]
    )
    site.click(".bar >> text=tamoxifen")
    expect(site.locator("article h3")).to_have_text(["Tamoxifen and bone loss"] * 5)


@on_desktop
def test_a_back_test_and_its_command(site, run, workspace):
    visit(site, "#backtest?key_phrases.text=breast+cancer&targets=drugs&until=2005")
    expect(site.locator(".bar .name")).to_contain_text(["discover", "popularity"])
    config, _, command = site.locator("#command").text_content().rpartition("\n")
    subprocess.run(["sh", "-c", f"{config}\necho breast cancer > key_phrases.txt"], check=True)
    Path(workspace.name).symlink_to(workspace)
    assert downloaded(site, "TSV").path().read_text() == run(*shlex.split(command)[1:]).out


def test_the_ontology_keeps_its_place(site):
    visit(site, "#link?ontology=topics&method=literal")
    assert " of documents" not in site.locator(".methods p").text_content()
    site.fill("#search", "iron uptake")
    site.keyboard.press("Enter")
    expect(site.locator("#term h2")).to_have_text("iron uptake")
    expect(site.locator("#term h2")).to_be_in_viewport()
    noted = site.evaluate("JSON.stringify(history.state)")
    site.locator("article").last.scroll_into_view_if_needed()
    site.wait_for_function("noted => JSON.stringify(history.state) !== noted", arg=noted)
    site.reload()
    expect(site.locator("article").last).to_be_in_viewport()
    site.click("#tab-rank")
    site.click("#tab-link")
    expect(site.locator("#term h2")).to_have_text("iron uptake")
    expect(site.locator("#search")).to_have_value("iron uptake")


@on_desktop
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


@on_desktop
def test_with_no_list_terms_are_suggested(site):
    visit(site, "#rank?key_phrase=breast+cancer")
    site.click("td.target button")
    joint = site.locator("td[data-label='joint count']").first.inner_text()
    expect(site.locator(".papers > header")).to_contain_text(joint)


@on_phone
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
    visit(site, "#discover?source=aspirin&targets=drugs&until=2030&check_later=true")
    expect(alert).to_contain_text("nothing to check against; give an earlier “Until”")
    for status, advice in ((401, "Reload the page"), (502, "failed (502)")):
        site.route("**/table", lambda route, _, code=status: route.fulfill(status=code), times=1)
        visit(site, f"{RANKING}&top={status}")
        expect(alert).to_contain_text(advice)
    site.click("#error button")
    expect_targets(site, "trastuzumab", "tamoxifen")
    visit(site, "#evidence?target=aspirin&key_phrase=quinine&edits={cut")
    expect(site.locator(".shown")).to_have_text("0 rows")
    expect(site.locator("#downloads")).to_be_hidden()


def test_a_shared_link_asks_for_the_token_and_keeps_its_view(browser, client):
    with browser.new_page() as page:
        page.goto(client.address + RANKING + "&view.sort=target&view.filter=t&view.open=tamoxifen")
        page.get_by_label("Token").fill("wrong")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("not this server's")
        page.get_by_label("Token").fill(client.token)
        page.keyboard.press("Enter")
        expect_targets(page, "tamoxifen", "trastuzumab")
        expect(page.locator("article")).to_have_count(5)
        assert client.token not in page.url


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
        "filter": (lambda: site.fill(".tools input", chance.choice(["", "nin"])), ".tools"),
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
