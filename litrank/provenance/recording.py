"""What a result says of how it was made."""

from dataclasses import dataclass, field
from typing import Any

import msgspec

from litrank.base.declaring import running_arguments
from litrank.base.errors import notice
from litrank.base.flags import with_flags
from litrank.base.question import Selection
from litrank.base.stored_list import StoredList
from litrank.base.version import VERSION
from litrank.provenance.recipes import Recipe
from litrank.terms.names.lookup import Vocabularies
from litrank.terms.names.parsed import ParsedList


@dataclass
class Recording:
    """It is filled in while a question is answered."""

    command: str
    selection: Selection
    notices: list[str]
    facts: dict[str, Any] = field(default_factory=dict)
    """What the provenance holds beyond the options: terms and lists by role, and findings."""
    held: dict[str, StoredList] = field(default_factory=dict)
    """The lists and the ontology, by role, as a provenance file holds them."""
    _hindsight: list[str] = field(default_factory=list)

    def add_list(
        self, role: str, stored: StoredList, column: object, size: int, checksum: str
    ) -> None:
        self.held[role] = stored
        self.facts[role] = {
            "file": stored.file,
            "column": column,
            "terms": size,
            "sha256_of_terms": checksum,
        }

    def add_hindsight(self, name: str, what: str) -> None:
        self._hindsight.append(name)
        notice(f"hindsight: {what} after the window")

    def provenance(
        self, known: Vocabularies, inputs: object, own_options: dict[str, object]
    ) -> dict[str, Any]:
        options = dict(vars(self.selection))
        window = {"from": options.pop("since"), "until": options.pop("until")}
        options["synonyms"] = list(map(_described, known.given))
        return {
            "version": VERSION,
            "command": self.command,
            "window": window,
            "options": msgspec.json.decode(msgspec.json.encode(options | own_options)),
            "hindsight": self._hindsight,
            **self.facts,
            "vocabularies": list(map(_described, known.downloaded)),
            "notices": list(map(with_flags, self.notices)),
            "inputs": inputs,
        }

    def recipe(self, known: Vocabularies) -> Recipe:
        arguments = running_arguments()
        # `check` records its option `terms` under the role of the targets.
        lists: dict[str, StoredList | list[StoredList]] = {
            role if role in arguments else "terms": each for role, each in self.held.items()
        }
        if known.given:
            lists["synonyms"] = [each.stored for each in known.given]
        plain = {name: arguments[name] for name in sorted(arguments) if name not in lists}
        return Recipe(self.command, plain, dict(sorted(lists.items())))


def _described(vocabulary: ParsedList) -> dict[str, str | None]:
    return {"file": vocabulary.stored.file, "md5": vocabulary.stored.md5}
