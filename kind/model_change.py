"""A change of model, worked out in full so that it can be tried before anything is saved."""

import re
import tomllib
from dataclasses import dataclass
from urllib.parse import urlsplit

from pydantic import SecretStr, TypeAdapter

from config.models import DEEPSEEK_MODEL, DEEPSEEK_URL, OF_A_SERVER, ModelRole, Models, key_file
from config.values import Url
from kind import settings_file
from kind.channels import credentials
from kind.errors import Invalid
from kind.home import Home

_OF_A_MODEL = ("price", "context_window")


def checked_address(given: str) -> str:
    """Returns a base URL. A refusal never quotes the input, which may be a misplaced key."""
    try:
        url: str = TypeAdapter(Url).validate_python(given.strip())
    except ValueError:
        raise Invalid(
            "an address starts with https:// or http://", zh="地址要以 https:// 或 http:// 开头"
        ) from None
    if urlsplit(url).username is not None or re.search(r"[?#\s]", url):
        raise Invalid(
            "an address holds no password, query or space; the key is asked for apart",
            zh="地址里不能有密码、问号参数或空格；密钥要另外填",
        )
    return url.removesuffix("/chat/completions")


def checked_key(given: str) -> SecretStr | None:
    key = given.strip().strip("\ufeff\u200b\"'“”")
    if not re.fullmatch("[!-~]*", key):
        raise Invalid(
            "that does not look like a key; copy it again, whole and with nothing else",
            zh="这不像是密钥；请重新完整复制一次，不要带别的字",
        )
    return SecretStr(key) if key else None


def shared_model(models: Models) -> Models:
    """Returns [model] alone, which serves every role that has none of its own."""
    return Models(**models.model_dump(exclude={"roles"}))


@dataclass(frozen=True)
class ModelChange:
    """Gives one role a model or, with no role, all those that have none of their own."""

    role: ModelRole | None
    base_url: str
    name: str

    def outcome(self, text: str) -> tuple[Models, ModelRole]:
        """Returns the settings that this makes of a kin.toml, and a role that gets the model."""
        models = _models(self._applied(text))
        if self.role:
            return models, self.role
        return shared_model(models), ModelRole.REPLY

    def save(self, key: SecretStr | None, home: Home) -> None:
        text = self._applied(settings_file.text(home))
        if key:  # first, or a running daemon could call the new address without it
            credentials.save(key_file(self.base_url), key.get_secret_value(), home)
        settings_file.write(text, home)

    def _applied(self, text: str) -> str:
        models = _models(text)
        old = models.choices[self.role] if self.role else models
        stale: tuple[str, ...] = ()
        if (old.base_url or DEEPSEEK_URL) != self.base_url:
            stale = OF_A_SERVER
            if not self.role:
                text = _with_roles_left_in_place(text, models)
        elif (old.name or DEEPSEEK_MODEL) != self.name:
            stale = _OF_A_MODEL
        values = dict.fromkeys(stale) | {"base_url": self.base_url, "name": self.name}
        heading = f"model.roles.{self.role}" if self.role else "model"
        return settings_file.edited(text, heading, values)


def _with_roles_left_in_place(text: str, models: Models) -> str:
    """Writes out what roles with a model of their own inherit, so no key follows [model] away."""
    for role, own in models.roles.items():
        if own.chosen:
            whole = models.choices[role].model_dump(exclude_none=True)
            kept = {"base_url": DEEPSEEK_URL} | whole
            values = {
                name: kept[name]
                for name in ("base_url", *OF_A_SERVER)
                if name in kept and getattr(own, name) is None
            }
            text = settings_file.edited(text, f"model.roles.{role}", values)
    return text


def _models(text: str) -> Models:
    try:
        return Models.model_validate(tomllib.loads(text).get("model", {}))
    except ValueError:
        raise Invalid(
            "[model] in kin.toml cannot be changed as it stands; edit it there",
            zh="kin.toml 里的 [model] 现在这样没法自动修改，请直接改那个文件",
        ) from None
