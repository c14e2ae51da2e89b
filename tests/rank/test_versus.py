import pytest
from oracle import counts_of
from pandas.testing import assert_frame_equal

import litrank

TITLES = {
    "ileitis nod2": 30,
    "ileitis tnf": 40,
    "colitis tnf": 50,
    "colitis pouchitis": 35,
    "colitis nod2": 2,
    "ileitis colitis nod2 together": 25,
    "other": 300,
}
TARGETS = ["nod2", "tnf", "pouchitis"]


@pytest.fixture(scope="module")
def index(indexed):
    titles = [title.replace(" ", ", ") for title, copies in TITLES.items() for _ in range(copies)]
    with litrank.open(indexed({"id": str(n), "title": t} for n, t in enumerate(titles))) as index:
        yield index


def test_each_side_is_ranked_on_the_papers_that_name_just_one(index):
    found = index.rank("ileitis", TARGETS, versus="colitis")
    assert list(found["key_phrase"]) == ["ileitis", "colitis"]
    assert counts_of(found) == {"nod2": (30, 32, 70, 157), "pouchitis": (35, 35, 87, 157)}
    within = "(ileitis AND NOT colitis) OR (colitis AND NOT ileitis)"
    same = index.rank(None, TARGETS, key_phrases=["ileitis", "colitis"], within=within, all=True)
    assert_frame_equal(index.rank("ileitis", TARGETS, versus="colitis", all=True), same)


def test_terms_are_found_for_both_sides(index):
    assert list(index.rank("ileitis", versus="colitis")["target"]) == ["nod2", "pouchitis"]


@pytest.mark.parametrize(
    ("key_phrase", "options", "cause"),
    [
        ("ileitis", {"versus": "Ileitis"}, "'ileitis' without 'Ileitis'"),
        ("colitis", {"versus": "pouchitis"}, "'pouchitis' without 'colitis'"),
        (None, {"versus": "colitis", "key_phrases": ["ileitis"]}, "compares two terms"),
    ],
)
def test_what_cannot_be_compared_is_refused(index, key_phrase, options, cause):
    with pytest.raises(litrank.LitrankError, match=cause):
        index.rank(key_phrase, TARGETS, **options)


def test_a_page_shows_both_sides_and_only_the_counted_papers(index, page, tmp_path):
    found = index.rank("ileitis", TARGETS, versus="colitis")
    bars = [[bar.get_width() for bar in axes.patches] for axes in litrank.plot(found).axes]
    assert bars == [pytest.approx([30 / 70, 2 / 87]), pytest.approx([35 / 87, 0])]
    litrank.save(found, tmp_path / "page.html")
    assert "nod2, together" not in (tmp_path / "page.html").read_text()
    page.goto((tmp_path / "page.html").as_uri())
    assert (
        "just one of “ileitis” (70) and “colitis” (87)" in page.locator(".methods").text_content()
    )
    page.locator("td.target").get_by_text("pouchitis").click()
    row = page.locator(".opened")
    assert row.locator(".cells th").all_text_contents()[1:3] == ["colitis", "ileitis"]
    assert row.locator(".chance").inner_text() == "35 papers, where 19.4 would be expected"
    assert row.locator("article").first.locator("mark").all_text_contents() == [
        "colitis",
        "pouchitis",
    ]
