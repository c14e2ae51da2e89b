"""One question to an open index: its documents chosen, its terms parsed, its provenance kept."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from litrank.base.errors import DataError, UsageError, collecting_notices, notice
from litrank.base.fields import CONTENT_FIELDS
from litrank.base.options import TermSource
from litrank.base.question import Matching, Selection
from litrank.indexing.lucene.commits import require_index
from litrank.indexing.lucene.jvm import start_early
from litrank.indexing.search.scope import Scope, filtered, whole_index
from litrank.indexing.search.searcher import Searcher
from litrank.ingesting.download.addresses import VOCABULARIES
from litrank.open_index import advice
from litrank.open_index.list_cache import read_content
from litrank.open_index.list_files import Content
from litrank.open_index.opened import Opened
from litrank.provenance.recording import Recording
from litrank.report.results import result
from litrank.terms.files.entries import Entry
from litrank.terms.files.term_lists import read_list
from litrank.terms.names.lookup import Vocabularies
from litrank.terms.names.parsed import ParsedList, Terms
from litrank.terms.names.parsing import Use, parse_typed

if TYPE_CHECKING:
    import pandas as pd

    from litrank.linking.linker import Linked
    from litrank.ranking.result_papers import Asked


_TARGETS = ("targets", "target", "term")
_USES: dict[str, Use] = {"key_phrases": "key phrases"}
_NO_VOCABULARIES = (
    "names are matched as typed, as this workspace has no vocabularies; to match their synonyms "
    "too, run `litrank download genes`, and the same for diseases and drugs"
)


@contextmanager
def ask(
    index: Opened, command: str, selection: Selection, *, with_table: bool = True
) -> Iterator["Inquiry"]:
    require_index(index.workspace)  # Or a list would be cached in a folder that is no workspace.
    start_early(index.workspace.index)
    with collecting_notices() as notices, ExitStack() as resources:
        inquiry = Inquiry(
            index, selection, Recording(command, selection, notices), with_table, resources
        )
        if selection.until:
            for name in ("mesh", "retracted"):
                if name in selection.fields + selection.exclude:
                    inquiry.recording.add_hindsight(name, f"'{name}' draws on what was known only")
        yield inquiry
        if not (inquiry.known or selection.literal or command == "link"):
            index.say_once(_NO_VOCABULARIES)


@dataclass
class Inquiry:
    index: Opened
    selection: Selection
    recording: Recording
    _with_table: bool
    _resources: ExitStack
    _terms: dict[str, Terms] = field(default_factory=dict)
    lists: dict[str, ParsedList] = field(default_factory=dict)
    _has_read_standard_input: bool = False

    # `cached_property` would make all threads wait for one lock, before Python 3.12.
    _searcher: Searcher | None = None
    _scope: Scope | None = None
    _known: Vocabularies | None = None

    @property
    def searcher(self) -> Searcher:
        """Opened late, so that Java can load its classes while a list is read."""
        if self._searcher is None:
            self._searcher = self._resources.enter_context(self.index.commits.searcher())
        return self._searcher

    @property
    def scope(self) -> Scope:
        """The documents that all four counts are taken from."""
        if self._scope is None:
            selection, documents = self.selection, self.at_any_date()
            if selection.since or selection.until:
                self._report_left_out(documents)
            for kind in selection.exclude:
                if not whole_index(self.searcher).of_kind(kind).total:
                    notice(f"`exclude={kind}` leaves out nothing: no document is marked as such")
            self._scope = documents.in_window(selection.since, selection.until)
        return self._scope

    @property
    def known(self) -> Vocabularies:
        """What this question's names are looked up in."""
        if self._known is None:
            for source in self.selection.synonyms:
                self._claim_standard_input(source)
            self._known = known = self.index.lists.known(self.selection, self._start)
            for text in (text for each in known for text in each.notices):
                notice(text)
        return self._known

    def at_any_date(self) -> Scope:
        if (within := self.selection.within) is not None and "within" not in self._terms:
            self._terms["within"] = self._typed("within", within)
        return filtered(self.searcher, self.selection, self._terms.get("within"))

    def term(self, role: str, text: str) -> Terms:
        """Parse a term that the user typed, and record it under its role."""
        self._start()
        self.recording.facts[role] = text
        term = self._terms[role] = self._typed(role, text)
        advice.on_typed(self.scope, term, self.known)
        matching = self._matching(role)
        if role in ("key_phrase", "versus") and not (
            matching.plurals or matching.literal or term.read_as[0]
        ):
            plural, _ = parse_typed(text, replace(matching, plurals=True), self.known)
            advice.on_plurals(self.scope, term, plural)
        return term

    def versus(self, key: Terms, text: str) -> Terms:
        """Both key phrases. From now on, only the documents that name just one of them count."""
        keys = Terms.joined([key, self.term("versus", text)])
        self._scope = self.scope.with_just_one(keys.query(0), keys.query(1))
        alone = self.recording.facts["alone"] = self.scope.counts(keys).tolist()
        if not all(alone):
            one, other = keys.names[:: -1 if alone[0] else 1]
            raise DataError(
                f"no document names {one!r} without {other!r}, so there is nothing to compare; "
                "give two separate conditions, or widen the window"
            )
        return keys

    def terms(self, role: str, source: TermSource, column: str | int | None) -> Terms:
        """Read and parse a list, and record it under its role."""
        lists, use = self.index.lists, _USES.get(role, "targets")
        with self._reading(role, source) as content:
            parsed = lists.parsed(
                content, column, self._matching(role), self.known, use, self._start
            )
        self.prepare()  # Its notices come first, whether or not the list was in the cache.
        self._keep_by_document(parsed)
        for text in parsed.notices:
            notice(text)
        self.recording.add_list(role, parsed.stored, column, len(parsed.terms), parsed.checksum)
        self.recording.facts[role]["read_as_genes"] = parsed.is_matched_as_genes
        self.lists[role], self._terms[role] = parsed, parsed.terms
        if role in _TARGETS:
            self._terms[role] = parsed.terms.without(self.selection.without)
        return self._terms[role]

    def vocabularies(self, role: str) -> Terms | None:
        """The workspace's genes, diseases and drugs as one list, if it has any."""
        lists, plain = self.index.lists, Matching(literal=self.selection.literal)
        parsed = [
            lists.parsed(lists.files.content(path), None, plain, self.known, meanwhile=self._start)
            for path in filter(None, map(lists.files.vocabulary, VOCABULARIES))
        ]
        if not parsed:
            return None
        for each in parsed:
            self._keep_by_document(each)
        terms = self._terms[role] = Terms.joined([each.terms for each in parsed])
        files = ", ".join(str(each.stored.file) for each in parsed)
        self.recording.facts[role] = {"file": files, "terms": len(terms)}
        return terms

    def _keep_by_document(self, parsed: ParsedList) -> None:
        """`index` does this too, but a vocabulary may have been downloaded since."""
        known = self.known
        if (
            parsed in known.downloaded
            and not known.given
            and self.selection.fields == CONTENT_FIELDS
        ):
            self.prepare().searcher.vocabularies.prepare(parsed.meanings)

    def suggested(self, role: str, key: Terms) -> Terms:
        """Find terms in a key phrase's documents, and parse them as a list of the user's is."""
        from litrank.ranking.suggestions import suggest

        found = [each for at in range(len(key)) for each in suggest(self.scope, key.take([at]))]
        with collecting_notices(quiet=True):  # Advice on a list is for whoever wrote it.
            terms = self.terms(role, list(dict.fromkeys(found)), None)
        del self.recording.held[role]  # A replay finds them again.
        self.recording.facts[role] = {"suggested": True, "terms": len(terms)}
        return terms

    def entries(self, role: str, source: TermSource, column: str | int | None) -> list[Entry]:
        """Read a list whose names are not searched for, and record it under its role."""
        with self._reading(role, source) as content:
            names, stored = read_content(content, partial(read_list, column=column))
        self.recording.add_list(role, stored, column, len(names.entries), names.checksum)
        return names.entries

    @contextmanager
    def _reading(self, role: str, source: TermSource) -> Iterator[Content]:
        """Make the messages about a list name that list's own option for a column."""
        self._claim_standard_input(source)
        try:
            yield self.index.lists.files.content(source)
        except UsageError as error:
            option = "`column=" if role in ("targets", "terms") else f"`{role}_column="
            raise UsageError(str(error).replace("`column=", option)) from None

    def _claim_standard_input(self, source: TermSource) -> None:
        if isinstance(source, str) and source == "-":
            if self._has_read_standard_input:
                raise UsageError("only one list can come from standard input; put one in a file")
            self._has_read_standard_input = True

    def prepare(self) -> Scope:
        self._start()
        return self.scope

    def _start(self) -> None:
        """Load what the answer needs, while Java opens the index."""
        if self._with_table:
            import_module("pandas")

    def later(self, name: str, what: str) -> Scope:
        """The documents after the window, which has an end."""
        until = self.selection.until or ""
        if not (later := self.at_any_date().after(until)).total:
            raise DataError(
                f"no paper is dated after {until}, so there is nothing to check against; "
                "give an earlier `until=`, or index later papers"
            )
        self.recording.add_hindsight(name, f"{what} count papers")
        return later

    def advise_on_hits(self, ranking: "pd.DataFrame") -> None:
        advice.on_hits(self.scope, self.lists["targets"], ranking, self.known)

    def result(
        self, table: "pd.DataFrame", asked: "Asked | Linked | None" = None, **own_options: object
    ) -> "pd.DataFrame":
        """The table as the API returns it, with what produced it in `attrs["provenance"]`."""
        record = self.recording.provenance(self.known, self.searcher.described_inputs, own_options)
        return result(
            table, record, {"": asked} if asked else {}, self.recording.recipe(self.known)
        )

    def ranking(
        self, table: "pd.DataFrame", vias: list[list[int]] | None = None, **own_options: object
    ) -> "pd.DataFrame":
        """A result whose rows know their terms, by the table's index and by `vias`."""
        from litrank.ranking.own_rows import with_own_rows
        from litrank.ranking.result_papers import Asked

        if own := self.lists["targets"].own_rows:
            table, places, cells = with_own_rows(table, own)
            vias = vias and [vias[place] for place in places.tolist()]
            held = self.recording.held
            held["targets"] = replace(held["targets"], cells=cells)
        if table.empty:  # No row says how many documents there were.
            self.recording.facts["searched"] = self.scope.total
        rows = Asked.rows_of(table, vias)
        asked = Asked(self.index.workspace.root, self.selection, self._terms, rows)
        return self.result(table, asked, **own_options)

    def _matching(self, role: str) -> Matching:
        """A key phrase is never forced to be a gene, since CAD may be a disease."""
        matching = self.selection.matching
        return matching if role in (*_TARGETS, "via") else replace(matching, symbols=None)

    def _typed(self, role: str, text: str) -> Terms:
        term, readings = parse_typed(text, self._matching(role), self.known)
        for name, reading in readings.items():
            if reading.meaning:
                entry, source = reading.meaning.term, reading.meaning.vocabulary.stored.file
                read_as = {"name": entry.name, "id": entry.id, "vocabulary": source}
                self.recording.facts.setdefault("read_as", {})[name] = read_as
        advice.on_readings(readings)
        return term.without(self.selection.without) if role in _TARGETS else term

    def _report_left_out(self, documents: Scope) -> None:
        undated = documents.undated().total
        vague = documents.vaguely_dated(self.selection.since, self.selection.until)
        self.recording.facts["left_out"] = {"undated": undated, "vaguely_dated": vague}
        advice.on_left_out(undated, vague)
