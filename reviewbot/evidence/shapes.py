"""Reading JSON into typed records, strictly: `"3"` is no number and `1` is not true."""

import json
from functools import cache
from typing import Any, TypeVar, cast

from pydantic import (
    AliasPath,
    BaseModel,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    create_model,
)

T = TypeVar("T")


class Shape(BaseModel):
    """The fields that we read of a JSON object. Its validator is built on first use."""

    model_config = ConfigDict(frozen=True, defer_build=True)


class WrongShape(ValueError):
    """Names the first fault. Unlike pydantic's own message, it quotes no value."""

    def __init__(self, error: ValidationError) -> None:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        super().__init__(f"{first['msg']} at `{place}`" if place else first["msg"])


def parsed(text: str | bytes, shape: type[T], within: str = "") -> T:
    """The whole, or what lies `within` a dotted path. Raises `WrongShape`, also for no JSON."""
    try:
        found = _adapter(cast(Any, shape), within).validate_json(text, strict=True)
        return cast(T, found.part if within else found)
    except ValidationError as error:
        raise WrongShape(error) from None


def converted(data: object, shape: type[T]) -> T:
    # Only in JSON does strict pydantic take a list for a tuple, or a string for a date.
    return parsed(json.dumps(data), shape)


@cache
def _adapter(shape: Any, within: str) -> TypeAdapter[Any]:
    if within:
        part = Field(validation_alias=AliasPath(*within.split(".")))
        return TypeAdapter(create_model("Whole", part=(shape, part)))
    is_bytes = shape == bytes | None
    return TypeAdapter(shape, config=ConfigDict(val_json_bytes="base64") if is_bytes else None)
