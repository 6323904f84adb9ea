"""What all parts of a policy have in common."""

from typing import Literal

import msgspec

Severity = Literal["pass", "warn", "fail"]


class Section(msgspec.Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    """A part of a policy. Its docstring is its description in the JSON Schema."""
