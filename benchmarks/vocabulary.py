"""The words of the synthetic corpus: Zipf's law, with a tail that never runs out (Heaps' law)."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

CELL = np.dtype("S16")
HEAD_WORDS = 1 << 14

_TAIL_SHARE = 0.08
_TAIL_EXPONENT = 0.9
_STEMS, _ENDINGS = 1 << 12, 1 << 16
_COMMONEST = """
the of and in to a with for was were is by that on as from at this patients or an we are be cells
study results cell not these after between than which have has treatment using p 0 1 2 it been
disease their clinical both may analysis activity 3 associated effects increased during group
protein but expression 5 more also effect high data human all used two significantly compared
levels risk can 4 showed other based cancer significant however no different control time found
methods higher model use response induced 10 one blood changes function its factors role gene
years growth acid rats development type system tumor therapy had low age cases studies health
""".split()  # noqa: SIM905
# Places that give about the share of PubMed's records that hold each word.
_RANKS = {"t": 330, "b": 300, "c": 200, "d": 350, "breast": 700, "heart": 450, "failure": 650}
_RANKS |= {"insulin": 1000, "stem": 1100, "embryonic": 2400, "rest": 2000, "diabetes": 750}


@dataclass(frozen=True)
class Vocabulary:
    head: np.ndarray
    head_lengths: np.ndarray
    draws: np.ndarray
    """Ranks, each as often as its probability asks. HEAD_WORDS stands for the tail."""
    stems: np.ndarray
    endings: np.ndarray

    def sample(self, random, count):
        """Words as cells padded with NUL, and their lengths."""
        ranks = self.draws.take(random.integers(len(self.draws), size=count, dtype=np.uint32))
        cells, lengths = self.head.take(ranks), self.head_lengths.take(ranks)
        rare = np.flatnonzero(ranks == HEAD_WORDS)
        tail = HEAD_WORDS * (1 - random.random(len(rare))) ** (-1 / _TAIL_EXPONENT)
        words = _spell(np.minimum(tail, 2.0**62).astype(np.uint64), self.stems, self.endings)
        cells[rare], lengths[rare] = words, np.strings.str_len(words)
        return cells, lengths


def make_vocabulary(random, names):
    """Real words at the top, then made-up ones, among them the words that many names share."""
    stems = _pronounceable(random, np.full(_STEMS, 4)).astype("S4")
    endings = _pronounceable(random, 1 + random.binomial(9, 0.35, _ENDINGS)).astype("S12")
    ranks = np.arange(HEAD_WORDS + 1)
    head = _pronounceable(random, 3 + random.binomial(10, np.log(ranks + 2) / 20)).astype(CELL)
    symbols = random.choice(ranks[300:], HEAD_WORDS // 16, replace=False)
    head[symbols] = [
        word[:4].upper() + (b"%d" % (rank % 10) if rank % 3 else b"")
        for word, rank in zip(head[symbols], symbols, strict=True)
    ]
    uses = Counter(word for name in names if " " in name for word in name.lower().split())
    shared = [
        word
        for word, count in uses.most_common()
        if count >= 3 and len(word) < 16 and word not in _COMMONEST and word not in _RANKS
    ]
    head[np.geomspace(800, HEAD_WORDS - 1, len(shared)).astype(int)] = shared
    head[: len(_COMMONEST)] = _COMMONEST
    head[list(_RANKS.values())] = list(_RANKS)
    weights = 1 / (ranks[:-1] + 1.8)
    shares = np.cumsum(weights) / weights.sum() * (1 - _TAIL_SHARE)
    draws = shares.searchsorted((np.arange(1 << 20) + 0.5) / (1 << 20)).astype(np.uint16)
    return Vocabulary(head, np.strings.str_len(head).astype(np.uint8), draws, stems, endings)


def _spell(ranks, stems, endings):
    scattered = ranks * np.uint64(2654435761) % np.uint64(_STEMS * _ENDINGS)
    words = np.empty(len(ranks), [("stem", "S4"), ("ending", "S12")])
    ending, stem = np.divmod(scattered.astype(np.intp), _STEMS)
    words["stem"], words["ending"] = stems.take(stem), endings.take(ending)
    return words.view(CELL)


def _pronounceable(random, lengths):
    letters = np.zeros((len(lengths), CELL.itemsize), np.uint8)
    for start, alphabet in enumerate((b"bccddfghkllmmnnpprrssttvxz", b"aaeeiioouy")):
        choices = np.frombuffer(alphabet, np.uint8)
        letters[:, start::2] = random.choice(choices, letters[:, start::2].shape)
    letters[np.arange(CELL.itemsize) >= lengths[:, None]] = 0
    return letters.view(CELL).ravel()
