"""Tells the owner what a change amounts to now, and what a review decided."""

from actors.runtime.world import World
from config.dimensions import DEFAULTS
from config.language import Phrase
from kind.mind.contact.contact_reasons import Reason
from kind.mind.growth import steps
from kind.mind.growth.records import Change, Parameter, Review
from kind.mind.history import DAEMON

_PARAMETERS = {
    Parameter.BASELINE: Phrase("{label}的基线 {move}", "baseline of {label} {move}"),
    Parameter.HALF_LIFE: Phrase("{label}的半衰期 {move}", "half-life of {label} {move}"),
}
_HOURS = Phrase(" 小时", " h")
# By the action under which a review saves each decision.
_DECISIONS = {
    "establish": Phrase("确立了特质：{text}", "Established a trait: {text}"),
    "demote": Phrase("退回猜想：{text}", "Made a guess again: {text}"),
    "apply": Phrase("通过了改变：{text}", "Applied a change: {text}"),
    "refuse": Phrase("没有通过：{text}", "Refused a change: {text}"),
    "revert": Phrase("撤回了改变：{text}", "Reverted a change: {text}"),
}
_NOTHING = Phrase("没有确立特质，也没有做出改变", "It established no trait and made no change")


def as_it_stands(change: Change, world: World) -> Change:
    """Returns a change in force with the values that it now moves between.

    They are not the stored ones once an earlier change has ended, or kin.toml has been edited.
    """
    in_force = world.store.growth.in_force()
    moves = steps.moves(world.settings.affect, in_force)
    before, after = moves.get(change.id, (change.before, change.after))
    return change.replace(before=before, after=after)


def describe(change: Change, world: World) -> str:
    language, is_baseline = world.settings.language, change.parameter is Parameter.BASELINE
    if change.before is None or change.after is None:
        move = f"{change.step:+g}{'' if is_baseline else '%'}"
    else:
        unit = "" if is_baseline else _HOURS.say(language)
        move = f"{change.before:.4g} → {change.after:.4g}{unit}"
    label = DEFAULTS[change.dimension].label.say(language)
    return _PARAMETERS[change.parameter].say(language, label=label, move=move)


def decisions(review: Review, world: World) -> list[Reason]:
    """Returns what a review decided, which it saved at the review's own instant."""
    growth, language, decided = world.store.growth, world.settings.language, []
    for each in world.store.history.made_at(review.at, [growth.traits.name, growth.changes.name]):
        trait, change = growth.traits.find(each.entry_id), growth.changes.find(each.entry_id)
        text = trait.text if trait else change and describe(change, world)
        if text and each.judge == DAEMON and each.action in _DECISIONS:
            said = _DECISIONS[each.action].say(language, text=text)
            decided.append(Reason(code=each.action, text=said, about=each.entry_id))
    return decided or [Reason(code="unchanged", text=_NOTHING.say(language))]
