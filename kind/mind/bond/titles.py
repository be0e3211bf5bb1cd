"""The titles, and the counts that earn them."""

from collections.abc import Collection
from typing import NamedTuple

from config.language import Phrase
from kind.mind.bond.tally import HOUR_MS, Tally


class Title(NamedTuple):
    label: Phrase
    measure: str  # of a `Tally`
    needs: int
    look: str | None = None

    def reached(self, tally: Tally) -> int:
        return min(int(getattr(tally, self.measure)), self.needs)


TITLES = {
    "first-task": Title(Phrase("初次协作", "First Task"), "tasks_done", 1),
    "helper": Title(Phrase("勤劳伙伴", "Helper"), "tasks_done", 20),
    "veteran": Title(Phrase("百炼成钢", "Veteran"), "tasks_done", 100),
    "regular": Title(Phrase("常驻伙伴", "Regular"), "active_ms", 6 * HOUR_MS),
    "resilient": Title(Phrase("越挫越勇", "Resilient"), "failures", 5),
    "social": Title(Phrase("广结善缘", "Social"), "sessions", 10),
    "night-owl": Title(Phrase("夜猫子", "Night Owl"), "nights", 5),
    "all-rounder": Title(Phrase("多面手", "All-rounder"), "task_kinds", 5),
    "marathon": Title(Phrase("持久战", "Marathon"), "longest_task_ms", 2 * HOUR_MS),
    "level-5": Title(Phrase("渐入佳境", "Good Company"), "level", 5, look="scarf"),
    "level-10": Title(Phrase("心有灵犀", "Kindred Spirit"), "level", 10, look="star"),
    "level-20": Title(Phrase("莫逆之交", "Old Friend"), "level", 20, look="crown"),
}


def earned(tally: Tally, kept: Collection[str]) -> list[str]:
    """Returns the earned titles, plus imported ones that lack their count, except a level's."""
    return [
        key
        for key, title in TITLES.items()
        if title.reached(tally) == title.needs or (key in kept and not title.look)
    ]


def look(title_ids: Collection[str]) -> str | None:
    looks = [title.look for key, title in TITLES.items() if title.look and key in title_ids]
    return looks[-1] if looks else None
