"""What each column of a result means, in the words that pages use."""

_MEANINGS = {
    "joint_count": "Papers that name both the target and the key phrase.",
    "target_count": "Papers that name the target.",
    "ratio": "The share of the target's papers that also name the key phrase.",
    "ratio_low": "The lower end of the ratio's 95% interval. It is low where papers are few.",
    "ratio_high": "The upper end of the ratio's 95% interval.",
    "p_value": "The chance of so many shared papers if the two terms were unrelated.",
    "log10_p": "The logarithm of p, which still tells the smallest values apart.",
    "expected_count": "The joint count that unrelated terms would have, in papers of like length "
    "and decade.",
    "adjusted_p": "The chance of so many shared papers, among papers of like length and decade. "
    "A target is significant only if both p's pass.",
    "log10_adjusted_p": "The logarithm of the adjusted p.",
    "fdr": "The false discovery rate: the share of rows with a p this small that chance explains.",
    "skim_score": "The logarithm of the ratio, less that of p.",
    "matched_as": "The names by which the shared papers call the target, with their counts.",
    "read_as": "The entry of a vocabulary that the target stands for, with all its names.",
    "status": "Whether the target is significant, only named with the key phrase, or neither.",
    "year": "The row counts the papers up to the end of this year.",
    "first_joint_year": "The year of the first paper that names both.",
    "first_significant_year": "The first year in which the target was significant.",
    "relation": "Whether papers study the drug as a treatment, or report it as a cause. A model "
    "reads them, and is sometimes wrong. An empty cell never means that a drug is safe.",
    "label": "What a model takes this paper to say of the drug and the disease.",
    "found_in": "Where the sentence is that decided the label. The passage starts with it.",
    "known": "Whether the target is one of the experiment's known answers.",
    "paper_rank": "The rank that the paper gave to this row's target.",
}
_OF_DISCOVERY = {
    "joint_count": "Papers that already name the target together with A. They add no score.",
    "score": "How strongly the B terms point from A to the target. Compare it only within a table.",
    "path_score": "What this path adds to the target's score.",
    "path_share": "The share of the target's score that this path gives.",
    "path_significant": "Whether both steps of the path are significant.",
    "via": "The B terms that give most of the score, strongest first.",
    "via_shares": "The share of the score that each of those B terms gives.",
    "via_count": "The number of B terms that add to the score.",
    "later_joint_count": "Papers after the window that name the target with A.",
    "borne_out": "Whether the target is significant with A in the papers after the window.",
}
_OF_BACKTEST = {
    "candidates": "Whether a paper up to the cut-off named the target with the key phrase.",
    "outcome": "What makes a target right: two later papers name both, or the pair is "
    "significant in the later papers.",
    "order": "How the candidates were listed. Popularity ignores the key phrase.",
    "key_phrases": "The key phrases that have a right target. The others cannot be scored.",
    "precision": "The mean average precision: 1 if the right targets always come first. "
    "Low and high give its 95% interval.",
    "times_popularity": "The precision divided by that of popularity, with its 95% interval.",
}
_LABELS = {
    "p_value": "p",
    "later_joint_count": "later papers",
    "paper_rank": "its rank in the paper",
}


def meaning_of(column: str, command: str) -> str:
    meanings = {"discover": _OF_DISCOVERY, "backtest": _OF_BACKTEST}.get(command, _MEANINGS)
    return meanings.get(column, "")


def label_of(column: str, command: str) -> str:
    if (command, column) == ("discover", "joint_count"):
        return "papers with A"
    return _LABELS.get(column, column.replace("_", " "))
