"""How the two terms of each row of a ranking are related."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import pandas as pd

from litrank.base.budget import require
from litrank.base.errors import notice
from litrank.indexing.search.scope import Scope
from litrank.ranking.best_papers import Sought, joints_of
from litrank.ranking.rankings import positions
from litrank.ranking.relations.kinds import drug_positions
from litrank.ranking.relations.pairs import COLUMNS, SAMPLE, read_pairs
from litrank.terms.names.parsed import Terms


def add_relations(
    ranking: pd.DataFrame, scope: Scope, targets: Terms, keys: Terms
) -> dict[str, Any]:
    """Add the columns of `relations=True`, and return what the provenance says of them."""
    require("papers", int(ranking["joint_count"].clip(upper=SAMPLE).sum()))
    items, of_keys = (positions(ranking, level).tolist() for level in ("item", "key"))
    pairs = list(zip(items, of_keys, strict=True))
    drugs = drug_positions(targets, keys, pairs, assumes=True)
    found = relations_of(scope, targets, keys, pairs, drugs)
    ranking[COLUMNS] = found.set_axis(ranking.index)
    labelled, sampled = len(drugs) - drugs.count(None), int((ranking["joint_count"] > SAMPLE).sum())
    if pairs and not labelled:
        notice(
            "no row is known to be a drug with a disease, so `relation` is empty; litrank knows "
            "them by their endings, and from `litrank download drugs` and `diseases`"
        )
    if sampled:
        notice(f"{sampled:,} row(s) have over {SAMPLE} papers, and a fixed sample of them was read")
    return {"sample": SAMPLE, "sampled_rows": sampled, "labelled_rows": labelled}


def relations_of(
    scope: Scope,
    targets: Terms,
    keys: Terms,
    pairs: Sequence[tuple[int, int]],
    drugs: Sequence[int | None],
) -> pd.DataFrame:
    """A row for each pair of a target and a key phrase."""
    target_of, key_of = cache(targets.query), cache(keys.query)
    sought = [
        Sought(target_of(item), key_of(key), drug=drug)
        for (item, key), drug in zip(pairs, drugs, strict=True)
    ]
    joints = joints_of(scope, sought)
    return read_pairs(scope, [joints[each] for each in sought])
