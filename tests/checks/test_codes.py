import re

import pytest

from reviewbot.engine.finding import COMMON_CODES
from tests.conftest import SHIPPED_CHECKS
from tests.support import ROOT

PAGE = (ROOT / "docs/checks.md").read_text(encoding="utf-8")


def section(title):
    return PAGE.partition(f"\n## {title}\n")[2].partition("\n## ")[0]


@pytest.mark.parametrize("name", sorted(SHIPPED_CHECKS.names))
def test_the_manual_lists_the_codes_of_each_check(name):
    listed = re.findall(r"`([a-z-]+)` \(", section(name).partition("**Codes:**")[2])
    assert listed == list(SHIPPED_CHECKS[name].load().CODES)


def test_the_manual_lists_the_common_codes():
    assert [code for code in COMMON_CODES if f"`{code}`" not in section("Codes")] == []
