"""The parts of a document that can be searched, and the kinds that can be left out."""

CONTENT_FIELDS = ("title", "abstract", "body")
FIELDS = (*CONTENT_FIELDS, "keywords", "mesh")
KINDS = {
    "reviews": "review",
    "preprints": "preprint",
    "retracted": "retracted",
    "errata": "erratum",
}
"""For each value of `exclude`, the attribute of a document that marks it."""
