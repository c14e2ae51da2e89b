"""The rules of docs/names.md, applied by scanning text. It shares no code with litrank.

It knows only the words and lists that the sentences of test_names.py need.
"""

import re

WORDS = {"was", "rest", "clock", "anti", "induced", "null", "impact", "hairless", "the", "loss"}
TRUSTED, DOUBTFUL = {"tnf", "hgf"}, {"cad", "hr", "mb", "copd", "ca2"}
CUES_AFTER, CUES_BEFORE = {"gene", "mutations", "null", "represses"}, {"expression of", "lacking"}
PROTEIN_WORDS = {"factor", "receptor", "protein"}
GREEK = {"α": "alpha", "β": "beta"}
BRITISH = {"tumour": "tumor", "anaemia": "anemia"}


def key_of(text):
    return re.sub(r"[^a-z0-9]", "", text.lower()).replace("alpha", "a").replace("beta", "b")


def words_of(text):
    text = re.sub("[αβ]", lambda letter: GREEK[letter[0]], text).replace("'s", "")
    return [BRITISH.get(word, word) for word in re.findall(r"[a-z0-9]+", text.lower())]


def is_symbol(text):
    return " " not in text and (any(map(str.isupper, text[1:])) or any(map(str.isdigit, text)))


def uses(text):
    """How a text uses each symbol (`plain`, `cue` or `other`), and the words that define some."""
    text = re.sub("[αβ]", lambda letter: GREEK[letter[0]], text)
    found = {}
    for sentence in re.split(r"\. |\n", text):
        chunks = re.findall(r"[\w+-]+", sentence)
        for at, chunk in enumerate(chunks):
            parts = [part for part in chunk.split("-") if part not in WORDS]
            written = "-".join(parts)
            after = chunk.split("-")[-1] if not chunk.endswith(written) else chunks[at + 1 : at + 2]
            before = " ".join(chunks[:at]).lower()
            cue = "".join(after) in CUES_AFTER or before.endswith(tuple(CUES_BEFORE))
            if written.lower() in WORDS and written.istitle():
                keys = [written] if cue and at else []
            elif written.endswith("+") and len(written) <= 4:
                found.setdefault(key_of(written), set()).add("other")
                keys = []
            elif is_symbol(written) or written.istitle():
                keys = [written.removesuffix("s") if written[:-1].isupper() else written]
                keys += [written.removesuffix("alpha")] * written.endswith("alpha")
                if len(parts) == 2 and min(map(len, parts)) > 2 and parts[1].isupper():
                    keys += parts * (parts[1] != "AS1")
            else:
                keys = []
            for key in keys:
                found.setdefault(key_of(key), set()).add("cue" if cue else "plain")
    definitions = {}
    for before, short in re.findall(r"([^.\n(]*) \((\w+)\)", text):
        meaning = words_of(before)[-len(short) :]
        if "".join(word[0] for word in meaning) == short.lower():
            definitions[key_of(short)] = meaning
    return found, definitions


def occurrences(words, phrase):
    """The positions that each occurrence of a phrase or its plural covers."""
    endings = [phrase, [*phrase[:-1], phrase[-1] + "s"]]
    starts = (at for at in range(len(words)) if words[at : at + len(phrase)] in endings)
    return [set(range(at, at + len(phrase))) for at in starts]


def symbol_weight(name, role, long_names, found, definitions):
    key = key_of(name)
    if key not in found:
        return 0
    if role == "own" and len(key) > 3 and not key.isalpha():
        return 4
    if meaning := definitions.get(key):
        if meaning in long_names:
            return 4
        use = "plain" if meaning[-1] in PROTEIN_WORDS else "other"
    else:
        use = "cue" if "cue" in found[key] else "plain" if "plain" in found[key] else "other"
    if use == "other":
        return 0
    if role == "shared":
        return 1
    if key in DOUBTFUL:
        return 4 if use == "cue" and role == "own" and len(key) > 2 else 1
    is_short = key.isalpha() and len(key) <= (3 if role == "own" else 5)
    is_weak = (is_short or key in WORDS) and not (role == "own" and key in TRUSTED)
    return 2 if is_weak and not (role == "own" and use == "cue") else 4


def genes_in(blocks, vocabulary):
    """The genes that a document mentions. `vocabulary` has each one's full name and aliases."""
    found, definitions = uses("\n".join(blocks))
    texts = [words_of(block) for block in blocks]
    mentioned = set()
    for gene, (full_name, *aliases) in vocabulary.items():
        others = [name for other, names in vocabulary.items() if other != gene for name in names]
        long_names = [words_of(name) for name in (full_name, *aliases) if not is_symbol(name)]
        weight = symbol_weight(gene, "own", long_names, found, definitions)
        for name in (full_name, *aliases):
            if name in vocabulary:
                continue
            if is_symbol(name) or name.isupper():
                role = "shared" if name in others else "alias"
                weight += symbol_weight(name, role, long_names, found, definitions)
                continue
            for words in texts:
                longer = [
                    place
                    for other in others
                    if not is_symbol(other)
                    for place in occurrences(words, words_of(other))
                ]
                own = occurrences(words, words_of(name))
                if any(not any(place < other for other in longer) for place in own):
                    weight += 1 if name in WORDS else 4
                    break
        if weight >= 4:
            mentioned.add(gene)
    return mentioned
