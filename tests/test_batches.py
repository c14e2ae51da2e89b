"""Documents go to Lucene in batches, and none may leave a trace in its neighbours."""

import litrank


def found(workspace, phrase):
    return sorted(litrank.evidence(phrase, workspace=workspace)["id"])


def test_letters_past_sixteen_bits_stay_whole(indexed):
    # The low bits of these three Chinese letters are a line end, a space and an `a`.
    titles = ["x\U0002000ay", "x\U00020020y", "x\U00020061y", "xay", "x y"]
    workspace = indexed([{"id": f"d{at}", "title": title} for at, title in enumerate(titles)])
    assert [found(workspace, title) for title in titles] == [[f"d{at}"] for at in range(5)]
