"""Serves the methods that choose the model."""

from pydantic import SecretStr

from actors.registry import retry_models
from actors.runtime.world import World
from actors.server.control import Control
from actors.server.methods.registry import WRITE_TIMEOUT_S, controls, reads
from actors.server.settings_edit import editing, readable
from config.language import Language, Phrase
from config.models import DEEPSEEK_URL, Endpoint, ModelRole, Models
from config.providers import PROVIDERS
from kind import settings_file
from kind.errors import Invalid
from kind.judge.errors import ModelError
from kind.judge.faults import Fault, explain
from kind.judge.trial import CAUSE_AND_REMEDY, Finding, list_models, try_model
from kind.model_change import ModelChange, checked_address, checked_key, shared_model
from kind.protocol import model_setup as p
from kind.protocol.method import Nothing

_ANOTHER = Phrase("请再试一次，或换一个模型。", "Try again, or pick another model.")
# The usual remedies send the owner to `kin model`. These suit the form that is in front of them.
_REMEDIES = {
    Fault.NO_KEY: Phrase("请填上密钥。", "Paste it in."),
    Fault.BAD_KEY: Phrase(
        "请重新完整复制一次，并确认它是这一家的。",
        "Copy it again, whole, and check that it is this provider's.",
    ),
    Fault.NOT_FOUND: Phrase("请检查模型的名字和地址。", "Check the name and the address."),
    Fault.NO_TOOLS: Phrase("聊天不受影响。", "It can still chat."),
}
_USUAL_REMEDY = (Fault.NO_BALANCE, Fault.UNREACHABLE, Fault.TOO_LONG, Fault.SMALL_WINDOW)
_BLIND = Phrase("{name} 看不了图，聊天不受影响。", "{name} cannot see pictures. It can still chat.")


@reads(p.READ)
def read(_: Nothing, world: World) -> p.ModelSetup:
    models = world.settings.model
    shared = _endpoint(shared_model(models), world)
    return p.ModelSetup(
        in_use=p.InUse(base_url=shared.base_url, name=shared.name, has_key=bool(shared.api_key))
        if shared
        else None,
        own_roles=[role for role, own in models.roles.items() if own.chosen],
        providers=[p.Preset(**each._asdict()) for each in PROVIDERS.values()],
    )


@reads(p.LIST, atomic=False)
def list_names(request: p.Server, world: World) -> p.ModelNames:
    change = ModelChange(None, checked_address(request.base_url), "?")  # any name finds the list
    server = _candidate(change, checked_key(request.key), world)
    try:
        return p.ModelNames(names=list_models(server))
    except ModelError as error:
        if error.fault is Fault.NOT_FOUND:
            return p.ModelNames(names=[])
        raise _refusal(error.fault, server) from None


@controls(p.CHOOSE)
def choose(request: p.Choice, daemon: Control) -> p.Tried:
    world, key = daemon.world, checked_key(request.key)
    if not (name := request.name.strip()) or not name.isprintable():
        raise Invalid("that is not the name of a model", zh="这不是模型的名字")
    change = ModelChange(None, checked_address(request.base_url), name)
    endpoint = _candidate(change, key, world)
    findings = list(try_model(endpoint, world.stopping.is_set))
    if findings[-1].verdict == "fail":
        raise _refusal(findings[-1].fault, endpoint)
    with editing(daemon):
        change.save(key, world.home)
    with world.store.write(WRITE_TIMEOUT_S):
        retry_models(world)  # a new key alone changes no setting
    notes = (each for each in findings if each.verdict == "note")
    return p.Tried(limits=[_limit(each, endpoint, world.settings.language) for each in notes])


def _endpoint(models: Models, world: World) -> Endpoint | None:
    return models.endpoint(ModelRole.REPLY, world.environ, world.home.credentials)


def _candidate(change: ModelChange, typed: SecretStr | None, world: World) -> Endpoint:
    """Returns the model as it would be. No stored key goes to an address that is not in use."""
    with readable(world.home) as settings:
        models, _ = change.outcome(settings_file.text(world.home))
    endpoint = _endpoint(models, world)
    assert endpoint, "a change always names a model"
    if typed:
        return endpoint.model_copy(update={"api_key": typed})
    if endpoint.api_key and change.base_url != (settings.model.base_url or DEEPSEEK_URL):
        raise Invalid(
            "The address has changed, so enter its key again.", zh="地址变了，请重新填一次密钥。"
        )
    return endpoint


def _advice(fault: Fault, endpoint: Endpoint, language: Language) -> str:
    cause, remedy = explain(fault, endpoint, language)
    if fault not in _USUAL_REMEDY:
        remedy = _REMEDIES.get(fault, _ANOTHER).say(language)
    return CAUSE_AND_REMEDY.say(language, cause=cause, remedy=remedy)


def _refusal(fault: Fault | None, endpoint: Endpoint) -> Invalid:
    fault = fault or Fault.REFUSED
    return Invalid(_advice(fault, endpoint, "en"), zh=_advice(fault, endpoint, "zh"))


def _limit(finding: Finding, endpoint: Endpoint, language: Language) -> str:
    if finding.fault:
        return _advice(finding.fault, endpoint, language)
    return _BLIND.say(language, name=endpoint.name)
