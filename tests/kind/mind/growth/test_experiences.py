from datetime import UTC, datetime, timedelta

from kind.mind.growth import experiences
from kind.mind.sources import Role, Source


def said(day):
    at, key = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(days=day), f"day{day}"
    return Source(id=key, message_id=key, role=Role.OWNER, text=key, at=at, recorded_at=at)


def test_years_of_spent_evidence_are_not_compared_with_each_other(monkeypatch):
    compared, alike = [], experiences.alike
    monkeypatch.setattr(experiences, "alike", lambda *pair: compared.append(pair) or alike(*pair))
    new = said(100)
    assert experiences.distinct([new], [], [said(day) for day in range(100)]) == [(new,)]
    assert len(compared) == 100
