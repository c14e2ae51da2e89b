"""Names are matched as things: spellings, gene symbols, safe aliases and vocabularies."""

import io
import random
import shutil

import pandas as pd
import pytest
from conftest import ROOT
from name_oracle import genes_in
from oracle import counts_of, in_window
from pandas.testing import assert_frame_equal
from vocabulary_samples import GENE_HEADER
from vocabulary_samples import gene as gene_line

import litrank

FAULTS = ROOT / "tests" / "faults"
GENES = {
    "IL6": ["interleukin 6", "BSF2", "HGF"],
    "HGF": ["hepatocyte growth factor", "HPTA"],
    "TNF": ["tumor necrosis factor", "DIF"],
    "TGFB1": ["transforming growth factor beta 1", "CED"],
    "INS": ["insulin"],
    "INSR": ["insulin receptor", "CD220"],
    "CAD": ["carbamoyl aspartate dihydroorotase"],
    "HR": ["hairless", "ALUNC"],
    "WAS": ["actin nucleation promoting factor", "THC"],
    "REST": ["repressor element silencing transcription", "NRSF"],
    "CLOCK": ["circadian locomotor output regulator"],
    "ARCN1": ["archain 1", "COPD"],
    "CA2": ["carbonic anhydrase 2"],
    "GATA3": ["GATA binding protein 3"],
    "PTEN": ["phosphatase and tensin homolog", "PSP"],
    "MSMB": ["microseminoprotein beta", "PSP"],
    "AES": ["amino terminal enhancer of split"],
    "MB": ["myoglobin"],
}
PHRASES = """IL6;IL-6;anti-IL-6;IL-6-induced;interleukin-6;BSF2;HGF;HGF gene;HPTA;TNF;TNF-α;DIF;CED
    tumour necrosis factors;tumor necrosis factor (TNF);TGF-β1;insulin;insulin receptor;INS;CD220
    insulin receptors;expression of INS;CAD;CAD gene;coronary artery disease (CAD);HR;hairless;ALUNC
    carbamoyl aspartate dihydroorotase (CAD);heart rate (HR);was;WAS;WAS mutations;THC
    rest;REST;NRSF;REST represses;lacking Rest;Clock gene;Clock;COPD;COPD gene
    Ca2+;CA2;GATA3-AS1;GATA3;PTEN-GATA3
    Pten;Pten-null;PSP;microseminoprotein beta;AEs;AES gene;MDA-MB-231;MB;myoglobin
    key;key;key;key"""


def sentence(rng):
    phrases = [each.strip() for each in PHRASES.replace("\n", ";").split(";")]
    return " and ".join(rng.choices(phrases, k=rng.randint(1, 3)))


def records(seed, count, years):
    rng = random.Random(seed)
    return [
        {
            "id": f"{seed}-{number}",
            "date": str(rng.randint(*years)),
            "title": f"On {sentence(rng)}",
            "abstract": [f"{sentence(rng)}. {sentence(rng)}", sentence(rng)],
        }
        for number in range(count)
    ]


RECORDS = records(1, 1200, (2000, 2005))


def with_genes(workspace):
    lines = [GENE_HEADER]
    for number, (symbol, (name, *aliases)) in enumerate(GENES.items(), 1):
        links = f"HGNC:HGNC:{number}|Ensembl:ENSG{number:011}"
        lines.append(gene_line(number, symbol, name, "|".join(aliases) or "-", links))
    (workspace / "vocabularies").mkdir()
    (workspace / "vocabularies" / "genes.gene_info").write_text("".join(lines))
    return workspace


@pytest.fixture(scope="module")
def workspace(indexed):
    return with_genes(indexed(RECORDS))


@pytest.fixture
def titled(indexed):
    return lambda *texts: indexed({"id": str(n), "title": text} for n, text in enumerate(texts))


def target_counts(workspace, targets, **options):
    table = litrank.rank("nothing", targets, all=True, workspace=workspace, **options)
    return dict(zip(table["target"], table["target_count"], strict=True))


@pytest.mark.parametrize("window", [{}, {"since": 2001, "until": 2003}])
def test_the_default_matching_equals_a_scan(workspace, window):
    inside = [record for record in RECORDS if in_window(record["date"], **window)]
    papers = {gene: set() for gene in GENES}
    for record in inside:
        for gene in genes_in([record["title"], *record["abstract"]], GENES):
            papers[gene].add(record["id"])
    key = {record["id"] for record in inside if "key" in record["title"] + str(record["abstract"])}
    with litrank.open(workspace) as index:
        for gene, own in papers.items():
            listed = index.evidence(gene, "key", targets="genes", **window)
            assert set(listed["id"]) == own & key, gene
            assert listed["passage"].str.count(r"\*\*").ge(4).all()
        ranking = index.rank("key", "genes", all=True, **window)
    expected = {
        gene: (len(own & key), len(own), len(key), len(inside)) for gene, own in papers.items()
    }
    assert counts_of(ranking) == expected
    assert sum(bool(own) for own in papers.values()) == len(GENES) - 2


def test_later_papers_change_nothing_and_a_timeline_equals_single_runs(workspace, indexed):
    grown = with_genes(indexed(RECORDS + records(2, 300, (2006, 2008))))
    timeline = litrank.timeline("key", "genes", all=True, workspace=grown)
    single = litrank.rank("key", "genes", until=2004, all=True, workspace=workspace)
    assert_frame_equal(litrank.rank("key", "genes", until=2004, all=True, workspace=grown), single)
    year = timeline[timeline["year"] == 2004].reset_index(drop=True)
    assert_frame_equal(year[list(single)], single)


def test_symbols_and_ids_get_their_names_from_a_vocabulary(workspace):
    expected = target_counts(workspace, "genes")
    ids = [[str(n), f"ENSG{n:011}.2", f"HGNC:{n}"][n % 3] for n in range(1, len(GENES) + 1)]
    for targets in (list(GENES), [gene.lower() for gene in GENES], ids):
        found = target_counts(workspace, targets, synonyms="genes")
        assert {gene.upper(): count for gene, count in found.items()} == expected


def test_matched_as_counts_each_name_in_the_joint_documents(titled):
    workspace = titled(*["HER2 in x"] * 3, "ERBB2 (HER-2) in x", "ERBB2 in y", "NEU in x")
    genes = {"ERBB2": ["HER2", "NEU"], "TP53": []}
    for keys in ({"key_phrase": "x"}, {"key_phrases": ["x", "y"]}):
        table = litrank.rank(targets=genes, all=True, workspace=workspace, **keys)
        assert list(table["matched_as"][:2]) == ["HER2 (4), ERBB2 (1)", ""]
    table = litrank.rank("x", genes, all=True, without="her2", workspace=workspace)
    assert table["matched_as"][0] == "ERBB2 (1)"
    gene_set = ['"ERBB2" OR "neu" OR "absent"']
    assert (
        litrank.rank("x", gene_set, all=True, workspace=workspace)["matched_as"][0]
        == "ERBB2 (1), neu (1)"
    )


@pytest.mark.parametrize(
    ("files", "counts", "options"),
    [
        (["02-hyphen.xml"], {"IL6": 3, "IL-6": 3, "TGF-β1": 2, "Ca2+": 2}, []),
        (["02-hyphen.xml"], {"IL6": 1, "TGF-β1": 1, "Ca2+": 1}, ["--literal"]),
        (["04-sup.xml", "04-sup.nxml"], dict.fromkeys(["Pten", "Kras", "CD44", "warfarin"], 1), []),
        (["05-signs.xml"], {"CA2": 0, "GATA3": 0, "HER2": 2}, ["--symbols"]),
        (
            ["12-characters.xml"],
            dict.fromkeys(["teriparatide", "osteoporosis", "TGF-β1", "NF-κB", "ΔF508"], 1),
            [],
        ),
        (["12-characters.xml"], {"APOE ε4": 1, "Behcet's syndrome": 1}, []),
        (["13-corpus.csv"], {"FLNB": 0}, ["--synonyms", FAULTS / "13-aliases.csv"]),
    ],
)
def test_faults_of_counts(run, files, counts, options):
    run("index", *(FAULTS / name for name in files))
    assert {term: int(run("count", term, *options).out) for term in counts} == counts


def test_faults_of_lists(run):
    def counts(corpus, *arguments):
        run("index", FAULTS / corpus, "-w", corpus)
        said = run("rank", "x", "--all", "-w", corpus, "--targets", *arguments).out
        return (
            pd.read_csv(io.StringIO(said), sep="\t").set_index("target")["target_count"].to_dict()
        )

    found = counts(
        "01-corpus.csv", FAULTS / "01-genes.txt", "--synonyms", FAULTS / "01-aliases.tsv"
    )
    assert found == {"BRIP1": 1, "NDUFB6": 0, "NAT8": 0, "ITK": 0}
    found = counts("03-diseases.xml", FAULTS / "03-mesh.tsv")
    assert found == {"Alzheimer Disease": 3, "Carcinoma, Hepatocellular": 1}
    run("index", FAULTS / "05-signs.xml", FAULTS / "13-corpus.csv")
    said = run("evidence", "Dl", "--synonyms", FAULTS / "13-fly.tsv", "--literal").out
    assert ("dorsal" in said, "**Delta**" in said) == (False, True)


@pytest.mark.parametrize(
    "spellings",
    [
        ("hypoglycemia", "hypoglycaemia"),
        ("esophageal tumor", "oesophageal tumour", "oesophageal tumor"),
        ("randomized pediatric center", "randomised paediatric centre"),
        ("Crohn disease", "Crohn's disease", "Crohn’s Disease"),
        ("pre-eclampsia", "preeclampsia"),
        ("PD-L1", "PDL1"),
        ("vitamin B12", "vitamin B 12", "vitamin B-12"),
        ("NF-κB", "NF-kappa B", "NFkappaB"),
    ],
    ids=lambda spellings: spellings[0],
)
def test_each_spelling_finds_them_all(titled, spellings):
    with litrank.open(titled(*spellings, "other")) as index:
        assert [index.count(each) for each in spellings] == [len(spellings)] * len(spellings)


def test_typed_terms(titled, caplog):
    texts = [
        "All was well per 1 day",
        "B-ALL in asthma",
        "Asthma and coronary artery disease (CAD)",
    ]
    workspace = titled(*texts, "PER-1 in stem cell", *["stem cells"] * 9, "asthmatic stemness")
    expected = {"ALL": 1, "all": 2, "WAS": 0, "CAD": 1, "PER1": 1, "Asthma": 2, "asthma*": 3}
    expected |= {"stem cel*": 10, "asthma NOT CAD": 1, "(CAD OR ALL) AND asthma": 2}
    with litrank.open(workspace) as index:
        assert {term: index.count(term) for term in expected} == expected
        assert index.count("Asthma", symbols=True) == 2
        assert index.count("asthma*", fields="title") == 3
        assert index.count("asthma NOT CAD", literal=True) == 0
        assert index.rank("CAD", ["asthma"], symbols=True, all=True)["key_phrase_count"][0] == 1
        assert index.rank("x", ["asthma AND coronary"], all=True)["target_count"][0] == 1
        index.rank("stem cell", ["x"])
    assert "in 1 documents, and in 10 with `plurals=True`" in caplog.text


def test_a_list_is_read_as_genes_only_if_it_looks_so(titled, caplog):
    workspace = titled("iron was at rest", "REST represses", "T cells", "the T gene", "Nanog binds")
    genes = ["REST", "WAS", "T", "NANOG", "TP53"]
    assert target_counts(workspace, genes) == {"REST": 1, "WAS": 0, "T": 1, "NANOG": 1, "TP53": 0}
    assert "read as genes" in caplog.text
    caplog.clear()
    assert target_counts(workspace, ["IRON", "ZINC"]) == {"IRON": 1, "ZINC": 0}
    assert target_counts(workspace, ["IRON", "ZINC"], symbols=True) == {"IRON": 0, "ZINC": 0}
    assert "read as genes" not in caplog.text
    assert (
        litrank.rank("iron", genes, literal=True, p_value=0.5, workspace=workspace)["target"][0]
        == "WAS"
    )
    assert "words or other abbreviations: WAS, REST;" in caplog.text


def test_a_key_phrase_takes_aliases_and_sets_aside_only_by_main_names(titled):
    workspace = titled("ALS and SOD1", "CML", "BCR gene", "D22S11", "all")
    options = {
        "synonyms": {"BCR": ["CML", "ALL", "D22S11"], "SOD1": ["ALS"]},
        "workspace": workspace,
    }
    assert (litrank.count("CML", **options), litrank.count("BCR", **options)) == (1, 2)
    assert set(litrank.rank("ALS", ["SOD1", "BCR"], all=True, **options)["target"]) == {
        "SOD1",
        "BCR",
    }
    assert list(litrank.rank("SOD-1", ["SOD1", "BCR"], all=True, **options)["target"]) == ["BCR"]


def test_check_says_how_each_name_is_matched(workspace):
    table = litrank.check("genes", workspace=workspace).set_index(["target", "synonym"])
    assert table["matched"]["IL6", "HGF"] == "dropped: it is the main name of another entry"
    assert table["matched"]["PTEN", "PSP"].startswith("other entries have this name")
    assert table["matched"]["ARCN1", "COPD"].startswith("mostly means something else")
    texts = [record["title"] + str(record["abstract"]) for record in RECORDS]
    assert table["hits"]["PTEN", "PSP"] == sum("PSP" in text for text in texts)
    terms = ["REST", "absent", "stem cell", "Stem-Cell", "nanog|sox2", "sox2", "key cell", "+"]
    table = litrank.check(terms, key_phrase="key", literal=True, workspace=workspace)
    assert list(table["flags"].str.removeprefix("no hits; ")[:-1]) == [
        *("ordinary word", "no hits", "duplicate", "duplicate", "no hits"),
        *("shared synonym", "shared synonym", "contains key phrase"),
    ]
    assert table["flags"].iloc[-1].startswith("cannot search")


def test_vocabularies_are_found_by_name_and_kept_ready(run, workspace, tmp_path):
    shutil.copytree(workspace, "workspace", ignore=shutil.ignore_patterns("cache"))
    run("index")
    kept = set(tmp_path.glob("workspace/cache/**/*.*"))
    assert "INSR" in run("rank", "insulin", "--all", "--targets", "genes", "--until", "2004").out
    assert set(tmp_path.glob("workspace/cache/**/*.*")) == kept
    assert "litrank download drugs" in run("rank", "key", "--targets", "drugs", code=1).err
    (tmp_path / "genes").write_text("ENSG00000000001\n")
    assert "1 of the list's 1 name(s)" in run("rank", "key", "--targets", "genes").err
    assert "no entry called" in run("evidence", "TP53", "--targets", "genes", code=2).err


def test_an_experiments_list_keeps_its_columns_and_tells_four_states(titled):
    texts = ["x AB1"] * 30 + ["AB1"] * 30 + ["x CD2 y"] + ["EF3"] + ["other"] * 300
    genes = pd.DataFrame(
        {"gene": ["GH4", "EF3", "CD2", "AB1"], "fold": [1.5, None, -2, 0.5], "rank": range(4)}
    )
    table = litrank.rank("x", genes, all=True, workspace=titled(*texts))
    assert table[["target", "status", "your_rank"]].to_numpy().tolist() == [
        ["AB1", "significant", 3],
        ["CD2", "co-mentioned", 2],
        ["EF3", "never together", 1],
        ["GH4", "never mentioned", 0],
    ]
    assert table["fold"].fillna(0).tolist() == [0.5, -2, 0, 1.5]


def test_a_gene_set_counts_the_papers_of_any_member(titled, tmp_path):
    (tmp_path / "sets.gmt").write_text("ONE\t-\tPTEN\tTP53\tWAS\nTWO\t-\tKRAS\tEGFR\n")
    workspace = titled("x PTEN TP53", "x PTEN", "x was", "KRAS", "x eGFR")
    table = litrank.rank("x", tmp_path / "sets.gmt", all=True, workspace=workspace)
    assert table[["target", "joint_count", "target_count", "matched_as"]].to_numpy().tolist() == [
        ["ONE", 2, 2, "PTEN (2), TP53 (1)"],
        ["TWO", 0, 1, ""],
    ]


def test_the_tail_of_an_overlong_token_spells_no_word(titled):
    workspace = titled("x" * 8001 + "oct 4", "oct 4")
    assert litrank.count("oct 4", workspace=workspace) == 1


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("**BRCA1/2** and 5-HTT", ["BRCA2"]),
        ("**hTERT** raised the aHR and eGFR", ["TERT"]),
        ("a **BRAFV600E** clone of MDA-MB-231", ["BRAF"]),
        ("the **c-kit** ligand", ["KIT"]),
        ("**ApoE**-/- mice", ["APOE"]),
        ("**Cav1.2** channels", ["CAV1.2"]),
    ],
)
def test_symbols_are_found_and_marked_as_papers_write_them(titled, text, found):
    genes = ["BRCA2", "HTT", "TERT", "AHR", "EGFR", "BRAF", "MB", "KIT", "APOE", "CAV1", "CAV1.2"]
    with litrank.open(titled(text.replace("*", ""))) as index:
        table = index.rank("absent", genes, all=True)
        assert list(table[table["target_count"] > 0]["target"]) == found
        assert index.evidence(found[0], targets=genes)["passage"][0] == text


def test_a_misleading_name_needs_backing_in_any_entry_or_in_one(titled, tmp_path, monkeypatch):
    lines = [("strain", ""), ("AT 10", "Dihydrotachysterol"), ("soma", "Other")]
    monkeypatch.setattr("litrank.terms.names.known_symbols.MISLEADING", lines)
    lexicon = tmp_path / "lexicon.tsv"
    lexicon.write_text("D1\tSprain|Strains\nD2\tDihydrotachysterol|AT-10\nD3\tCarisoprodol|Soma\n")
    workspace = titled("strains at 10 weeks", "a strain", "a sprain", "Soma")
    counts = {"Sprain": 1, "Dihydrotachysterol": 0, "Carisoprodol": 1}
    assert target_counts(workspace, lexicon) == counts
