"""Methods for how the dashboard's figure looks, and where it stands."""

from pydantic import Field

from config.figure import Figure, Look, Percent, Size, SkinName
from kind.protocol.method import Method, Nothing, Request
from kind.records import Record


class Appearance(Record):
    settings: Figure = Field(description="The `[figure]` table of kin.toml.")
    skin: str = Field(
        description="The one to draw: the default, if that of the settings is refused."
    )
    look: str | None = Field(description="The one to draw, which is never a locked one.")
    faults: list[str] = Field(description="Why a skin or look of the settings is not drawn.")


SETTINGS = Method("figure.settings", Nothing, Appearance, "The figure's settings, skin and look.")


class ChangeRequest(Request):
    shown: bool | None = None
    size: Size | None = None
    across: Percent | None = None
    up: Percent | None = None
    wander: bool | None = None
    skin: SkinName | None = None
    look: Look | None = None


CHANGE = Method(
    "figure.change",
    ChangeRequest,
    Appearance,
    "Writes the given settings into kin.toml. It refuses a locked look and an incomplete skin.",
)


class Skin(Record):
    name: str
    fault: str | None = Field(description="Why it cannot be worn.")


class SkinList(Record):
    skins: list[Skin]


SKINS = Method("figure.skins", Nothing, SkinList, "The shipped skins, then those in the home.")
