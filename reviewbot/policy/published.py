"""The `published` section."""

from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from reviewbot.policy.section import Section, Share


class Renamed(Section):
    """The dashboard's name for each value of a master config that it does not take as written."""

    model: dict[str, str] = {}
    precision: dict[str, str] = {}
    sku: dict[str, str] = {}
    framework: dict[str, str] = {}


class PublishedPolicy(Section):
    """Where published results are, what they are called there, and how far new ones may trail."""

    KEY = "published"
    url: Annotated[str, Field(pattern=r"^https?://[^\s?#]+$", description="a web address")]
    missing: Literal["warn", "hold"]
    models: dict[str, str] = {}
    renamed: Renamed = Renamed()
    changes_from: date
    regression: Share
