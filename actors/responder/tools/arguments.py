"""What the reply tools' arguments share."""

from pydantic import BaseModel, Field


class Asked(BaseModel):
    # Where several messages are answered at once, this picks the one to cite.
    quote: str = Field("", description="A few of the owner's words that ask for it, verbatim.")
