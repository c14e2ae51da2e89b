"""`link` on a synthetic collection, whose topics are known."""

import io
import shutil
from collections import Counter

import numpy as np
import pandas as pd
import pytest
import Stemmer
import topics
from link_quality import meaningless_ontology
from scipy.sparse import random_array
from scipy.stats import false_discovery_control

import litrank
from litrank.ingesting.corpus.document import Document
from litrank.linking import default, linker
from litrank.linking.latent import decompose
from litrank.linking.linker import Linker
from litrank.linking.paper import r_test
from litrank.linking.settings import Settings
from litrank.open_index import links as linking

RECORDS = topics.records()
SIZE = len(RECORDS)
TEXTS = {record["id"]: f"{record['title']} | {record['abstract']}" for record in RECORDS}


@pytest.fixture(scope="module")
def place(indexed, tmp_path_factory):
    ontology = tmp_path_factory.mktemp("ontology") / "topics.obo"
    ontology.write_text(topics.obo())
    return {"workspace": indexed(RECORDS), "ontology": ontology}


@pytest.fixture
def command(run, place):
    def command(*arguments, code=0):
        where = ["-w", place["workspace"], "--ontology", place["ontology"]]
        return run("link", *where, *arguments, code=code)

    return command


def test_default_finds_each_topic_and_says_how(place):
    table = litrank.link(**place)
    assert list(table)[:5] == ["go_id", "name", "id", "score", "p_value"]
    topic, number = (table["id"].str.split("-").str[part] for part in (0, 1))
    assert (table["go_id"] == "T:" + topic).mean() > 0.9
    right = table["go_id"] == "T:" + topic
    assert right.sum() > 0.95 * len(topics.NAMES) * (topics.PAPERS_PER_TOPIC - 1)
    expected = np.select([number.astype(int) < 6, number == "6"], ["literal", "words"], "semantic")
    assert (table["match"] == expected)[right].all()
    assert (table.groupby("go_id")["score"].diff().dropna() <= 0).all()
    assert table.attrs["provenance"]["ontology"]["file"] == "topics.obo"


def test_a_link_needs_the_name_or_else_a_labels_words_and_a_high_score(place, monkeypatch):
    every = litrank.link(**place, top=SIZE + 1)
    assert set(every.groupby("go_id").size()) == {SIZE}
    expected = every.groupby("go_id")["p_value"].transform(false_discovery_control)
    np.testing.assert_allclose(every["q_value"], expected, rtol=2e-3)

    def has_words(link):
        text, topic = TEXTS[link.id], int(link.go_id[2:])
        return {*link.name.split()} <= {*text.split()} or topics.synonym(topic) in text

    leaves = [f"T:{topic}" for topic in range(2, 10)]
    every = every[every["go_id"].isin(leaves)]
    named = np.array([link.name in TEXTS[link.id] for link in every.itertuples()])
    supported = np.array([has_words(link) for link in every.itertuples()])
    sizes = set()
    middle = every["score"][supported & ~named].median()
    for alpha, least_score in ((1e-9, 0), (0.3, middle), (0.3, 0)):
        monkeypatch.setattr(default, "LEAST_SCORE", least_score)
        high = (every["p_value"] <= alpha) & (every["score"] >= least_score)
        kept = every[named | (supported & high)].reset_index(drop=True)
        pd.testing.assert_frame_equal(litrank.link(**place, terms=leaves, alpha=alpha), kept)
        sizes.add(len(kept))
    assert len(sizes) == 3 and (high & ~supported).any()


def test_a_topics_own_term_stands_out_against_the_background(place):
    table = litrank.link("axon", **place)
    assert table.attrs["provenance"]["background"] == SIZE - 7
    assert set(table["go_id"]) == {"T:3"}
    assert set(table["id"]) == {f"3-{number}" for number in range(7)}
    assert (table["p_value"] < 0.001).all()


def test_later_papers_and_the_order_of_indexing_change_nothing(place, indexed, monkeypatch):
    monkeypatch.setattr(linking, "BACKGROUND_DOCUMENTS", 100)
    earlier = indexed([record for record in RECORDS[::-1] if record["date"] <= "2008"])
    tables = [
        litrank.link("j3x0", ontology=place["ontology"], workspace=workspace, until=2008, top=5)
        for workspace in (place["workspace"], earlier)
    ]
    assert len(tables[0]) > 20 and tables[0].attrs["provenance"]["background"] == 100
    pd.testing.assert_frame_equal(*tables, check_exact=True)


@pytest.mark.parametrize("method", ["paper", "literal"])
def test_the_other_methods_have_no_background(place, method):
    table = litrank.link("j3x0|j4x0|j5x0", **place, method=method)
    assert table.attrs["provenance"]["background"] == 0


def test_meaningless_terms_are_calibrated():
    documents = [Document(r["id"], abstract=[r["abstract"]]) for r in RECORDS]
    ontology = meaningless_ontology(documents, 200, seed=0)
    links = Linker(documents, ontology, Settings(top=SIZE)).links()
    assert 0.02 < (links.p_values < 0.05).mean() < 0.07


@pytest.mark.parametrize("method", ["default", "paper", "literal"])
def test_a_term_does_not_depend_on_the_others(place, method):
    whole = litrank.link(**place, method=method, top=5)
    part = litrank.link(**place, method=method, top=5, terms=["T:7", "Lipid storage"])
    expected = whole[whole["go_id"].isin(["T:2", "T:7"])].reset_index(drop=True)
    assert len(part) == 10
    pd.testing.assert_frame_equal(part, expected, atol=2e-4)


def test_definitions_below_a_term_speak_for_it(place, tmp_path):
    def best(definition):
        (path := tmp_path / "own.obo").write_text(
            "[Term]\nid: A:1\nname: axon lipid\n"
            f'[Term]\nid: A:2\nname: zygospore\nis_a: A:1\ndef: "{definition}" []\n'
        )
        table = litrank.link(workspace=place["workspace"], ontology=path, terms=["A:1"], top=5)
        return {id.split("-")[0] for id in table["id"]}

    assert (best("storage"), best("guidance")) == ({"2"}, {"3"})


def test_seed_decides_the_bytes(command):
    first = command("--top", 40).out
    assert first == command("--top", 40).out != command("--top", 40, "--seed", 1).out


def test_literal_is_the_phrase(place):
    table = litrank.link(**place, method="literal")
    assert list(zip(table["name"], table["id"], strict=True)) == [
        (name, record["id"])
        for name in topics.NAMES
        for record in RECORDS
        if name in record["abstract"]
    ]


def test_paper_scores_follow_the_equations(place):
    stem = Stemmer.Stemmer("porter").stemWords
    texts = (f"{r['title']} {r['abstract']}".replace(" of ", " ") for r in RECORDS)
    tf = pd.DataFrame([Counter(stem(text.split())) for text in texts]).fillna(0).T
    idf = np.log(SIZE / (tf > 0).sum(axis=1))
    u, s, vt = np.linalg.svd((tf / tf.max()).mul(idf, axis=0), full_matrices=False)
    query = (idf * tf.index.isin(stem(["axon", "guidance"]))).to_numpy() @ u[:, :10] / s[:10]
    cosines = query @ vt[:10] / np.linalg.norm(query) / np.linalg.norm(vt[:10], axis=0)
    table = litrank.link(**place, method="paper", terms=["T:3"], top=SIZE, dimensions=10)
    scores = table.set_index("id")["score"][[record["id"] for record in RECORDS]]
    np.testing.assert_allclose(scores, cosines, atol=1e-3)


def test_paper_links_what_passes_the_r_test(place):
    links = litrank.link(**place, method="paper", terms=["T:3"])
    every = litrank.link(**place, method="paper", terms=["T:3"], top=SIZE)
    assert list(links["id"]) == list(every["id"][every["p_value"] < 0.05])
    assert {f"3-{number}" for number in range(12)} <= set(links["id"])


def test_r_test_follows_its_description():
    random = np.random.default_rng(0)
    ranks = np.array(
        [(np.arange(30) + random.normal(0, 9, 30)).argsort().argsort() for _ in range(25)]
    )
    medians = np.median(ranks, axis=0)
    pool = ranks[:, sorted(range(30), key=medians.__getitem__)[15:]]
    expected = [(pool <= median).mean() for median in medians]
    np.testing.assert_allclose(r_test(ranks.T[None])[0], expected, rtol=1e-6)


def test_large_collections_get_nearly_the_exact_decomposition():
    random = np.random.default_rng(0)
    factors = random_array((3000, 12), density=0.1, rng=random, dtype=np.float32)
    matrix = factors @ random_array((12, 150), density=0.2, rng=random, dtype=np.float32)
    matrix = (matrix + 0.05 * random_array((3000, 150), rng=random, dtype=np.float32)).tocsr()
    vectors, values = decompose(matrix, 10, random)
    exact_vectors, exact_values, _ = np.linalg.svd(matrix.toarray(), full_matrices=False)
    np.testing.assert_allclose(values, exact_values[:10], rtol=1e-3)
    np.testing.assert_allclose(abs((vectors * exact_vectors[:, :10]).sum(axis=0)), 1, atol=1e-2)


def test_query_and_window_choose_the_documents(place):
    table = litrank.link("j0x1|j1x1|j2x1|j3x1|j4x1", **place, until=2008, terms=["T:0"], top=SIZE)
    assert set(table["id"]) == {
        record["id"]
        for record in RECORDS
        if record["date"] <= "2008"
        and {f"j{n}x1" for n in range(5)} & {*f"{record['title']} {record['abstract']}".split()}
    }


@pytest.mark.parametrize("method", ["default", "paper"])
def test_terms_that_cannot_be_linked_are_reported(command, tmp_path, method):
    (tmp_path / "terms.txt").write_text("T:0\nT:old\nT:none\nzygospore\n")
    result = command("--terms", "terms.txt", "--top", 3, "--method", method)
    assert set(pd.read_csv(io.StringIO(result.out), sep="\t")["go_id"]) == {"T:0"}
    for words in ("'T:old' is obsolete", "'T:none' is no id", "T:absent (zygospore)"):
        assert words in result.err


def test_a_wrong_column_of_terms_names_the_option_that_chooses_it(command, tmp_path):
    (tmp_path / "terms.csv").write_text("id,name\nT:0,cilium assembly\n")
    assert "give --column one of" in command("--terms", "terms.csv", "--column", "x", code=2).err


def test_few_documents_get_literal_links(command):
    result = command("cilium", "--from", 2005, "--until", 2005)
    assert "too few for a model" in result.err
    assert [line.split("\t")[-1] for line in result.out.splitlines()[1:]] == ["literal"]


def test_no_document_gives_an_empty_table(command):
    result = command("unheard")
    assert result.err.count("\n") == 1 and "no document" in result.err
    assert result.out.startswith("go_id\t") and result.out.count("\n") == 1


@pytest.mark.parametrize("method", ["default", "paper"])
def test_identical_documents(indexed, place, method):
    workspace = indexed([{"id": f"c{n}", "title": "Cilium assembly"} for n in range(30)])
    table = litrank.link(ontology=place["ontology"], workspace=workspace, method=method)
    assert list(table["go_id"]) == ["T:0"] * (30 if method == "default" else 0)


def test_too_many_documents_are_refused(command, monkeypatch):
    monkeypatch.setattr(linking, "MOST_DOCUMENTS", SIZE - 1)
    assert "narrow them" in command(code=2).err


def test_too_much_work_is_refused(command, monkeypatch):
    monkeypatch.setattr(linker, "MOST_TOP_ROWS", 99)
    monkeypatch.setattr(linker, "MOST_PAPER_PAIRS", 99)
    assert "--terms" in command("--top", 10, code=2).err
    assert "--terms" in command("--method", "paper", code=2).err


@pytest.mark.parametrize("option", ["--top=0", "--alpha=2", "--dimensions=0", "--seed=-1"])
def test_bad_options(command, option):
    assert option.split("=")[0] in command(option, code=2).err


@pytest.mark.parametrize("least_for_a_process", [0, 1000])
def test_an_edited_ontology_is_read_again(run, place, tmp_path, monkeypatch, least_for_a_process):
    monkeypatch.setattr(linking, "_WORTH_A_PROCESS", least_for_a_process)
    shutil.rmtree(place["workspace"] / "cache", ignore_errors=True)
    arguments = ["link", "-w", place["workspace"], "--ontology", "own.obo", "--method", "literal"]
    assert "own.obo" in run(*arguments, code=1).err
    for name in ("iron uptake", "wound healing"):
        (tmp_path / "own.obo").write_text(f"[Term]\nid: A:1\nname: {name}\nis_a: A:2\n")
        result = run(*arguments)
        assert name in result.out and "A:2" in result.err
    (tmp_path / "own.obo").write_text("[Term]\nid: A:1\nname iron\n")
    assert "own.obo: line 3" in run(*arguments, code=1).err
