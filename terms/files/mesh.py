"""MeSH's XML: descriptors (desc2026.xml) and supplementary concepts (supp2026.xml)."""

from collections.abc import Iterable

from lxml import etree

from litrank.base.errors import DataError
from litrank.terms.files.entries import Entry, other_names

# Where each kind of record has its id and its name. Deeper ones belong to records it refers to.
_RECORDS = {
    "DescriptorRecord": ("DescriptorUI", "DescriptorName/String"),
    "SupplementalRecord": ("SupplementalRecordUI", "SupplementalRecordName/String"),
}
_TERMS = etree.XPath("ConceptList/Concept/TermList/Term/String/text()", smart_strings=False)


def read_mesh(chunks: Iterable[str]) -> list[Entry]:
    """An entry for each record, with the terms of all its concepts. Records are freed once read."""
    parser = etree.XMLPullParser(
        tag=list(_RECORDS),
        encoding="utf-8",
        load_dtd=False,
        no_network=True,
        resolve_entities=False,
        remove_blank_text=True,
    )
    entries = []
    try:
        for chunk in chunks:
            parser.feed(chunk.encode())
            for _, record in parser.read_events():
                entries.append(_entry(record))
                record.clear()
                if (parent := record.getparent()) is not None:
                    parent.remove(record)
        parser.close()
    except etree.XMLSyntaxError as error:
        raise DataError(
            f"line {error.lineno}: MeSH's XML is cut short or damaged; download it again"
        ) from None
    return entries


def _entry(record: etree._Element) -> Entry:
    id, name = (" ".join(record.findtext(path, "").split()) for path in _RECORDS[str(record.tag)])
    if not id or not name:
        raise DataError(
            f"line {record.sourceline}: a MeSH record has no id or no name; download the file again"
        )
    terms = (" ".join(term.split()) for term in _TERMS(record))
    return Entry(name, name, id, other_names(name, terms))
