"""What all parts of a policy have in common."""

from typing import Annotated, ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field

Severity = Literal["pass", "warn", "fail"]
# A hold is a warning that waits for a maintainer, if the pull request brings it.
LimitSeverity = Literal["pass", "warn", "hold", "fail"]
Share = Annotated[float, Field(ge=0, le=1)]
Login = Annotated[str, Field(pattern=r"^[^\s,;，；、]+$", description="one login or team")]


class Section(BaseModel):
    """A part of a policy. Its docstring is its description in the JSON Schema."""

    # Several checks may read one mapping, so it is the schema that refuses an unknown key.
    model_config = ConfigDict(
        frozen=True,
        defer_build=True,
        alias_generator=lambda name: name.replace("_", "-"),
        validate_by_name=True,
        json_schema_extra={"additionalProperties": False},
    )

    # For a check's own settings: the top-level key that they are written under.
    KEY: ClassVar[str] = ""
