"""Reading JSON into typed records, strictly: `"3"` is no number and `1` is not true."""

import json
from functools import cache
from typing import Any, TypeVar, cast

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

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


def parsed(text: str | bytes, shape: type[T]) -> T:
    """Raises `WrongShape`, also for text that is not JSON."""
    try:
        return cast(T, _adapter(cast(Any, shape)).validate_json(text, strict=True))
    except ValidationError as error:
        raise WrongShape(error) from None


def converted(data: object, shape: type[T]) -> T:
    # Only in JSON does strict pydantic take a list for a tuple, or a string for a date.
    return parsed(json.dumps(data), shape)


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    is_bytes = shape == bytes | None
    return TypeAdapter(shape, config=ConfigDict(val_json_bytes="base64") if is_bytes else None)
