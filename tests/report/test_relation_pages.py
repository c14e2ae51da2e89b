"""Relations on a saved page and on the site, neither of which is asked for them."""

import pandas as pd
import pytest
from drug_papers import MARKUP, records, with_vocabularies
from playwright.sync_api import expect
from site_steps import held, release, visit

import litrank
from litrank.report import relations

OPTIONS = {"until": 2005, "all": True}


@pytest.fixture(scope="module")
def workspace(indexed):
    return with_vocabularies(indexed(records()))


def check_relations(page):
    expect(page.locator(".row .badge")).to_have_count(3)
    page.get_by_label("relation", exact=True).select_option("causes")
    expect(page.locator("td.target button")).to_have_text(["quellin"])
    page.locator("td.target button").click()
    page.click(".legend >> text=What the badges mean")
    expect(page.locator(".legend dd").nth(1)).to_contain_text("as a cause")
    expect(page.locator(".reading dd")).to_have_text(["8", "6", "2"])
    expect(page.locator(".reading blockquote")).to_contain_text(f"quellin-induced gout {MARKUP}")
    expect(page.locator("article .badge").first).to_have_text("cause")
    page.get_by_label("relation", exact=True).select_option("treats")
    page.locator("td.target button").click()
    expect(page.locator(".reading")).to_contain_text("Papers read: 30, a fixed sample of the 70")


@pytest.mark.parametrize("asked", [False, True])
def test_a_page_shows_relations_and_filters_by_them(show, workspace, asked):
    page = show(litrank.rank("gout", "drugs", relations=asked, workspace=workspace, **OPTIONS))
    check_relations(page)
    assert "a fixed sample of 30" in page.content()


def test_rows_past_the_limit_say_that_they_were_not_read(show, workspace, monkeypatch):
    monkeypatch.setattr(relations, "MOST_READ", 1)
    page = show(litrank.rank("gout", "drugs", workspace=workspace, **OPTIONS))
    assert page.locator(".row .badge").all_text_contents()[1:] == ["not read"] * 4


def test_other_pairs_have_no_relations_whatever_the_users_columns_are_called(show, workspace):
    own = pd.DataFrame({"name": ["survey"], "label": ["up"], "relation": ["causes"]})
    page = show(litrank.rank("gout", own, column="name", workspace=workspace, **OPTIONS))
    assert "labelled" not in page.locator(".methods p").text_content()
    assert page.locator("td.target").count() == 1
    assert page.get_by_label("relation", exact=True).count() == 0


def test_a_page_of_evidence_filters_by_label(show, workspace):
    page = show(litrank.evidence("quellin", "gout", workspace=workspace))
    page.get_by_label("label", exact=True).select_option("denies cause")
    expect(page.locator("td.passage")).to_have_text(["Quellin did not cause gout."] * 2)


def test_the_plot_is_coloured_by_relation(workspace):
    table = litrank.rank("gout", "drugs", relations=True, workspace=workspace, until=2005)
    [axes] = litrank.plot(table).axes
    points = {each.get_label(): len(each.get_offsets()) for each in axes.collections}
    assert points == table["relation"].fillna("no verdict").value_counts().to_dict()
    assert len({tuple(each.get_facecolor()[0]) for each in axes.collections}) == len(points) > 2


def test_the_site_fills_them_in_after_the_table(site):
    held(site, "**/relations")
    visit(site, "#rank?key_phrase=gout&targets=drugs&until=2005&all=true")
    expect(site.get_by_text("reading…")).to_have_count(6)
    release(site)
    check_relations(site)
    expect(site.locator("figure .key")).to_contain_text("treats")
    assert "a fixed sample of 30" in site.locator(".methods p").text_content()
