"""What all parts of a policy have in common."""

from typing import Literal, dataclass_transform

import msgspec

Severity = Literal["pass", "warn", "fail"]
# A hold is a warning that waits for a maintainer, if the pull request brings it.
LimitSeverity = Literal["pass", "warn", "hold", "fail"]


# A subclass inherits `frozen`, which a type checker has to be told.
@dataclass_transform(frozen_default=True)
class Section(msgspec.Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    """A part of a policy. Its docstring is its description in the JSON Schema."""
