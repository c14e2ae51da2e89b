"""The page of `link`, in a browser."""

import pytest
import topics

import litrank

HOSTILE = "</script><img src=x onerror=alert(1)> & {{ 7 }}"


@pytest.fixture(scope="module")
def place(indexed, tmp_path_factory):
    records = topics.records()
    records[0]["title"] += " " + HOSTILE
    ontology = tmp_path_factory.mktemp("ontology") / "topics.obo"
    text = topics.obo().replace('def: "Of', f'def: "{HOSTILE} Of', 1)
    synonym = 'name: iron uptake\nsynonym: "Ferric-ion import" RELATED []\n'
    ontology.write_text(text.replace("name: iron uptake\n", synonym))
    return {"workspace": indexed(records), "ontology": ontology}


@pytest.fixture
def browse(page, place, tmp_path):
    def browse(query=None, **options):
        table = litrank.link(query, **place, page=tmp_path / "browse.html", **options)
        page.goto((tmp_path / "browse.html").as_uri())
        return table

    return browse


def choose(page, name):
    page.fill("#search", name.upper())
    page.keyboard.press("Enter")
    page.wait_for_selector(f"#term h2:text-is('{name}')")


def shown_ids(page):
    return [text.split()[1] for text in page.locator("article .about").all_inner_texts()]


@pytest.mark.parametrize("method", ["default", "paper", "literal"])
def test_a_term_shows_its_abstracts_in_order(page, browse, method):
    table = browse(method=method, top=12)
    assert page.inner_text("#term h2") in topics.NAMES
    assert set(page.locator("#found a").all_inner_texts()) == set(topics.NAMES)
    choose(page, "axon guidance")
    expected = table[table["name"] == "axon guidance"]
    assert page.inner_text(".definition") == "Of j3x0 j3x1 j3x2."
    assert shown_ids(page) == list(expected["id"])
    assert page.locator("article .match").all_inner_texts() == list(expected["match"])
    marked = page.locator("article:has(.match.literal) mark:not(.related)").all_inner_texts()
    assert set(marked) == {"axon", "guidance"}
    assert page.inner_text("#tree .chosen a") == "axon guidance"


def test_semantic_links_mark_the_topics_words(page, browse):
    browse()
    choose(page, "iron uptake")
    words = page.locator("article:has(.match.semantic) mark").all_inner_texts()
    assert len(words) > 20
    assert sum(word in topics.jargon(5) for word in words) > 0.9 * len(words)


def test_counts_are_distinct_papers_over_is_a_and_part_of(page, browse):
    table = browse(top=40)
    below = {"heart contraction": "01", "odds": "013579", "everything": "0123456789"}
    for name, members in below.items():
        papers = set(table[table["go_id"].str[2:].isin(list(members))]["id"])
        choose(page, name)
        assert page.inner_text("#found .chosen .count") == str(len(papers))
        while page.locator(".more").count():
            page.locator(".more").first.dispatch_event("click")
        assert sorted(shown_ids(page)) == sorted(papers)


def test_the_tree_opens_and_closes(page, browse):
    browse()
    page.click("[aria-label='Terms below everything']")
    assert page.locator("#tree a:visible").all_inner_texts() == ["everything"]
    page.click("[aria-label='Terms below everything']")
    page.click("#tree a:text-is('odds')")
    page.wait_for_selector("#term h2:text-is('odds')")


def test_text_stays_text(page, browse):
    browse(top=12)
    choose(page, "cilium assembly")
    assert page.inner_text(".definition").startswith(HOSTILE)
    assert any(HOSTILE in title for title in page.locator("article h4").all_inner_texts())
    browse("<img src=y>")
    assert page.inner_text("h1") == "<img src=y>"
    assert "No paper is linked" in page.inner_text("#term")
    assert not page.locator("img").count()


def test_too_many_links_are_counted_but_not_all_listed(page, browse, monkeypatch, caplog):
    monkeypatch.setattr("litrank.report.browse.MOST_LINKS", 75)
    browse(top=30)
    choose(page, "bone resorption")
    assert "(30; the best 7 are listed)" in page.inner_text("#term h3")
    assert "best 7" in caplog.text


def test_the_command_writes_the_page(run, place, tmp_path):
    arguments = ["link", "-w", place["workspace"], "--ontology", place["ontology"]]
    assert run(*arguments, "-o", "browse.html").out == ""
    assert run(*arguments, "--format", "html").out == (tmp_path / "browse.html").read_text()


def test_search_knows_synonyms_and_an_unknown_id_says_so(page, browse):
    browse(method="literal", terms=["iron uptake", "no such term"])
    page.fill("#search", "ferric-ION")
    assert page.locator("#found a").all_inner_texts() == ["iron uptake"]
    assert "no such term" in page.inner_text(".notices")
    page.goto(page.url.partition("#")[0] + "#GO:404%")
    page.wait_for_selector("#term h2:text-is('GO:404%')")
    assert "No paper here" in page.inner_text("#term")


def test_the_lists_are_one_tab_stop_each_and_a_term_opens_at_its_heading(page, browse):
    browse(method="literal")
    page.set_viewport_size({"width": 390, "height": 700})
    page.focus("#search")
    for key in ("Tab", "Tab", "Home", "ArrowLeft", "ArrowRight", "ArrowDown"):
        page.keyboard.press(key)
    name = page.inner_text("#tree ul a:focus")
    page.keyboard.press("Enter")
    heading = page.wait_for_selector(f"#term h2:text-is('{name}'):focus")
    assert -1 <= heading.bounding_box()["y"] < 50


@pytest.mark.parametrize("width", [390, 1280])
def test_back_and_reload_keep_the_place(page, browse, width):
    def place():
        top = page.locator("article").nth(25).bounding_box()["y"]
        return page.inner_text("#term h2"), page.input_value("#search"), shown_ids(page), round(top)

    page.set_viewport_size({"width": width, "height": 700})
    browse(top=40)
    choose(page, "odds")
    page.click("#term .more")
    link = page.locator("article").nth(25).get_by_role("link").last
    link.focus()
    before, name = place(), link.inner_text()
    assert len(before[2]) == 40
    page.keyboard.press("Enter")
    page.wait_for_selector(f"#term h2:text-is('{name}'):focus")
    page.fill("#search", "another search")
    page.go_back()
    page.wait_for_selector("article:nth-of-type(26):focus")
    assert place() == before
    page.reload()
    assert place() == before


def test_more_moves_the_focus_to_the_first_new_paper(page, browse):
    browse(top=50)
    choose(page, "axon guidance")
    for first in (21, 41):  # The second time, the button goes.
        page.press("#term .more", "Enter")
        assert page.locator(f"article:nth-of-type({first}):focus").count() == 1


LABELS = {
    "lysosome": [],
    "lysosomal lumen": [],
    "NF-kappaB signaling": [],
    "Lewy body": [],
    "motile cilia": [],
    "cilium": [],
    "tumor necrosis": [],
    "Alzheimer disease": [],
    "type II diabetes": [],
    "IL-6 production": [],
    "Sjögren syndrome": [],
    "tooth": [],
    "Abnormal ear": [],
    "Hearing impairment": ["is_a: Abnormal_ear", 'synonym: "Deafness" EXACT []'],
    "Seizure": ['synonym: "epileptic attack" RELATED []'],
}


@pytest.fixture(scope="module")
def real_words(indexed, tmp_path_factory):
    """A page of each term's best papers. Paper n has the n-th text, among filler."""
    texts = [
        "Deafness",
        "Their teeth",
        "Epileptic attacks",
        "Necrosis of tumors",
        ", ".join(LABELS),
    ]
    records = topics.records()[-40:]
    records += [{"id": f"p{n}", "title": text} for n, text in enumerate(texts)]
    folder = tmp_path_factory.mktemp("real_words")
    stanzas = (
        "\n".join(["[Term]", f"id: {name.replace(' ', '_')}", f"name: {name}", *lines, ""])
        for name, lines in LABELS.items()
    )
    (folder / "terms.obo").write_text("".join(stanzas))
    options = {"ontology": folder / "terms.obo", "page": folder / "page.html", "top": 45}
    litrank.link(workspace=indexed(records), **options)
    return options["page"].read_bytes()


@pytest.fixture
def real_page(page, real_words, tmp_path):
    (tmp_path / "page.html").write_bytes(real_words)
    page.goto((tmp_path / "page.html").as_uri())
    return page


def test_search_follows_the_rules_for_names(real_page):
    for name, typed in {
        "lysosome": ["lysosomes", "Lysosome"],
        "NF-kappaB signaling": ["NF-κB", "NFκB", "NF-kB", "nfkb", "NF kappa B", "signalling"],
        "Lewy body": ["Lewy bodies"],
        "cilium": ["cilia"],
        "motile cilia": ["motile cilium"],
        "tumor necrosis": ["tumours"],
        "Alzheimer disease": ["Alzheimer’s disease", "alzheimers"],
        "type II diabetes": ["type 2 diabetes", "diabetes, type II"],
        "IL-6 production": ["IL6"],
        "Sjögren syndrome": ["Sjögren's", "sjogren"],
        "Hearing impairment": ["deaf"],
    }.items():
        for text in typed:
            real_page.fill("#search", text)
            assert real_page.locator("#found a").all_inner_texts()[:1] == [name], text
    real_page.fill("#search", "zygo(spore")
    assert "Only the terms that have papers" in real_page.inner_text("#found")


def test_every_link_shows_its_reason(real_page):
    for name, id, reason, marked in [
        (
            "Abnormal ear",
            "p0",
            "names “deafness”, a synonym of Hearing impairment, a term",
            "Deafness",
        ),
        ("Hearing impairment", "p0", "names “deafness”, a synonym of this term", "Deafness"),
        ("tooth", "p1", "names this term", "teeth"),
        ("Seizure", "p2", "has the words of “epileptic attack”, a synonym", "Epileptic attacks"),
        ("tumor necrosis", "p3", "has the words of this term", "Necrosis tumors"),
        ("tumor necrosis", "p0", "by its score alone", ""),
    ]:
        choose(real_page, name)
        while real_page.locator(".more").count():
            real_page.locator(".more").first.dispatch_event("click")
        paper = real_page.locator("article").nth(shown_ids(real_page).index(id))
        assert reason in paper.locator(".reason").inner_text()
        assert paper.locator("mark:not(.related)").all_inner_texts() == marked.split()
    assert "names the term" in real_page.inner_text(".legend")


@pytest.mark.parametrize(("width", "room"), [(390, 390), (850, 850), (850, 480), (1280, 1280)])
def test_the_papers_have_room(real_page, width, room):
    """On the site, a form takes part of the width."""
    real_page.set_viewport_size({"width": width, "height": 800})
    real_page.add_style_tag(content=f"body {{ width: {room}px }}")
    assert real_page.locator("article").first.bounding_box()["width"] > min(room - 40, 480)
    assert real_page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_known_ontology_goes_by_its_name(page, place, tmp_path):
    (tmp_path / "hp.obo").write_text(topics.obo().replace("T:", "HP:"))
    ontology = {"ontology": tmp_path / "hp.obo"}
    litrank.link(**place | ontology, method="literal", page=tmp_path / "page.html")
    page.goto((tmp_path / "page.html").as_uri())
    assert "terms of the Human Phenotype Ontology ·" in page.inner_text("header")
