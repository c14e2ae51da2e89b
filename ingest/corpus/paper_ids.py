"""Which paper a full text, or a record of the user's, belongs to by its PMID and PMCID."""

from typing import NamedTuple

import numpy as np

from litrank.ingesting.corpus.catalog_rows import Records
from litrank.ingesting.corpus.keys import (
    Flags,
    Numbers,
    contains,
    first_given,
    joined,
    last_of_each,
    looked_up,
)


class Ids(NamedTuple):
    """The keys of the records to place."""

    pmid: Numbers
    pmcid: Numbers
    other: Numbers
    """The key of a paper that has neither."""
    is_own: Flags


def _pubmed_links(citations: Records) -> tuple[Numbers, Numbers]:
    """PMCIDs and their PMIDs. A link outlives a revision that omits it."""
    pairs = [(ids[ids != 0], pmids[ids != 0]) for ids, pmids in citations.by_file("pmcid", "pmid")]
    pmcids, pmids = (joined(pair[side] for pair in pairs) for side in (0, 1))
    latest = last_of_each(pmids)
    return pmcids[latest], pmids[latest]


def papers_by_id(ids: Ids, citations: Records, living: Numbers) -> tuple[Numbers, Flags]:
    """The key of each record's paper, and whether its PMID and its PMCID are at odds."""
    if not ids.pmcid.any():
        return first_given(ids.pmid, ids.other), np.zeros(len(ids.pmid), bool)
    # A PMCID goes to the PMID that PubMed links it to. Failing that, a record's own PMID is
    # believed, PMC's before the user's, unless PubMed links that one to another PMCID.
    pmcids, pmids = _pubmed_links(citations)
    is_living = contains(living, pmids)
    believed = (ids.pmid != 0) & (ids.pmcid != 0) & ~contains(pmids, ids.pmid)
    by_pmcid = looked_up(
        ids.pmcid,
        *((pmcids[some], pmids[some]) for some in (is_living, ~is_living)),
        *((ids.pmcid[some], ids.pmid[some]) for some in (believed & ~ids.is_own, believed)),
    )
    at_odds = (ids.pmid != 0) & (ids.pmcid != 0) & (by_pmcid != ids.pmid)
    stands = ids.is_own | (ids.pmcid == 0)
    return first_given(ids.pmid * stands, by_pmcid, ids.pmcid, ids.other), at_odds
