"""The site's results: their plots, papers, names and downloads."""

import csv
import re
import shlex
import subprocess
from pathlib import Path
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect
from site_papers import RANKING
from site_steps import (
    downloaded,
    expect_targets,
    field,
    held,
    joint_count,
    release,
    search,
    visit,
)


@pytest.fixture(scope="module")
def workspace(site_workspace):
    return site_workspace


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
    site.locator(".names").get_by_label("herceptin").click()
    expect(joint_count(site, "trastuzumab")).to_have_text("25")
    site.get_by_label("Match trastuzumab: ogivri again").click()
    expect(joint_count(site, "trastuzumab")).to_have_text("31")
    site.go_back()
    expect(joint_count(site, "trastuzumab")).to_have_text("25")


def test_rows_and_names_stay_in_place_when_the_relations_come(site):
    held(site, "**/relations")
    visit(site, RANKING + "&view.sort=-rank&view.open=trastuzumab")
    key, names = site.locator(".key > span:has(i)"), site.locator(".names")
    place = "names => names.getBoundingClientRect().top + scrollY"
    before, waiting = names.evaluate(place), key.all_inner_texts()
    release(site)
    expect(key).to_have_text(["treats"])
    assert names.evaluate(place) == pytest.approx(before, abs=2)
    assert waiting == ["significant"]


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
    # Not `uncheck`, which looks at the box again, when the answer may have replaced it.
    site.get_by_label("ogivri (6)").click()
    expect(counts).to_have_text(["12", "6"])
    expect(site.locator(".cells tr:last-child td").first).to_have_text("18")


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


def test_papers_come_once_and_in_order_though_requests_fail_or_wait(site):
    visit(site, RANKING + "&view.open=trastuzumab")
    order, dates = site.get_by_label("Order of the papers"), site.locator("article .about")
    more = site.get_by_role("button", name="More papers")
    more.click()
    expect(dates).to_have_count(25)
    site.route("**/papers", lambda route: route.abort(), times=1)
    order.select_option("newest")
    expect(site.locator(".papers > header")).to_contain_text("cannot be reached")
    assert not dates.count()
    site.locator(".papers").get_by_role("button", name="Try again").click()
    expect(dates).to_have_text([re.compile("^2003")] * 5)
    held(site, "**/papers")
    more.click()
    order.select_option("earliest")
    release(site)
    expect(dates).to_have_count(5)
    more.click()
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


def test_two_topics_are_compared(site):
    visit(site, RANKING + "&p_value=0.01")
    field(site, "Compared with").fill("bone loss")
    search(site)
    expect(site.locator(".bar")).to_have_text(
        ["trastuzumab66% against 0%", "tamoxifen100% against 19%"]
    )
    site.click(".bar >> text=tamoxifen")
    expect(site.locator("article h3")).to_have_text(["Tamoxifen and bone loss"] * 5)


def test_a_back_test_and_its_command(site, run, workspace):
    visit(site, "#backtest?key_phrases.text=breast+cancer&targets=drugs&until=2005")
    expect(site.locator(".bar .name")).to_contain_text(["discover", "popularity"])
    config, _, command = site.locator("#command").text_content().rpartition("\n")
    subprocess.run(["sh", "-c", f"{config}\necho breast cancer > key_phrases.txt"], check=True)
    Path(workspace.name).symlink_to(workspace)
    assert downloaded(site, "TSV").path().read_text() == run(*shlex.split(command)[1:]).out
