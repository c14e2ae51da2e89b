"""From documents and an ontology to a table of links."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from litrank.base.budget import charge, require
from litrank.base.errors import UsageError, abridged, notice
from litrank.base.progress import stop_if_unwanted
from litrank.ingesting.corpus.document import Document
from litrank.linking.blend import Constants
from litrank.linking.collection import MATCHES, Collection
from litrank.linking.default import DefaultMethod
from litrank.linking.ontology import Ontology
from litrank.linking.paper import DIMENSIONS, PaperMethod
from litrank.linking.selection import Links, ranks_in_rows
from litrank.linking.settings import LEAST_DOCUMENTS, MOST_PAPER_PAIRS, MOST_TOP_ROWS, Settings
from litrank.linking.words import Numbers


class Linker:
    def __init__(
        self,
        documents: Sequence[Document],
        ontology: Ontology,
        settings: Settings,
        background: Sequence[Document] = (),
    ) -> None:
        """The `background` is for the default method, which learns from it but never links it."""
        self.collection = collection = Collection(documents, ontology, background)
        self.settings = settings
        self.method = settings.method
        """The method in use, which is `literal` where there are too few documents for a model."""
        worded = np.count_nonzero(np.diff(collection.counts.indptr))
        if self.method != "literal" and worded < LEAST_DOCUMENTS:
            self.method = "literal"
            if documents:
                notice(
                    f"{worded} document(s) with text are too few for a model, which needs "
                    f"{LEAST_DOCUMENTS}; these are literal links; widen the query or the window"
                )
        self.model: DefaultMethod | PaperMethod | None = None
        if self.method == "default":
            constants = Constants(settings.dimensions or Constants.dimensions)
            self.model = DefaultMethod(collection, constants, settings.seed)
        elif self.method == "paper":
            self.model = PaperMethod(collection, settings.dimensions or DIMENSIONS, settings.seed)

    def links(self, wanted: Numbers | None = None) -> Links:
        """The links of these terms, or by default of all, in the order of the terms' ids."""
        terms = self._searchable(wanted)
        top, alpha = self.settings.top, self.settings.threshold
        if self.model is None:
            return _joined([_literal_links(self.collection, terms, top)])
        self._refuse_excess(len(terms))
        links = _joined(map(_charged, self.model.links(terms, top, alpha)))
        unlinked = np.setdiff1d(terms, links.terms)
        if len(unlinked) and (wanted is not None or not len(links.terms)):
            notice(
                f"no document is linked to {self._listed(unlinked)}; "
                "`top=N` gives each term's best regardless"
            )
        return links

    def table(self, links: Links) -> pd.DataFrame:
        def texts(values: Sequence[str], places: np.ndarray) -> pd.api.extensions.ExtensionArray:
            return pd.Series(values, dtype=str).array.take(places)

        collection = self.collection
        columns = {
            "go_id": texts(collection.ontology.ids, links.terms),
            "name": texts(collection.ontology.names, links.terms),
            "id": texts([document.id for document in collection.documents], links.documents),
            "score": rounded(links.scores),
            "p_value": rounded(links.p_values),
            "q_value": rounded(links.q_values),
            "match": texts(MATCHES, collection.matches(links.terms, links.documents)),
        }
        return pd.DataFrame(columns, copy=False)

    def _searchable(self, wanted: Numbers | None) -> Numbers:
        collection, ontology = self.collection, self.collection.ontology
        terms = np.arange(len(ontology.ids), dtype=np.int32) if wanted is None else np.sort(wanted)
        known = self.model.has_query if self.model else collection.coverage > 0
        if len(absent := terms[~known[terms]]) and wanted is not None and collection.documents:
            listed = self._listed(absent, len(absent))
            notice(f"not linked, because no document has a word of the name: {listed}")
        return terms[known[terms]]

    def _refuse_excess(self, terms: int) -> None:
        size, top = len(self.collection.documents), self.settings.top
        require("rows", terms * min(top or 0, size))
        if top and terms * min(top, size) > MOST_TOP_ROWS:
            raise UsageError(
                f"`top={top}` for {terms:,} terms would give more than {MOST_TOP_ROWS:,} rows; "
                "lower it, or give `terms=`"
            )
        if self.method == "paper" and terms * size > MOST_PAPER_PAIRS:
            raise UsageError(
                f"the paper's method takes at most {MOST_PAPER_PAIRS:,} pairs of a term and a "
                f"document, not {terms:,} x {size:,}; give `terms=`, or narrow the query"
            )

    def _listed(self, terms: Numbers, most: int = 5) -> str:
        ontology = self.collection.ontology
        return abridged((f"{ontology.ids[term]} ({ontology.names[term]})" for term in terms), most)


class Linked(NamedTuple):
    """What a result of `link` keeps for its page."""

    linker: Linker
    links: Links


def _literal_links(collection: Collection, terms: Numbers, top: int | None) -> Links:
    """As in GoPubMed, a document is linked to the terms that it names, and scores its mentions."""
    found = collection.literal[terms].tocoo()
    order = np.lexsort((found.col, -found.data, found.row))
    if top is not None:
        order = order[ranks_in_rows(found.row) < top]
    none = np.full(len(order), np.nan, np.float32)
    return Links(terms[found.row[order]], found.col[order], found.data[order], none, none)


def _charged(part: Links) -> Links:
    stop_if_unwanted()
    charge("rows", len(part.terms))
    return part


def _joined(parts: Iterable[Links]) -> Links:
    none = Links(*(np.empty(0, kind) for kind in "iifff"))
    links = Links._make(map(np.concatenate, zip(none, *parts, strict=True)))
    return links.take(np.argsort(links.terms, kind="stable"))


def rounded(values: np.ndarray) -> np.ndarray:
    """To four significant digits. Further ones would show the rounding of single precision."""
    scale = 10.0 ** (3 - np.floor(np.log10(np.maximum(abs(values), 1e-18), dtype=float)))
    result: np.ndarray = np.rint(values * scale) / scale
    return result
