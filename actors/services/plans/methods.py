"""Saves methods, and counts their uses."""

import json
from typing import Any

from actors.runtime.world import World
from actors.services.mind.writer import MindWriter
from kind.errors import Invalid
from kind.mind import methods
from kind.mind.methods import KnownMethod, MethodDraft, MethodUse, Recipe, UseDraft
from kind.mind.text.words import count_tokens, fold

_OFFERED = 3
_OFFERED_TOKENS = 1_500
_CASES_SHOWN = 5


def propose(draft: MethodDraft, writer: MindWriter, world: World) -> KnownMethod:
    """Saves a method. Titles are unique and steps never change, so recorded uses stay valid."""
    ledger, evidence = world.store.plans.methods, writer.evidence(draft.evidence_ids)
    recipe = draft.non_null(*Recipe.model_fields)
    for known in ledger.in_use():
        if fold(known.title) == fold(draft.title):
            if known.steps != draft.steps:
                raise Invalid(
                    f"{known.id} has that title, and other steps: retire it first",
                    zh=f"方法 {known.id} 已经用了这个标题，步骤却不一样，请先停用它",
                )
            return known
    method = KnownMethod(id=ledger.new_id(), created_at=world.now(), **recipe)
    return ledger.save(method, writer.cause("create", draft.reason, evidence))


def count_use(draft: UseDraft, writer: MindWriter, world: World) -> KnownMethod:
    """Records a use. Another report of the same occasion only updates its outcome."""
    store = world.store.plans
    method = store.methods.get(draft.method_id)
    if method.retired or method.needs_review:
        raise Invalid(
            f"{method.id} is {'retired' if method.retired else 'under review'}",
            zh=f"方法 {method.id} {'已经停用' if method.retired else '还在等待复核'}",
        )
    seen_by = methods.witnesses(writer.evidence(draft.evidence_ids))
    valid = [each for each in store.uses.of(method.id) if not each.needs_review]
    if use := methods.same_occasion(draft.occasion, seen_by, valid):
        if any(source.id not in use.evidence_ids for source in seen_by):
            cause = writer.cause("update", draft.reason, seen_by)
            store.uses.save(use.replace(worked=draft.worked), cause)
    else:
        use = MethodUse(
            id=store.uses.new_id(),
            at=max(source.at for source in seen_by),
            **draft.non_null("method_id", "occasion", "worked"),
        )
        store.uses.save(use, writer.cause("create", draft.reason, seen_by))
    return method


def shown(method: KnownMethod, world: World) -> dict[str, Any]:
    """Returns the method as it is shown to a model."""
    uses = [each for each in world.store.plans.uses.of(method.id) if not each.needs_review]
    return {
        "method_id": method.id,
        "standing": methods.standing(method, uses),
        **method.model_dump(mode="json", include=set(Recipe.model_fields)),
        "cases": [each.non_null("occasion", "worked") for each in uses[-_CASES_SHOWN:]],
    }


def methods_for(question: str, world: World) -> str:
    """Returns the methods that may apply, proven ones first, as JSON lines for an executor."""
    with world.store.read():
        applying = methods.applying(question, world.store.plans.methods.in_use())
        found = [shown(each, world) for each in applying]
    lines: list[str] = []
    for method in sorted(found, key=lambda each: each["standing"] != "proven"):
        line = json.dumps(method, ensure_ascii=False)
        if len(lines) < _OFFERED and count_tokens("".join([*lines, line])) <= _OFFERED_TOKENS:
            lines.append(line)
    return "\n".join(lines)
