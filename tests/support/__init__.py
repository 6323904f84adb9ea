"""Fixtures and stand-ins shared by the tests."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
