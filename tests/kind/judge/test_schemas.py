from pydantic import BaseModel, Field

from kind.judge import schemas


class Step(BaseModel):
    title: str = Field(min_length=1, max_length=80)


class Plan(BaseModel):
    title: str = Field("", description="A few words.")
    steps: list[Step] = Field(min_length=1, max_length=10)
    days: int | None = Field(None, ge=1, description="How long.")
    owner: str | None
    urgent: bool = False


def test_a_tools_arguments_keep_their_meaning_and_lose_the_rest():
    step = {"type": "object", "properties": {"title": {"type": "string"}}, "required": ["title"]}
    assert schemas.of_arguments(Plan) == {
        "$defs": {"Step": step},
        "type": "object",
        "properties": {
            "title": {"type": "string", "description": "A few words."},
            "steps": {"type": "array", "items": {"$ref": "#/$defs/Step"}, "minItems": 1},
            "days": {"type": "integer", "minimum": 1, "description": "How long."},
            "owner": {"anyOf": [{"type": "string"}, {"type": "null"}]},
            "urgent": {"type": "boolean", "default": False},
        },
        "required": ["steps", "owner"],
    }


def test_an_answer_loses_only_its_upper_bounds():
    whole = Plan.model_json_schema()
    del whole["properties"]["steps"]["maxItems"]
    del whole["$defs"]["Step"]["properties"]["title"]["maxLength"]
    assert schemas.of_answer(Plan) == whole
