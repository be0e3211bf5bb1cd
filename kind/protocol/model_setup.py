"""Methods that choose the model. A key goes in, and never comes out."""

from typing import Annotated

from pydantic import Field

from config.models import ModelRole
from kind.protocol.method import Method, Nothing, Request
from kind.records import Name, Record


class Preset(Record):
    label: str
    base_url: str
    international_url: str | None
    usual_model: str | None
    is_local: bool


class InUse(Record):
    base_url: str
    name: str
    has_key: bool


class ModelSetup(Record):
    in_use: InUse | None
    own_roles: list[ModelRole] = Field(description="Roles that keep a model of their own.")
    providers: list[Preset]


class Server(Request):
    base_url: Annotated[str, Field(max_length=2_000)]
    key: Annotated[str, Field(max_length=16_384, repr=False)] = Field(
        "", description="Left out, the stored key serves, but only at the address in use."
    )


class Choice(Server):
    name: Name


class ModelNames(Record):
    names: list[str]


class Tried(Record):
    limits: list[str] = Field(description="What the model cannot do, in the home's language.")


READ = Method("model.read", Nothing, ModelSetup, "The model in use, and the known providers.")
LIST = Method("model.list", Server, ModelNames, "Asks a server for the names of its models.")
CHOOSE = Method(
    "model.choose",
    Choice,
    Tried,
    "Tries a model as `kin model` does and, only if it passes, saves it and its key.",
)
