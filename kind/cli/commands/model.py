"""`kin model`: picks a model, tries it, and only then saves it and its key."""

import sys
import time
from argparse import Namespace

from config.language import Language, Phrase
from config.models import DEEPSEEK_MODEL, DEEPSEEK_URL, Endpoint, ModelChoice, ModelRole
from config.providers import PROVIDERS, provider_at
from kind import settings_file
from kind.cli import model_questions, terms
from kind.cli.endpoints import endpoint_of, endpoints_of
from kind.cli.first_run import settings_of, write_default_config
from kind.cli.language import machine_language
from kind.cli.models import disclosures
from kind.cli.parser import Parser
from kind.cli.terminal import Json, padded, report, say, term
from kind.client import Client, NotRunning
from kind.errors import Invalid, KinError
from kind.home import Home
from kind.judge.errors import ModelError
from kind.judge.faults import Fault, explain
from kind.judge.trial import list_models, try_model
from kind.model_change import ModelChange, checked_address, checked_key

_RELOAD_S = 5
_POLL_S = 0.05
_MOST_NAMED = 10
_MAX_KEY_CHARS = 16_384

_WHICH_PROVIDER = Phrase(
    "请指定一家（{names}），或用 --base-url 给出地址",
    "name a provider ({names}), or give --base-url",
)
_WHICH_MODEL = Phrase(
    "请用 --name 指定模型（--list 列出全部）：{names}",
    "choose a model with --name (--list shows all): {names}",
)
_NO_LIST = Phrase("没能取得模型列表：{cause}", "no list of models: {cause}")
_NONE_OFFERED = Phrase("{provider} 没有提供", "{provider} offers none")
_TRYING = Phrase("正在试 {provider} 的 {name}……", "Trying {name} at {provider}…")
_NOT_SAVED = Phrase("什么都没保存：{cause}", "nothing was saved: {cause}")
_SAVED = Phrase("已写入 {path}。", "Saved in {path}.")
_KEY_SAVED = Phrase(
    "密钥存在 {path} 里，只有你能读，也只会发给 {url}。",
    "The key is in {path}, which only you can read. It is sent only to {url}.",
)
_KEEP_THEIRS = Phrase(
    "这些角色仍用自己的模型（用 --role 来改）：{roles}。",
    "These roles keep a model of their own (--role changes one): {roles}.",
)
_DAEMON = {
    "updated": Phrase("Kin 已经用上了，不用重启。", "Kin uses it now, with no restart."),
    "stopped": Phrase("运行 `kin chat` 开始聊天。", "Run `kin chat` to talk."),
    "unconfirmed": Phrase(
        "正在运行的 Kin 还没确认换好；请看 `kin status`。",
        "The running Kin has not confirmed the change; see `kin status`.",
    ),
}


def configure(parser: Parser) -> None:
    parser.add_argument(
        "provider",
        nargs="?",
        type=str.lower,
        choices=tuple(PROVIDERS),
        metavar="PROVIDER",
        help=Phrase(
            f"{', '.join(PROVIDERS)}（默认会问你，或沿用现在的）",
            f"{', '.join(PROVIDERS)} (default: ask, or the one in use)",
        ),
    )
    parser.add_argument(
        "--base-url",
        metavar="URL",
        help=Phrase("其他兼容 OpenAI 接口的地址", "another OpenAI-compatible address"),
    )
    parser.add_argument(
        "--name",
        metavar="MODEL",
        help=Phrase(
            "模型的名字（默认会问你，或沿用现在的）", "the model (default: ask, or as in use)"
        ),
    )
    parser.add_argument(
        "--role",
        choices=[role.value for role in ModelRole],
        help=Phrase("只设置这一种用途的模型", "set this role's model only"),
    )
    parser.add_argument(
        "--list",
        action="store_true",
        help=Phrase("只列出服务器上有哪些模型", "only list the server's models"),
    )
    parser.epilog = Phrase(
        "在终端里，选项没给出的内容会逐项问你；否则从标准输入的第一行读取密钥。没给密钥时，"
        "如果主目录或这个终端里已有该地址的密钥，就沿用并保存。"
        "模型要先答上四个小请求才会保存：普通对话、按格式回答、调用工具和看图。"
        "不会用工具或看不了图，只会提示一下。正在运行的 Kin 不用重启。",
        "At a terminal it asks for what the flags leave out. Otherwise the key is the first line "
        "of standard input. With none given, it uses and saves the key that the home or this "
        "shell has for that address, if any. Nothing is saved unless the model answers four "
        "small requests: plain, with a schema, with a tool and with a picture. Taking no tools or "
        "pictures is only noted. A running Kin needs no restart.",
    )


def run(options: Namespace) -> None:
    setup = _Setup(options)
    change, endpoint = setup.choose()
    if options.list:
        names = setup.listed(endpoint)
        report(options, {"models": names}, *names)
        return
    result = setup.prove(endpoint)
    if not result["ok"]:
        report(options, result)
        raise KinError(_NOT_SAVED.say(setup.language, cause=result["checks"][-1]["detail"]))
    lines = setup.save(change, endpoint)
    daemon = _tell_daemon(setup.home, endpoint, setup.roles_served())
    report(options, result | {"daemon": daemon}, *lines, _DAEMON[daemon].say(setup.language))


class _Setup:
    def __init__(self, options: Namespace) -> None:
        self.home = home = Home(options.home)
        self._options, self._asks = options, sys.stdin.isatty() and not options.json
        self._role = ModelRole(options.role) if options.role else None
        settings, exists = settings_of(home), home.settings.exists()
        self.language: Language = settings.language if exists else machine_language()
        self._text = settings_file.text(home) if exists else ""
        self._current = settings.model.choices[self._role] if self._role else settings.model

    def choose(self) -> tuple[ModelChange, Endpoint]:
        url = self._address()
        # The name plays no part in finding the key or the list.
        server = self._endpoint(ModelChange(self._role, url, "?"))
        if sys.stdin.isatty():
            typed = model_questions.key(server.provider, bool(server.api_key), self.language)
        else:
            typed = sys.stdin.readline(_MAX_KEY_CHARS)
        at_hand = server.api_key.get_secret_value() if server.api_key else ""
        key = {"api_key": checked_key(typed) or checked_key(at_hand)}
        server = server.model_copy(update=key)
        name = server.name if self._options.list else self._name(server)
        change = ModelChange(self._role, url, name)
        return change, self._endpoint(change).model_copy(update=key)

    def listed(self, server: Endpoint) -> list[str]:
        try:
            if names := list_models(server):
                return names
            fault = Fault.NOT_FOUND
        except ModelError as error:
            fault = error.fault or Fault.REFUSED
        if fault is Fault.NOT_FOUND:
            cause = _NONE_OFFERED.say(self.language, provider=server.provider)
        else:
            cause, _ = explain(fault, server, self.language)
        raise KinError(_NO_LIST.say(self.language, cause=cause))

    def prove(self, endpoint: Endpoint) -> Json:
        self._progress(_TRYING.say(self.language, name=endpoint.name, provider=endpoint.provider))
        checks = []
        for finding in try_model(endpoint):
            detail = finding.describe(endpoint, self.language)
            checks.append(finding._asdict() | {"detail": detail})
            verdict = term(terms.VERDICTS, finding.verdict, self.language)
            step = term(terms.TRIAL_STEPS, finding.step, self.language)
            self._progress(f"{padded(verdict, 4)}  {padded(step, 7)}  {detail}")
        return {
            "ok": checks[-1]["verdict"] != "fail",
            "role": self._role,
            "base_url": endpoint.base_url,
            "name": endpoint.name,
            "checks": checks,
        }

    def save(self, change: ModelChange, endpoint: Endpoint) -> list[str]:
        """Returns lines that say what was done."""
        home, language = self.home, self.language
        lines = [] if home.settings.exists() else list(write_default_config(home))
        change.save(endpoint.api_key, home)
        lines.append(_SAVED.say(language, path=home.settings))
        if endpoint.api_key:
            lines.append(_KEY_SAVED.say(language, path=home.credentials, url=endpoint.base_url))
        served = self.roles_served()
        if not self._role and (others := [role for role in ModelRole if role not in served]):
            lines.append(_KEEP_THEIRS.say(language, roles=", ".join(others)))
        endpoints = endpoints_of(settings_of(home).model, home)
        return [*lines, *disclosures(((e.name, e.provider) for e in endpoints), language)]

    def roles_served(self) -> list[ModelRole]:
        if self._role:
            return [self._role]
        own = settings_of(self.home).model.roles
        own = {ModelRole.VISION: own.get(ModelRole.REPLY, ModelChoice())} | own
        return [role for role in ModelRole if role not in own or not own[role].chosen]

    def _address(self) -> str:
        options, current = self._options, self._current
        if options.base_url:
            return checked_address(options.base_url)
        if options.provider:
            return PROVIDERS[options.provider].base_url
        in_use = (current.base_url or DEEPSEEK_URL) if current.chosen else None
        if self._asks:
            return model_questions.address(in_use, self.language)
        if in_use is None:  # to guess would send the key to a provider that it is not for
            raise Invalid(_WHICH_PROVIDER.say(self.language, names=", ".join(PROVIDERS)))
        return in_use

    def _name(self, server: Endpoint) -> str:
        if given := (self._options.name or "").strip():
            return given
        provider, current = provider_at(server.base_url), self._current
        usual = provider.usual_model if provider else None
        if (current.base_url or DEEPSEEK_URL) == server.base_url:
            usual = current.name or DEEPSEEK_MODEL
        if usual and not self._asks:
            return usual
        try:
            names = self.listed(server)
        except KinError as error:
            if not self._asks:
                raise Invalid(
                    _WHICH_MODEL.say(self.language, names=error.say(self.language))
                ) from None
            say(error.say(self.language))
            names = []
        only = names[0] if len(names) == 1 else None
        if self._asks:
            return model_questions.name(names, usual or only, self.language)
        if only is None:
            raise Invalid(_WHICH_MODEL.say(self.language, names=", ".join(names[:_MOST_NAMED])))
        return only

    def _endpoint(self, change: ModelChange) -> Endpoint:
        endpoint = endpoint_of(*change.outcome(self._text), self.home)
        assert endpoint, "a change always names a model"
        return endpoint

    def _progress(self, line: str) -> None:
        if not self._options.json:
            say(line)


def _tell_daemon(home: Home, endpoint: Endpoint, roles: list[ModelRole]) -> str:
    """Waits for a running daemon to read the settings, and has it try a paused model again."""
    wanted, give_up_at = (endpoint.name, endpoint.provider), time.monotonic() + _RELOAD_S

    def has_it(kin: Client) -> bool:
        models = map(kin.call("status")["models"].get, roles)
        return all(each and (each["name"], each["provider"]) == wanted for each in models)

    try:
        with Client(home.path) as kin:
            while not has_it(kin):
                if time.monotonic() > give_up_at:
                    return "unconfirmed"
                time.sleep(_POLL_S)
            kin.call("model.resume")  # a new key alone changes no setting
    except NotRunning:
        return "stopped"
    except KinError:
        return "unconfirmed"
    return "updated"
