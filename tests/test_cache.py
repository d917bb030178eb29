"""The cache gives back what was kept or nothing, and never raises."""

from pathlib import Path

import pytest

from derivations import cache


@pytest.fixture
def entry(tmp_path):
    cache.keep(tmp_path / "deep" / "entry", "key", ["kept"])
    return tmp_path / "deep" / "entry"


def test_a_value_is_read_only_under_its_key_and_kind(entry):
    assert cache.read(entry, "key", list) == ["kept"]
    assert cache.read(entry, "another", list) is None
    assert cache.read(entry, "key", dict) is None
    assert cache.read(entry.with_name("absent"), "key", list) is None


def test_an_entry_that_is_cut_short_or_changed_anywhere_is_not_read(entry):
    whole = entry.read_bytes()
    for k in range(len(whole)):
        for damaged in (whole[:k], whole[:k] + bytes([whole[k] ^ 1]) + whole[k + 1 :]):
            entry.write_bytes(damaged)
            assert cache.read(entry, "key", list) is None


def test_a_place_that_cannot_hold_an_entry_is_no_error(entry):
    for place in (entry / "under-a-file", entry.parent):
        cache.keep(place, "key", ["new"])
        assert cache.read(place, "key", list) is None


def test_a_full_disk_leaves_the_old_entry_and_no_draft(entry, monkeypatch):
    def full(path, content):
        path.touch()
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full)
    cache.keep(entry, "key", ["new"])
    assert cache.read(entry, "key", list) == ["kept"]
    assert list(entry.parent.iterdir()) == [entry]
