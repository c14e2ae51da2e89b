"""A paragraph for the methods of a paper, written from a result's provenance."""

from collections.abc import Iterator, Sequence

from litrank.base.errors import abridged
from litrank.ranking.backtest import FEWEST_DOCUMENTS, RESAMPLES
from litrank.ranking.relations.pairs import SAMPLE
from litrank.report.destination import Provenance
from litrank.report.sections import Section

_FIELD_NAMES = {"body": "full text", "mesh": "MeSH headings"}
_KIND_NAMES = {"retracted": "retracted papers"}
_ORDERS = {
    "ratio": "the share of their documents that also match the key phrase",
    "lower-bound": "the lower end of the 95% Wilson interval of the share of their documents "
    "that also match the key phrase",
    "p-value": "their p-value",
    "skim": "the sum of −log10 p and log10 of the share of their documents that also match "
    "the key phrase",
}
_RELATION_COLUMNS = {"rank": "relation", "evidence": "label"}
_TEST = "a one-sided Fisher's exact test on the 2×2 table of document counts"


def methods_of(section: Section) -> str:
    """Empty for a table that litrank did not make."""
    command, record, documents = section.command, section.record, section.documents
    if not {"version", "options", "inputs"} <= record.keys():
        return ""
    sentences = [*_corpus(record, record.get("searched", documents)), *_matching(record)]
    match command:
        case "rank" | "timeline" | "reproduce":
            sentences += _ranking(command, record)
        case "discover":
            sentences += _discovery(record)
        case "backtest":
            sentences += _back_test(record)
        case "link":
            sentences += _linking(record)
        case "evidence":
            terms = [f"“{record[role]}”" for role in ("target", "key_phrase") if role in record]
            if "via" in record:
                terms = [f"“{record['via']}” together with {' or with '.join(terms)}"]
            sentences.append(f"The documents that match {_joined(terms)} were listed.")
        case "check":
            sentences.append(f"Each name of {_list(record, 'targets')} was counted by itself.")
    if _RELATION_COLUMNS.get(command) in set(section.rows):
        sentences += _relations(command)
    if record.get("hindsight"):
        sentences.append("Some of the information used became known only after the last date.")
    return " ".join(sentences)


def _corpus(record: Provenance, documents: int | None) -> Iterator[str]:
    options, window = record["options"], record["window"]
    files = [source["file"] for source in record["inputs"]]
    counted = "documents" if documents is None else f"{documents:,} documents"
    dates = " ".join(
        f"{words} {window[end]}"
        for end, words in (("from", "from"), ("until", "up to the end of"))
        if window[end]
    )
    fields = _joined([_FIELD_NAMES.get(name, name) for name in options["fields"]])
    yield (
        f"We used litrank {record['version']} to search the {fields}, where present, of {counted}"
        f"{f' published {dates}' if dates else ''}, indexed from {len(files):,} "
        f"file{'s' * (len(files) != 1)} ({abridged(files, 3)})."
    )
    if options["within"]:
        yield f"Only documents that match “{options['within']}” were counted."
    if options["exclude"]:
        yield f"We excluded {_joined([_KIND_NAMES.get(k, k) for k in options['exclude']])}."


def _matching(record: Provenance) -> Iterator[str]:
    options = record["options"]
    if options.get("literal"):
        yield "Terms were matched as literal phrases, whatever their letter case."
    else:
        yield "Terms were matched as phrases, allowing for variant spellings."
    lists = (record.get(role) for role in ("targets", "via", "key_phrases"))
    if options.get("symbols") or any(
        isinstance(of, dict) and of.get("read_as_genes") for of in lists
    ):
        yield "Gene symbols counted only where their spelling and context pointed to the gene."
    elif isinstance(record.get("targets"), dict):
        yield "The targets were not read as a list of genes."
    if options.get("plurals"):
        yield "Plurals were also matched."
    if tables := [*(options.get("synonyms") or []), *record.get("vocabularies", [])]:
        files = _joined(list(dict.fromkeys(table["file"] or "a table" for table in tables)))
        yield f"A name that was found in {files} was matched by all the names of its entry."
    for name, entry in record.get("read_as", {}).items():
        yield f"“{name}” was read as {entry['name']}" + (
            f" ({entry['id']})." if entry["id"] else "."
        )
    if without := options.get("without"):
        yield f"These names were not matched: {', '.join(without)}."


def _ranking(command: str, record: Provenance) -> Iterator[str]:
    options = record["options"]
    key = f"the key phrase “{record.get('key_phrase')}”"
    if "key_phrases" in record:
        key = f"each key phrase among {_list(record, 'key_phrases')}"
    if "versus" in record:
        one, other = record["alone"]
        key = "each of the two"
        yield (
            f"The documents counted were those that match just one of “{record['key_phrase']}” "
            f"({one:,}) and “{record['versus']}” ({other:,})."
        )
    yield (
        f"Following KinderMiner (Kuusisto et al., 2017), each of {_list(record, 'targets')} was "
        f"tested for co-occurrence with {key} by {_TEST}."
    )
    yield from _adjustment(options)
    threshold, order = f"p < {options['p_value']:g}", _ORDERS[options["sort"]]
    if options["all"]:
        yield f"All targets were kept and ranked by {order}; {threshold} counted as significant."
    else:
        yield f"Targets with {threshold} were ranked by {order}."
    if options["top"]:
        yield f"The best {options['top']:,} of each ranking are reported."
    of_which = ", on the larger of the two p-values" * (options["test"] == "adjusted")
    yield f"False discovery rates follow Benjamini and Hochberg{of_which}."
    if command == "timeline":
        yield "This was repeated for the documents published up to the end of each year."


def _adjustment(options: Provenance) -> Iterator[str]:
    if options["test"] == "adjusted":
        yield (
            "Long and recent documents hold more terms, so each pair was also given an exact "
            "conditional test (the exact Cochran–Mantel–Haenszel test), stratified by decade of "
            "publication and by length, with four classes to each doubling of the number of words "
            "searched. Both p-values had to pass the threshold."
        )


def _back_test(record: Provenance) -> Iterator[str]:
    yield (
        f"For each of {_list(record, 'key_phrases')}, the candidates were the targets in "
        f"{FEWEST_DOCUMENTS} documents or more. They were listed by their own count (popularity), "
        "by the discover score and, if they shared a document with the key phrase, by the joint "
        "count and by each order of a ranking, with significant targets first."
    )
    yield from _prediction(record, "the key phrase")
    yield (
        f"A candidate was right if it shared two of the {record['later_documents']:,} later "
        f"documents with the key phrase or, as a second outcome, had p < "
        f"{record['options']['p_value']:g} in them. Average precision was averaged over the key "
        f"phrases with a right candidate, and 95% intervals come from {RESAMPLES:,} bootstrap "
        "samples of those."
    )


def _prediction(record: Provenance, source: str) -> Iterator[str]:
    options = record["options"]
    chance = "by chance"
    if options["test"] == "adjusted":
        chance += " among documents of like length and decade"
    yield (
        f"The excess of two terms was the number of documents that match both, less the number "
        f"expected {chance}. Of {_list(record, 'via')} (B), the {options['top_via']:,} at most "
        f"with the largest excess with {source} (A) were kept. Each of "
        f"{_list(record, 'targets')} (C) was scored by the sum over B of excess(A, B) × "
        "excess(B, C) / documents of B, counting only positive excesses, divided by the cube root "
        "of its own number of documents, and multiplied by the square root of their mean recency "
        "(1 for the last year, and half as much for every five years before)."
    )
    yield f"Where a pair has a p-value, it is from {_TEST}."
    yield from _adjustment(options)


def _discovery(record: Provenance) -> Iterator[str]:
    options = record["options"]
    yield from _prediction(record, f"“{record['key_phrase']}”")
    if options["novel"]:
        yield "Only targets that share no document with A were kept."
    if options["top"]:
        yield f"The best {options['top']:,} are reported."


def _relations(command: str) -> Iterator[str]:
    yield (
        "For a drug and a disease, each paper was labelled as studying the drug as a treatment, "
        "reporting it as a cause, denying either, or only mentioning both. The label came from "
        "the sentences that name both, by patterns and a linear model trained on BioRED, "
        "BioCreative V CDR and MeSH subheadings."
    )
    if command == "rank":
        yield (
            f"A pair with more than {SAMPLE} papers was read through a fixed sample of {SAMPLE}. "
            "It was called a treatment or a cause where that label had twice the papers of the "
            "other, and more papers than denied it."
        )


def _linking(record: Provenance) -> Iterator[str]:
    options, ontology = record["options"], record["ontology"]
    matching = f" that match “{record['query']}”" if "query" in record else ""
    release = f" (version {ontology['release']})" if ontology["release"] else ""
    how = {
        "default": "their words and their similarity in a latent semantic space",
        "paper": "latent semantic analysis, as in SEGOPubmed",
        "literal": "the occurrence of a term's name or exact synonyms",
    }[options["method"]]
    yield (
        f"The {record['documents']:,} documents{matching} were linked to "
        f"{'chosen' if 'terms' in record else 'the'} terms of {ontology['file']}{release} by {how}."
    )
    if options["top"]:
        yield f"Each term's best {options['top']:,} links were kept, significant or not."
    elif options["method"] == "default":
        yield f"A link was kept where the term is named, or p is at most {options['alpha']:g}."
    elif options["method"] == "paper":
        yield f"Links with p < {options['alpha']:g} were kept."


def _list(record: Provenance, role: str) -> str:
    described = record[role]
    if described.get("suggested"):
        keys = _joined([f"“{record[key]}”" for key in ("key_phrase", "versus") if key in record])
        return f"{described['terms']:,} terms drawn from the documents on {keys}"
    return f"the {described['terms']:,} terms of {described['file'] or 'a list'}"


def _joined(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
