"""One question to an open index: its documents chosen, its terms parsed, its provenance kept."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

import msgspec

from litrank import __version__
from litrank.api.declaring import running_arguments
from litrank.base.errors import UsageError, collecting_notices, notice
from litrank.base.flags import with_flags
from litrank.base.options import TermSource
from litrank.base.question import Selection
from litrank.base.stored_list import Held
from litrank.base.turns import short_turns
from litrank.indexing.lucene.jvm import start_early
from litrank.indexing.search.scope import Scope, whole_index
from litrank.indexing.search.searcher import Searcher
from litrank.open_index.advice import advise_on_typed
from litrank.provenance.recipes import Recipe, read_and_pack, recipe_of
from litrank.provenance.results import Asked, result
from litrank.terms.names.parsed import ParsedList, Terms

if TYPE_CHECKING:
    import pandas as pd

    from litrank.api.open_index import OpenIndex
    from litrank.terms.files.entries import Entry


@contextmanager
def ask(index: "OpenIndex", command: str, selection: Selection) -> Iterator["Inquiry"]:
    with short_turns(), collecting_notices() as notices, ExitStack() as resources:
        inquiry = Inquiry(index, command, index.lists.with_pipe_read(selection), notices, resources)
        if selection.until:
            for name in ("mesh", "retracted"):
                if name in selection.fields + selection.exclude:
                    inquiry.use_hindsight(name, f"'{name}' draws on what was known only")
        yield inquiry


@dataclass
class Inquiry:
    index: "OpenIndex"
    command: str
    selection: Selection
    _notices: list[str]
    _resources: ExitStack
    record: dict[str, Any] = field(default_factory=dict)
    """What the provenance holds beyond the options: terms and lists by role, and findings."""
    _terms: dict[str, Terms] = field(default_factory=dict)
    held: dict[str, Held] = field(default_factory=dict)
    """The lists and the ontology, by role, as a provenance file holds them."""
    _hindsight: list[str] = field(default_factory=list)
    _has_read_standard_input: bool = False

    # `cached_property` would make all threads wait for one lock, before Python 3.12.
    _searcher: Searcher | None = None
    _scope: Scope | None = None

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

    def at_any_date(self) -> Scope:
        if (within := self.selection.within) is not None and "within" not in self._terms:
            self._terms["within"] = self._typed(within)
        return filtered(self.searcher, self.selection, self._terms)

    def term(self, role: str, text: str) -> Terms:
        """Parse a term that the user typed, and record it under its role."""
        if self.command != "count":  # It alone makes no table.
            self.prepare()
        self.record[role] = text
        term = self._terms[role] = self._typed(text, may_be_gene=role in ("term", "target"))
        advise_on_typed(self, role, term)
        return term

    def terms(self, role: str, source: TermSource, column: str | int | None) -> Terms:
        return self.parsed_list(role, source, column).terms

    def parsed_list(self, role: str, source: TermSource, column: str | int | None) -> ParsedList:
        """Read and parse a list, and record it under its role."""
        selection = self.selection
        if role == "key_phrases" and selection.symbols:  # That option is meant for the targets.
            selection = replace(selection, symbols=None)
        with self.reading(role, source):
            parsed = self.index.lists.parsed(source, column, selection, self.prepare)
        self._record_list(role, source, column, parsed.entries, parsed.checksum)
        self.held[role] = self.index.lists.held(source, parsed.held)
        self.record[role]["read_as_genes"] = parsed.is_matched_as_genes
        self._terms[role] = parsed.terms
        return parsed

    def suggested(self, role: str, key: Terms) -> Terms:
        """Find terms in a key phrase's documents, and parse them as a list of the user's is."""
        from litrank.ranking.suggestions import suggest

        found = suggest(self.scope, key)
        with collecting_notices(quiet=True):  # Advice on a list is for whoever wrote it.
            terms = self.terms(role, found, None)
        del self.held[role]  # A replay finds them again.
        self.record[role] = {"suggested": True, "terms": len(terms)}
        return terms

    def entries(self, role: str, source: TermSource, column: str | int | None) -> "list[Entry]":
        """Read a list whose names are not searched for, and record it under its role."""
        from litrank.terms.files.term_lists import read_list

        lists, read = self.index.lists, partial(read_list, column=column)
        with self.reading(role, source):
            located = lists.locate(source)
            names, data = read_and_pack(located, read, is_vocabulary=lists.is_vocabulary(located))
        self.held[role] = lists.held(source, data)
        self._record_list(role, source, column, len(names.entries), names.checksum)
        return names.entries

    def _record_list(
        self, role: str, source: TermSource, column: object, size: int, checksum: str
    ) -> None:
        file = self.index.lists.describe(source)["file"]
        self.record[role] = {
            "file": file,
            "column": column,
            "terms": size,
            "sha256_of_terms": checksum,
        }

    @contextmanager
    def reading(self, role: str, source: TermSource) -> Iterator[None]:
        """Make the messages about a list name that list's own option for a column."""
        if isinstance(source, str) and source == "-":
            if self._has_read_standard_input:
                raise UsageError("only one list can come from standard input; put one in a file")
            self._has_read_standard_input = True
        try:
            yield
        except UsageError as error:
            option = "`column=" if role in ("targets", "terms") else f"`{role}_column="
            raise UsageError(str(error).replace("`column=", option)) from None

    def prepare(self) -> Scope:
        """Start what every table needs, while there is time to spare."""
        start_early()
        import_module("pandas")
        return self.scope

    def use_hindsight(self, name: str, what: str) -> None:
        self._hindsight.append(name)
        notice(f"hindsight: {what} after the window")

    def provenance(self, **own_options: object) -> dict[str, Any]:
        options = dict(vars(self.selection))
        window = {"from": options.pop("since"), "until": options.pop("until")}
        if options["synonyms"] is not None:
            options["synonyms"] = self.index.lists.describe(options["synonyms"])
        return {
            "version": __version__,
            "command": self.command,
            "window": window,
            "options": as_json(options | own_options),
            "hindsight": self._hindsight,
            **self.record,
            "notices": list(map(with_flags, self._notices)),
            "inputs": self.searcher.described_inputs,
        }

    def result(self, table: "pd.DataFrame", **own_options: object) -> "pd.DataFrame":
        """The table as the API returns it, with what produced it in `attrs["provenance"]`."""
        asked = Asked(self.index.workspace.root, self.selection, self._terms)
        return result(table, self.provenance(**own_options), {"": asked}, self._recipe())

    def _recipe(self) -> Recipe:
        arguments = running_arguments()
        # `check` records its option `terms` under the role of the targets.
        held = {role if role in arguments else "terms": each for role, each in self.held.items()}
        if synonyms := self.index.lists.held_synonyms(self.selection):
            held["synonyms"] = synonyms
        return recipe_of(self.command, arguments, held)

    def _typed(self, text: str, *, may_be_gene: bool = False) -> Terms:
        lists, selection = self.index.lists, self.selection
        return lists.typed(text, selection, lambda: self.searcher, may_be_gene=may_be_gene)

    def _report_left_out(self, documents: Scope) -> None:
        undated = documents.undated().total
        vague = documents.vaguely_dated(self.selection.since, self.selection.until)
        self.record["left_out"] = {"undated": undated, "vaguely_dated": vague}
        if undated or vague:
            notice(
                f"the window leaves out {undated:,} undated document(s), and {vague:,} "
                "dated only by a year or month that lies partly outside it"
            )


def filtered(searcher: Searcher, selection: Selection, terms: dict[str, Terms]) -> Scope:
    """The documents that pass a selection's filters, whatever their date."""
    documents = whole_index(searcher, selection.fields)
    for kind in selection.exclude:
        documents = documents.where(~documents.of_kind(kind).mask)
    return documents.matching(terms["within"].query(0)) if "within" in terms else documents


def as_json(value: object) -> Any:
    return msgspec.json.decode(msgspec.json.encode(value))
