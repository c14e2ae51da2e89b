"""Made-up papers in which drugs treat gout, cause it, or are only named with it."""

DRUGS = ["zorbital", "quellin", "fenmab", "vexil", "plainol", "unheard"]
MARKUP = "<img src=x onerror=alert(1)>"
_TEXTS = {
    ("2001", "Zorbital in the treatment of gout.", ""): 45,
    ("2001", "A survey.", "We gave zorbital. Some had gout."): 25,
    ("2002", "A case.", f"He was old. He had quellin-induced gout {MARKUP}."): 6,
    ("2003", "Another case.", "Quellin did not cause gout."): 2,
    ("2003", "Fenmab in the treatment of gout.", ""): 4,
    ("2003", "Fenmab-induced gout.", ""): 4,
    ("2004", "Vexil for gout: a trial.", "Vexil did not improve gout."): 7,
    ("2004", "A list.", "It has plainol. It has gout."): 8,
    ("2010", "Zorbital-induced gout.", ""): 200,
    ("2002", "Other matters.", "Nothing of note is in this one."): 2000,
}


def records():
    texts = (text for text, copies in _TEXTS.items() for _ in range(copies))
    facts = {"author": "Doe J", "journal": "J Gout"}
    return [
        {"id": f"p{n}", "date": date, "title": title, "abstract": abstract} | facts
        for n, (date, title, abstract) in enumerate(texts)
    ]


def with_vocabularies(workspace):
    (folder := workspace / "vocabularies").mkdir(exist_ok=True)
    (folder / "drugs.tsv").write_text("".join(f"D{n}\t{d}|{d}x\n" for n, d in enumerate(DRUGS)))
    (folder / "diseases.tsv").write_text("D10\tgout|podagra\nD11\tmumps|parotitis\n")
    return workspace
