"""Memoising on records that are frozen but cannot be hashed, such as a policy."""

from typing import Generic, TypeVar

T = TypeVar("T")


class Identity(Generic[T]):
    """Equal only to a wrapper of the very same object, which it keeps alive."""

    __slots__ = ("of",)

    def __init__(self, of: T) -> None:
        self.of = of

    def __hash__(self) -> int:
        return id(self.of)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Identity) and other.of is self.of
