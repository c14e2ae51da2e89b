import os

from litrank.base import cache
from litrank.base.workspace import Workspace


def test_the_cache_evicts_the_least_recently_used(tmp_path, monkeypatch):
    (tmp_path / "index").mkdir()
    monkeypatch.setattr(cache, "LEAST_DISK_BYTES", 25_000)
    kept = cache.Cache(Workspace.at(tmp_path), ())
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache" / "notes.txt").write_bytes(bytes(50_000))
    for age, name in enumerate(["lists/b.x", "lists/a.x"]):
        kept.write(name, bytes(10_000))
        os.utime(tmp_path / "cache" / name, (0, 100 - age))
    kept.read("lists/a.x")
    kept.write("lists/c.x", bytes(10_000))
    kept.write("lists/too large.x", bytes(30_000))
    left = sorted(path.name for path in (tmp_path / "cache").rglob("*.*"))
    assert left == ["a.x", "c.x", "notes.txt"]


def test_a_cached_value_is_stale_once_its_inputs_or_the_code_differ(tmp_path):
    def value(release, inputs, made):
        (code := tmp_path / release).mkdir(exist_ok=True)
        (code / "rules.py").write_text(release)
        kept = cache.Cache(Workspace.at(tmp_path), (code,))
        return bytes(kept.kept("lists", inputs, lambda: made))

    steps = [("old", 1, b"a"), ("old", 1, b"b"), ("old", 2, b"c"), ("new", 1, b"d")]
    assert [value(*step) for step in steps] == [b"a", b"a", b"c", b"d"]
