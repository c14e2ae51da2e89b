"""A synthetic collection for linking: ten topics with words of their own, amid common words."""

import random

NAMES = [
    "cilium assembly",
    "heart contraction",
    "lipid storage",
    "axon guidance",
    "bone resorption",
    "iron uptake",
    "wound healing",
    "pollen germination",
    "spindle checkpoint",
    "insulin secretion",
]
PAPERS_PER_TOPIC = 12


def jargon(topic):
    return [f"j{topic}x{number}" for number in range(12)]


def synonym(topic):
    return " ".join(jargon(topic)[3:6])


def records():
    """Paper `t-n` is on topic t.

    Papers 0 to 5 have its name, 6 has the name's words in another order, and 7 to 10 have a related
    synonym. Paper 11 has only the topic's jargon.
    """
    chance = random.Random(0)
    common = [f"w{number}" for number in range(900)]
    papers = []
    for topic, name in enumerate(NAMES):
        starts = [*[name] * 6, " of ".join(name.split()[::-1]), *[synonym(topic)] * 4, ""]
        for number, start in enumerate(starts):
            words = chance.choices(jargon(topic), k=20) + chance.choices(common, k=40)
            chance.shuffle(words)
            text = {"title": " ".join(words[:5]), "abstract": " ".join([start, *words[5:]])}
            papers.append({"id": f"{topic}-{number}", "date": f"{2000 + number}", **text})
    for number in range(180):
        words = " ".join(chance.choices(common, k=60))
        papers.append({"id": f"none-{number}", "date": "1999", "title": "", "abstract": words})
    return papers


def obo():
    """The topics lie under T:even or T:odd, and T:0 is also part of T:1."""
    stanzas = [
        "id: T:root\nname: everything",
        "id: T:even\nname: evens\nis_a: T:root",
        "id: T:odd\nname: odds\nis_a: T:root",
        f'id: T:absent\nname: zygospore\ndef: "{" ".join(jargon(0))}" []\nis_a: T:root',
        "id: T:old\nname: obsolete flagellum\nis_obsolete: true",
    ]
    for topic, name in enumerate(NAMES):
        stanzas.append(
            f'id: T:{topic}\nname: {name}\ndef: "Of {" ".join(jargon(topic)[:3])}." []\n'
            f'synonym: "{synonym(topic)}" RELATED []\n'
            f"is_a: T:{'odd' if topic % 2 else 'even'}"
            + "\nrelationship: part_of T:1"
            * (topic == 0)
        )
    return "".join(f"[Term]\n{stanza}\n\n" for stanza in stanzas)
