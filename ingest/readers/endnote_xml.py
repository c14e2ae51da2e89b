"""Records in EndNote's XML, which Zotero and Mendeley also write."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from litrank.base.tables import open_bytes
from litrank.ingesting.readers.corpus_columns import RawRecord

ROOT = "xml"


def read_endnote_xml(path: Path) -> Iterator[RawRecord]:
    """A value's heading is its tag, after its parent's if it is nested: `authors/author`."""
    with open_bytes(path) as stream:
        for _, record in etree.iterparse(stream, tag="record", resolve_entities=False):
            etree.strip_tags(record, "style")
            fields = defaultdict(list)
            for leaf in record.xpath(".//*[not(*)]"):
                parent = leaf.getparent()
                name = leaf.tag if parent is record else f"{parent.tag}/{leaf.tag}"
                fields[name].append("".join(leaf.itertext()))
            values = [texts[0] if len(texts) == 1 else texts for texts in fields.values()]
            yield record.sourceline or 1, tuple(fields), values
            record.clear()
