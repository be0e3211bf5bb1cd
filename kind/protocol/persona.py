"""Methods that say who Kin is."""

from pydantic import Field

from config.persona import Name, Persona, Prose
from kind.protocol.method import Method, Nothing, Request
from kind.records import Record

UPLOAD = "The id that the dashboard's `/uploads` route gave for the file."


class Described(Record):
    persona: Persona
    portrait: str | None = Field(description="Changes with the picture at `/files/portrait`.")
    left_out: list[str] = Field([], description="What a card held that was not taken.")


READ = Method("persona.read", Nothing, Described, "The persona that is in force.")


class ChangeRequest(Request):
    name: Name | None = None
    owner_name: Name | None = None
    character: Prose | None = None
    voice: Prose | None = None
    greeting: Prose | None = None


CHANGE = Method(
    "persona.change",
    ChangeRequest,
    Described,
    "Writes the given fields to persona.toml, keeping its comments.",
)


class CardRequest(Request):
    upload: Name = Field(description=UPLOAD)
    owner_name: Name = Field("", description="Default: the present one.")


CARD = Method("persona.card", CardRequest, Described, "Does as `kin persona import`.")


class PortraitRequest(Request):
    upload: Name | None = Field(description=f"{UPLOAD} Null removes the portrait.")


PORTRAIT = Method("persona.portrait", PortraitRequest, Described, "Replaces the portrait.")
