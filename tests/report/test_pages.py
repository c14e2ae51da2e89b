"""The pages in headless Chromium. The `page` fixture fails on any request or script error."""

import json

import pandas as pd
import pytest

import litrank
from litrank.report import page as pages

MARKUP = "</script><script>alert(1)</script><img src=x>"
GENES = ["NANOG", "SOX2", MARKUP, "REST"]


@pytest.fixture(scope="module")
def workspace(indexed):
    texts = [("2003", f"Nanog marks a stem cell: {MARKUP}.")] * 12
    texts += [("2002", "SOX2 in a stem cell at rest")] * 300 + [("2002", "SOX2 alone")] * 100
    texts += [("2001", "Nanog alone")] * 3 + [("2001", "other")] * 5000
    texts += [("2009", "NANOG and the REST gene in a later stem cell")] * 30
    records = ({"id": str(n), "date": d, "title": t} for n, (d, t) in enumerate(texts, 1))
    return indexed(records, pmids=True)


def targets(page):
    return page.locator("td.target button").all_text_contents()


def opened(page, name):
    page.locator("td.target").get_by_text(name, exact=True).first.click()
    return page.locator(".opened").last


def test_a_row_opens_to_its_table_and_evidence(show, workspace):
    page = show(litrank.rank("stem cell", GENES, until=2004, workspace=workspace))
    assert page.locator("figure circle").count() == page.locator(".row").count()
    row = opened(page, "NANOG")
    cells = " ".join(row.locator(".cells td").all_text_contents())
    assert cells == "12 3 15 300 5,100 5,400 312 5,103 5,415"
    assert "The best 5 of 12 papers" in row.inner_text()
    assert row.locator("article").first.locator("mark").all_text_contents() == [
        "Nanog",
        "stem cell",
    ]
    assert row.locator("a").first.get_attribute("href") == "https://pubmed.ncbi.nlm.nih.gov/1/"
    assert "later stem" not in page.content()
    assert json.loads(page.locator("pre").text_content())["window"]["until"] == "2004"
    opened(page, "NANOG")
    assert page.locator(".opened").count() == 0


def test_markup_stays_text(show, workspace):
    page = show(litrank.rank(MARKUP, ["stem cell"], workspace=workspace))
    assert MARKUP in page.locator("h1").inner_text()
    assert MARKUP in opened(page, "stem cell").locator("h3").first.inner_text()
    assert (page.locator("script").count(), page.locator("img").count()) == (2, 0)


def test_a_papers_own_asterisks_stay_text(show, indexed):
    text = "Rates of 5** vs 7** (**p<0.01, ****p<0.0001) in stem cell lines, 2**3"
    folder = indexed([{"id": "1", "abstract": text}])
    passage = show(litrank.evidence("stem cell", "cell lines", workspace=folder)).locator(
        "td.passage"
    )
    assert passage.inner_text() == text
    assert "".join(passage.locator("mark").all_text_contents()) == "stem cell lines"


def test_a_column_of_the_users_keeps_its_small_numbers(show, workspace):
    genes = pd.DataFrame({"gene": ["NANOG"], "mean_count": [0.0002], "read_count": [12000]})
    page = show(litrank.rank("stem cell", genes, workspace=workspace))
    assert page.locator(".row td").all_text_contents()[-2:] == ["2.0e-04", "12,000"]


def test_sorting_and_filtering(show, workspace):
    table = litrank.rank("stem cell", GENES, until=2004, literal=True, workspace=workspace)
    assert list(table["p_value"]).count(0) == 2
    page = show(table)
    assert targets(page) == list(table["target"])
    page.get_by_role("button", name="p", exact=True).click()
    assert targets(page) == list(table.sort_values("log10_p")["target"])
    page.locator("thead th").nth(3).click(click_count=2)
    assert targets(page) == ["SOX2", "REST", "NANOG", MARKUP]
    page.get_by_role("searchbox").fill("nano")
    assert targets(page) == ["NANOG"]
    assert page.locator(".shown").inner_text() == "1 of 4 rows"


def test_numbers_beside_a_remark_sort_as_numbers(show, workspace, tmp_path):
    (tmp_path / "own.csv").write_text("gene,change\nNANOG,-1.7\nSOX2,n.d.\nREST,-12\n")
    page = show(litrank.rank("stem cell", tmp_path / "own.csv", all=True, workspace=workspace))
    page.get_by_role("button", name="change", exact=True).click()
    assert targets(page) == ["REST", "NANOG", "SOX2"]


def test_evidence_follows_the_options_of_its_result(show, workspace, tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "aliases.tsv").write_text("symbol\taliases\nNANOG\tENK\n")
    (tmp_path / "keys.tsv").write_text("K1\tprogenitor|stem cell\n")
    options = {"symbols": True, "synonyms": "aliases.tsv", "exclude": "retracted", "until": 2009}
    table = litrank.rank(
        None, ["REST", "ENK"], key_phrases="keys.tsv", workspace=workspace, **options
    )
    assert "hindsight" in caplog.text
    caplog.clear()
    monkeypatch.chdir(tmp_path.parent)
    page = show(table)
    assert not caplog.text
    assert opened(page, "REST").locator("mark").all_text_contents() == ["REST", "stem cell"] * 5
    assert opened(page, "ENK").locator("mark").first.inner_text() == "Nanog"


def test_no_page_is_made_once_the_index_has_changed(indexed, tmp_path):
    workspace = indexed([{"id": "1", "title": "a b"}])
    table = litrank.rank("a", ["b"], all=True, workspace=workspace)
    (tmp_path / "more.jsonl").write_text('{"id": "1", "title": "c"}\n')
    litrank.index(tmp_path / "more.jsonl", workspace=workspace)
    with pytest.raises(litrank.DataError, match="changed since"):
        litrank.save(table, tmp_path / "page.html")
    assert not (tmp_path / "page.html").exists()


def test_a_long_table_is_bounded_and_says_so(show, workspace, monkeypatch):
    monkeypatch.setattr(pages, "EVIDENCE_ROWS", 1)
    monkeypatch.setattr(pages, "MOST_ROWS", 19_000)
    genes = ["NANOG", "SOX2", *(f"G{number:05}" for number in range(19_100))]
    page = show(litrank.rank("stem cell", genes, all=True, workspace=workspace))
    assert "first 19,000 of 19,102 rows" in page.locator(".hint").inner_text()
    assert len(targets(page)) == 100
    assert opened(page, "NANOG").locator("article").count() == 5
    assert "holds no evidence" in opened(page, "SOX2").inner_text()
    page.locator(".more.rows").click()
    assert len(targets(page)) == 200
    page.get_by_role("searchbox").fill("g18997")
    assert targets(page) == ["G18997"]


def test_other_results_share_the_page(show, workspace):
    for table, plots in (
        (litrank.timeline("stem cell", GENES, workspace=workspace), 1),
        (litrank.discover("NANOG", ["stem cell"], GENES, paths=True, workspace=workspace), 1),
        (litrank.rank("nothing", GENES, workspace=workspace), 1),
        (litrank.check(GENES, workspace=workspace), 0),
        (litrank.evidence("Nanog", "stem cell", top=2, workspace=workspace), 0),
    ):
        page = show(table)
        assert (page.locator(".row").count(), page.locator("figure").count()) == (len(table), plots)
    assert page.locator("mark").first.inner_text() == "Nanog"
    assert (
        page.locator(".row a").first.get_attribute("href") == "https://pubmed.ncbi.nlm.nih.gov/1/"
    )


def test_the_page_of_experiments(show, workspace, tmp_path):
    for name in ("all_tfs.txt", "all_charlesdrugs.txt"):
        (tmp_path / name).write_text("NANOG\nSOX2\n")
    (tmp_path / "own.toml").write_text(
        'key_phrase = "stem cell"\ntargets = "all_tfs.txt"\nknown = ["SOX2"]\nuntil = 2004\n'
    )
    configs = ["embryonic-stem-cell", tmp_path / "own.toml"]
    page = show(litrank.reproduce(configs, lists=tmp_path, workspace=workspace))
    papers, own = page.locator("section").all()
    assert "too small to compare" in papers.locator(".warning").inner_text()
    papers.get_by_role("button", name="target", exact=True).dblclick()
    assert papers.locator(".published td:nth-child(2)").all_text_contents()[:2] == ["NANOG", "UTF1"]
    assert own.locator(".known .target").all_text_contents() == ["SOX2"]
    assert "average precision\t0.500\t1.000" in own.locator(".scores").inner_text()
    assert "The best 5 of 12 papers" in opened(page, "NANOG").inner_text()


def test_rows_open_by_keyboard_and_let_go_of_it(show, workspace):
    page = show(litrank.rank("stem cell", GENES, until=2004, workspace=workspace))
    page.locator("td.target button").first.focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    assert page.locator("[aria-expanded=true]").inner_text() == targets(page)[1]


@pytest.mark.parametrize("width", [390, 1280])
def test_an_opened_row_fits_the_screen(show, workspace, width):
    page = show(litrank.rank("stem cell|" + "x" * 300, GENES, workspace=workspace))
    page.set_viewport_size({"width": width, "height": 800})
    row = opened(page, "NANOG")
    page.locator(".scroll").evaluate("table => table.scrollLeft = 1000")
    for part in (row.locator(".cells"), row.locator("article").first):
        box = part.bounding_box()
        assert 0 <= box["x"] < box["x"] + box["width"] <= width
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_filters_put_an_exact_match_first_and_survive_back(show, workspace):
    keys = ["stem cell", "alone"]
    page = show(
        litrank.rank(None, ["SOX2", "SOX"], key_phrases=keys, all=True, workspace=workspace)
    )
    page.get_by_label("key phrase").select_option("alone")
    assert targets(page) == ["SOX2", "SOX"]
    page.get_by_role("searchbox").fill("sox")
    page.goto("about:blank")
    page.go_back()
    assert page.get_by_role("searchbox").input_value() == "sox"
    assert targets(page) == ["SOX", "SOX2"]
    assert page.locator(".weak .target button").all_text_contents() == ["SOX"]
    assert {"ratio low", "fdr"} <= set(page.locator(".meanings dt").all_text_contents())


def test_a_timeline_holds_the_papers_of_each_year_though_it_was_sorted_again(show, workspace):
    table = litrank.timeline("stem cell", ["NANOG", "SOX2"], workspace=workspace)
    page = show(table.sort_values("year", ascending=False).reset_index(drop=True))
    for year, papers in (("2003", 12), ("2009", 42)):
        page.get_by_label("year", exact=True).select_option(year)
        assert f"The best 5 of {papers} papers" in opened(page, "NANOG").inner_text()


def test_a_discovery_holds_both_legs(show, workspace):
    options = {"until": 2004, "workspace": workspace}
    page = show(litrank.discover("NANOG", ["stem cell"], ["SOX2"], **options))
    assert page.locator("td.via").inner_text() == "stem cell (100%)"
    assert "A is “NANOG”" in page.locator(".introduction").inner_text()
    legs = opened(page, "SOX2").locator(".leg")
    legs.last.locator("article").first.wait_for()
    first_rows = [leg.locator(".cells td").all_text_contents()[:3] for leg in legs.all()]
    assert first_rows == [["12", "300", "312"], ["300", "100", "400"]]
    marks = legs.locator("article:first-child mark").all_text_contents()
    assert marks == ["Nanog", "stem cell", "SOX2", "stem cell"]


@pytest.mark.parametrize("paths", [False, True])
def test_a_b_term_may_contain_the_separator_of_its_column(show, workspace, paths):
    via = ["a stem; cell", "cell"]
    table = litrank.discover("NANOG", via, ["SOX2"], until=2004, paths=paths, workspace=workspace)
    assert list(table["via"]) == (via if paths else ['"a stem; cell"; cell'])
    row = opened(show(table), "SOX2")
    row.locator(".leg").last.locator("article").first.wait_for()
    titles = [f"NANOG → {name} → SOX2: 50% of the score" for name in via[: 1 if paths else 2]]
    assert row.locator("summary").all_text_contents()[:-1] == titles
    marks = row.locator(".leg article:first-child mark").all_text_contents()
    assert marks == ["Nanog", "a stem cell", "SOX2", "a stem cell"]


def test_a_page_shows_the_best_of_the_papers_that_it_reads(show, indexed, monkeypatch):
    apart = [{"id": f"a{n}", "date": "2000", "abstract": "Fever. Quinine."} for n in range(6)]
    folder = indexed([*apart, {"id": "b", "date": "2010", "abstract": "Quinine for fever."}])
    table = litrank.rank("fever", ["quinine"], all=True, workspace=folder)
    for searched in (7, 6):
        monkeypatch.setattr(pages, "EVIDENCE_SEARCHED", searched)
        first = opened(show(table), "quinine").locator("article").first.inner_text()
        assert ("Quinine for fever" in first) == (searched == 7)


@pytest.mark.parametrize("key", ["stem cell", "nothing"])
def test_the_methods_say_what_was_counted_even_if_nothing_was_found(show, workspace, key):
    options = {"until": 2004, "exclude": "reviews", "workspace": workspace}
    page = show(litrank.rank(key, ["NANOG", "SOX2", "NANOG"], **options))
    methods = page.locator(".methods p").text_content()
    for fact in ("5,415 documents", "end of 2004", "excluded reviews", "the 2 terms", f"“{key}”"):
        assert fact in methods


def test_a_plot_follows_the_width_and_the_filter_and_the_address_keeps_the_view(show, workspace):
    page = show(litrank.rank("stem cell", GENES, until=2004, workspace=workspace))
    page.set_viewport_size({"width": 390, "height": 800})
    page.wait_for_function("() => document.querySelector('svg').width.baseVal.value < 390")
    page.get_by_role("searchbox").fill("sox, nanog")
    page.get_by_role("button", name="target", exact=True).dblclick()
    assert sorted(page.locator("circle").all_text_contents()) == ["NANOG", "SOX2"]
    page.locator("circle:has-text('SOX2')").click(force=True)
    page.reload()
    assert targets(page) == ["SOX2", "NANOG"]
    assert page.locator("[aria-expanded=true]").all_text_contents() == ["SOX2"]


def test_a_timeline_plots_an_early_leader_and_any_row_that_is_opened(show, indexed):
    names = [f"later{letter}" for letter in "abcdefghij"]
    papers = [("2000", "early fever")] + [("2009", "early")] * 9
    papers += [("2009", f"{name} fever") for name in names]
    folder = indexed({"id": str(n), "date": d, "title": t} for n, (d, t) in enumerate(papers))
    table = litrank.timeline("fever", ["early", *names], all=True, workspace=folder)
    last = table.query("year == 2009 and target != 'early'")["target"].iloc[-1]
    assert "early" in [each.get_text() for each in litrank.plot(table).axes[0].legend_.texts]
    page = show(table)
    plotted = page.locator(".key > span:has(i)").all_text_contents
    assert ("early" in plotted(), last in plotted()) == (True, False)
    page.locator("td.target").get_by_text(last).last.click()
    assert last in plotted()


def test_a_heat_map_and_a_contrast_open_their_rows(show, workspace):
    page = show(litrank.rank(None, GENES, key_phrases=["stem cell", "alone"], workspace=workspace))
    page.locator(".heat tr:has-text('NANOG') .choosable").click()
    assert "5 of 42 papers" in page.locator(".opened").inner_text()
    page = show(
        litrank.rank("stem cell", ["rest"], versus="alone", literal=True, workspace=workspace)
    )
    page.locator(".bar").click()
    assert "5 of 330 papers" in page.locator(".opened").inner_text()


def test_a_discovery_holds_the_later_papers_or_says_that_there_are_none(show, workspace):
    options = {"until": 2004, "check_later": True, "literal": True, "workspace": workspace}
    page = show(litrank.discover("NANOG", ["stem cell"], ["REST"], **options))
    opened(page, "REST").get_by_text("in later papers: 30 shared").click()
    page.get_by_text("the REST gene in a later stem cell").first.wait_for()
    assert "No later paper" not in page.inner_text("main")
    page = show(litrank.discover("NANOG", ["stem cell"], ["SOX2"], **options))
    assert "No later paper names any" in page.inner_text("main")
