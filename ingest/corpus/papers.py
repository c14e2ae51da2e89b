"""Which paper a full text, or a record of the user's, belongs to."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from litrank.ingesting.corpus.keys import (
    Flags,
    Numbers,
    contains,
    distinct,
    finder,
    first_given,
    is_pmcid_key,
    is_pmid_key,
    is_repeated,
    joined,
    last_of_each,
    looked_up,
)
from litrank.ingesting.corpus.selection import Records

Links = tuple[Numbers, Numbers]
"""Keys, and the paper that each leads to."""


@dataclass(frozen=True)
class PubMed:
    records: Records
    living: Numbers
    deleted: Numbers
    """Both are sorted PMIDs."""

    def links(self, column: str, among: Numbers | None = None) -> Links:
        """Each PMID's latest PMCID or DOI, which outlives a revision that omits it."""
        find: Callable[[Numbers], Numbers] = np.flatnonzero if among is None else finder(among)
        ids, pmids = [], []
        for file_ids, file_pmids in self.records.by_file(column, "pmid"):
            rows = find(file_ids if among is None else file_pmids)
            rows = rows[file_ids[rows] != 0]
            ids.append(file_ids[rows])
            pmids.append(file_pmids[rows])
        all_pmids = joined(pmids)
        latest = last_of_each(all_pmids)
        return joined(ids)[latest], all_pmids[latest]

    def living_with(self, dois: Numbers) -> Links:
        find = finder(dois)
        pmids = distinct(*(pmid[find(doi)] for doi, pmid in self.records.by_file("doi", "pmid")))
        return self.links("doi", among=pmids[contains(self.living, pmids)])


@dataclass(frozen=True)
class Ids:
    """The keys of the records to place."""

    pmid: Numbers
    pmcid: Numbers
    doi: Numbers
    private: Numbers
    is_own: Flags

    def tables(self, keys: Numbers, papers: Numbers, rows: Flags) -> list[Links]:
        """What these rows say of their keys. PMC's word comes before the user's."""
        rows = rows & (keys != 0)
        return [(keys[some], papers[some]) for some in (rows & ~self.is_own, rows & self.is_own)]


def find_papers(ids: Ids, pubmed: PubMed) -> tuple[Numbers, Flags]:
    """The key of each record's paper, and whether its PMID and its PMCID are at odds."""
    if not (ids.pmcid.any() or ids.doi.any()):
        return first_given(ids.pmid, ids.private), np.zeros(len(ids.pmid), bool)

    # A PMCID goes to the PMID that PubMed links it to. Failing that, a record's own PMID is
    # believed, unless PubMed links that one to another PMCID.
    pmcids, linked_pmids = pubmed.links("pmcid")
    living = contains(pubmed.living, linked_pmids)
    believed = (ids.pmid != 0) & ~contains(linked_pmids, ids.pmid)
    by_pmcid = looked_up(
        ids.pmcid,
        (pmcids[living], linked_pmids[living]),
        (pmcids[~living], linked_pmids[~living]),
        *ids.tables(ids.pmcid, ids.pmid, believed),
    )
    del pmcids
    at_odds = (ids.pmid != 0) & (ids.pmcid != 0) & (by_pmcid != ids.pmid)
    stands = ids.is_own | (ids.pmcid == 0)
    papers = first_given(ids.pmid * stands, by_pmcid, ids.pmcid, ids.doi, ids.private)
    del by_pmcid
    if np.any((ids.doi != 0) & ~is_pmid_key(papers)):
        with_pmcid = distinct(linked_pmids, papers[ids.pmcid != 0])
        papers = _joined_by_doi(papers, ids, pubmed, with_pmcid)
    return papers, at_odds


def _joined_by_doi(papers: Numbers, ids: Ids, pubmed: PubMed, with_pmcid: Numbers) -> Numbers:
    """DOIs are sometimes shared or wrong, so they never join two PMIDs or two PMCIDs."""
    has_pmid = is_pmid_key(papers)
    rows = np.flatnonzero((ids.doi != 0) & ~has_pmid)
    dois, own_papers = ids.doi[rows], papers[rows]
    pmids = looked_up(
        dois,
        pubmed.living_with(distinct(dois)),
        *ids.tables(ids.doi, papers, has_pmid & ~contains(pubmed.deleted, papers)),
    )

    # A paper with a PMCID takes the PMID if no other such paper has a claim to it.
    claims = is_pmcid_key(own_papers) & (pmids != 0) & ~contains(with_pmcid, pmids)
    claimants, claimed = np.unique([own_papers[claims], pmids[claims]], axis=1)
    sole = ~is_repeated(claimed)
    papers = first_given(looked_up(papers, (claimants[sole], claimed[sole])), papers)

    # A record with a DOI alone takes the PMID, or else joins a paper with a PMCID.
    alone = own_papers == dois
    with_both = ids.tables(ids.doi, papers, ~has_pmid & (ids.pmcid != 0))
    papers[rows[alone]] = first_given(pmids[alone], looked_up(dois[alone], *with_both), dois[alone])
    return papers
