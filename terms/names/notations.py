"""The notations of the field, by which one name has several wordings.

Each function takes a name's tokens, with spaces between them, and gives the other wordings.
"""

import re
from itertools import product

from litrank.terms.data import phrases_of, words_of
from litrank.terms.text.words import is_common_word

_AMINO_ACIDS = dict(
    pair.split("=")
    for pair in """a=ala c=cys d=asp e=glu f=phe g=gly h=his i=ile k=lys l=leu m=met n=asn p=pro
    q=gln r=arg s=ser t=thr v=val w=trp x=ter y=tyr""".split()  # noqa: SIM905
)
_LETTERS = {short: letter for letter, short in _AMINO_ACIDS.items()}
_RESIDUE = "|".join([*_LETTERS, *_AMINO_ACIDS])
_VARIANT = re.compile(
    rf"(?:(?P<gene>\w\w+) )?(?:p )?\b({_RESIDUE})([0-9]{{2,4}})({_RESIDUE})\b", re.ASCII
)

_MICRORNA = re.compile(
    r"(?:(?!pr[ei])[a-z]{3} )?(?:(?:mirn? ?)?(let)(?= ?7(?![0-9]))|mir|mirn|mirna|micro ?rna) ?"
    r"([0-9]+)(?: ?([a-z])(?![a-z]))?(?: ?[0-9](?!p))?( [35]p)?"
)

_GENERA = words_of("genera")
_GENUS_ENDINGS = tuple(each[1:] for each in _GENERA if each[0] == "-")
_EPITHET = re.compile(r"[a-z]{2,}(?:[aeiox]|[aeiu]s|um|[ae]ns|[eo]r)(?<!itis)(?<!emia)")
_EVERYDAY_EPITHETS = ("major", "tuberculosis")

_SALT_WORDS = phrases_of("salts")
_SALTS = "|".join(_SALT_WORDS)
_DRUG_ENDINGS = "|".join(sorted(words_of("drug_endings")))
_DRUG_WITH_SALT = re.compile(rf"([a-z]{{3,}}(?:{_DRUG_ENDINGS}))(?: (?:{_SALTS}))+")
_SALT = re.compile(rf"(?i)(?:,? (?:{_SALTS}))+$")
_NOT_DRUGS = words_of("not_drugs")
_NO_BASES = _NOT_DRUGS | set(_SALT_WORDS)


def variant_wordings(text: str) -> list[str]:
    """BRAF V600E is also BRAFV600E and BRAF p.Val600Glu."""
    if not (found := _VARIANT.search(text)):
        return []
    gene, old, place, new = found.groups()
    old, new = (_LETTERS.get(residue, residue) for residue in (old, new))
    changes = (f"{old}{place}{new}", f"{_AMINO_ACIDS[old]}{place}{_AMINO_ACIDS[new]}")
    starts = [f"{gene}{joint}" for joint in (" ", "", " p ")] if gene else [""]
    before, after = text[: found.start()], text[found.end() :]
    return [f"{before}{start}{change}{after}" for start, change in product(starts, changes)]


def microrna_wordings(text: str) -> list[str]:
    """MIR21 and hsa-mir-21 are miR-21 and microRNA-21. The copy MIR29B1 makes miR-29b."""
    if not (found := _MICRORNA.fullmatch(text)):
        return []
    is_let, number, letter, arm = found.groups("")
    starts = ("let", "mirlet") if is_let else ("mir", "mirna", "microrna")
    mature = f"{number}{letter}{arm}"
    return [text, *(f"{start}{gap}{mature}" for start in starts for gap in (" ", ""))]


def species_wordings(text: str) -> list[str]:
    """Escherichia coli is also E. coli, but Salmonella meningitis is no S. meningitis."""
    genus, _, rest = text.partition(" ")
    if not (genus in _GENERA or genus.endswith(_GENUS_ENDINGS)):
        return []
    epithet = rest.partition(" ")[0]
    is_latin = _EPITHET.fullmatch(epithet) and not is_common_word(epithet)
    return [f"{genus[0]} {rest}"] if is_latin or epithet in _EVERYDAY_EPITHETS else []


def salt_wordings(text: str) -> list[str]:
    """Metformin hydrochloride is also metformin, but sodium chloride is not sodium."""
    found = _DRUG_WITH_SALT.fullmatch(text)
    return [found[1]] if found and found[1] not in _NO_BASES else []


def without_salt(name: str) -> str | None:
    """The base of a name as it is typed, for a vocabulary to say whether that is a drug."""
    base = _SALT.sub("", name)
    return None if base == name or base.lower() in _NOT_DRUGS else base
