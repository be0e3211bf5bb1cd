"""Which model, if any, serves each role."""

import re
from collections.abc import Mapping
from enum import StrEnum
from functools import cache, cached_property
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, JsonValue, PositiveInt, SecretStr, model_validator

from config.mistakes import Mistake
from config.values import KeyName, Section, Span, Url

DEEPSEEK_URL = "https://api.deepseek.com"
DEEPSEEK_MODEL = "deepseek-flash"
DEEPSEEK_KEY = "DEEPSEEK_API_KEY"
USUAL_MAX_TOKENS = 4_000

Dialect = Literal["deepseek", "json_schema", "json_object"]
Effort = Literal["none", "low", "high", "max"]


class ModelRole(StrEnum):
    APPRAISE = "appraise"
    CONSOLIDATE = "consolidate"
    EXPLORE = "explore"
    REVIEW = "review"
    AUDIT = "audit"
    REPLY = "reply"
    VISION = "vision"


OF_A_SERVER = ("name", "api_key_env", "dialect", "price", "context_window", "extra_body")
_LOW_EFFORT = (ModelRole.CONSOLIDATE, ModelRole.REPLY, ModelRole.VISION)


Dollars = Annotated[float, Field(ge=0, le=10_000)]


class Price(Section):
    """US dollars for a million tokens."""

    input: Dollars
    output: Dollars
    cached: Dollars | None = None  # for input that the provider had cached; else as `input`


# At peak hours, on DeepSeek's own address. Resellers of the same model have prices of their own.
DEEPSEEK_PRICE = Price(input=0.30, output=1.20, cached=0.006)
_DEEPSEEK_PRICED = (DEEPSEEK_MODEL, "deepseek-v4-flash")


class ModelChoice(Section):
    base_url: Url | None = None
    name: str | None = None
    api_key_env: KeyName | None = None
    dialect: Dialect | None = None
    effort: Effort | None = None
    max_tokens: PositiveInt | None = None
    deadline_seconds: Annotated[Span, Field(le=600)] | None = None
    price: Price | None = None
    temperature: Annotated[float, Field(ge=0, le=2)] | None = None
    context_window: Annotated[int, Field(ge=2_048)] | None = None
    extra_body: dict[str, JsonValue] | None = None

    @property
    def chosen(self) -> bool:
        return bool(self.base_url or self.name or self.api_key_env)


class Endpoint(Section):
    """A role's choice of model, with every default filled in."""

    base_url: str
    name: str
    api_key_env: str | None
    api_key: SecretStr | None
    dialect: Dialect
    effort: Effort | None
    max_tokens: int
    deadline_seconds: float
    price: Price | None
    half_price_off_peak: bool
    temperature: float | None
    context_window: int | None
    extra_body: dict[str, JsonValue]

    @property
    def provider(self) -> str:
        return urlsplit(self.base_url).hostname or ""

    @property
    def author(self) -> str:
        """The name that the history records as the judge of a change."""
        return f"model:{self.name}"


class Models(ModelChoice):
    roles: dict[ModelRole, ModelChoice] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _check_model_names(self) -> Self:
        for choice in self.choices.values():
            if choice.base_url and not _is_deepseek(choice.base_url) and not choice.name:
                raise Mistake(
                    "a base_url other than DeepSeek's needs the model's name",
                    zh="base_url 不是 DeepSeek 的地址时，还要用 name 写上模型的名字",
                )
        return self

    @cached_property
    def choices(self) -> dict[ModelRole, ModelChoice]:
        return {role: self._choice(role) for role in ModelRole}

    def _choice(self, role: ModelRole) -> ModelChoice:
        if role is ModelRole.VISION and role not in self.roles:
            role = ModelRole.REPLY  # so that pictures go to no server that the talk does not
        own = self.roles.get(role, ModelChoice())
        inherited = self.model_dump(exclude={"roles"})
        if own.base_url and own.base_url != self.base_url:
            # Another server has its own models, and never gets a key that was not set for it.
            inherited |= dict.fromkeys(OF_A_SERVER)
        if own.name and own.name != (self.name or DEEPSEEK_MODEL):
            inherited["price"] = None
        return ModelChoice(**inherited | own.model_dump(exclude_none=True))

    def key_name(self, role: ModelRole) -> str | None:
        choice = self.choices[role]
        usual = DEEPSEEK_KEY if _is_deepseek(choice.base_url or DEEPSEEK_URL) else None
        return choice.api_key_env or usual

    def endpoint(
        self, role: ModelRole, environ: Mapping[str, str], saved_keys: Path | None = None
    ) -> Endpoint | None:
        """Returns the model for a role, or None if the rules judge is used instead.

        A key in the folder `saved_keys` comes first, since a daemon's environment cannot change.
        It chooses no model by itself, or one role's key would send every role to DeepSeek.
        """
        choice = self.choices[role]
        base_url = choice.base_url or DEEPSEEK_URL
        key_name = self.key_name(role)
        key = secret(key_name, environ) if key_name else None
        if not choice.chosen and key is None:
            return None
        name = choice.name or DEEPSEEK_MODEL
        bare_name = name.rpartition("/")[2].lower()  # a reseller puts the maker first
        deepseek = _is_deepseek(base_url) or bare_name.startswith((DEEPSEEK_MODEL, "deepseek-v4"))
        usual_effort: Effort = "low" if role in _LOW_EFFORT else "high"
        listed = not choice.price and _is_deepseek(base_url) and name in _DEEPSEEK_PRICED
        return Endpoint(
            base_url=base_url,
            name=name,
            api_key_env=key_name,
            api_key=(saved_key(base_url, saved_keys) if saved_keys else None) or key,
            dialect=choice.dialect or ("deepseek" if deepseek else "json_schema"),
            # Other servers may refuse an effort for a model that cannot think.
            effort=choice.effort or (usual_effort if deepseek else None),
            # Reasoning tokens count toward the same limit as the answer.
            max_tokens=choice.max_tokens or (16_000 if deepseek else USUAL_MAX_TOKENS),
            deadline_seconds=choice.deadline_seconds or 180,
            price=DEEPSEEK_PRICE if listed else choice.price,
            half_price_off_peak=listed,
            temperature=choice.temperature,
            context_window=choice.context_window,
            extra_body=choice.extra_body or {},
        )


def secret(name: str, environ: Mapping[str, str]) -> SecretStr | None:
    """Reads a secret from the environment, or from the systemd credential of that name."""
    value = environ.get(name, "")
    folder = environ.get("CREDENTIALS_DIRECTORY")
    if not value and folder and (credential := Path(folder, name)).is_file():
        value = credential.read_text(encoding="utf-8-sig")
    return SecretStr(value.strip()) if value.strip() else None


@cache
def key_file(base_url: str) -> str:
    """Names a saved key after its address, so that no edit of kin.toml can send it elsewhere."""
    host = re.sub("[^a-z0-9.-]", "_", urlsplit(base_url).hostname or "")[:64]
    return f"model-{host}-{sha256(base_url.encode()).hexdigest()[:32]}"


def saved_key(base_url: str, folder: Path) -> SecretStr | None:
    try:
        value = (folder / key_file(base_url)).read_text(encoding="utf-8-sig").strip()
    except (OSError, UnicodeDecodeError):  # the server then says that a key is needed
        return None
    return SecretStr(value) if value else None


@cache
def _is_deepseek(url: str) -> bool:
    return urlsplit(url).hostname == urlsplit(DEEPSEEK_URL).hostname
