import pytest

from derivations.search import guide


@pytest.fixture
def unguided(monkeypatch):
    """The search no longer drops a goal that numbers show to be false, so the kernel itself must refuse."""
    monkeypatch.setattr(guide, "_points", lambda ctx: [])
    monkeypatch.setattr("derivations.search.advisor.MOST_WORK", 1000)
