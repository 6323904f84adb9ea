"""A repository's documents with values of an odd kind or length."""

import pytest

from reviewbot.benchmarks.models.read import parse_model_list
from reviewbot.errors import BrokenFile
from reviewbot.policy.load import shipped_policy

HEADER = "| Model | Prefix | Active scenarios |\n|---|---|---|\n"


@pytest.mark.parametrize(("prefixes", "versions"), [(2000, 1), (50, 50)])
def test_a_row_may_stand_for_only_so_many_prefixes(prefixes, versions):
    series = "/".join(str(number + 1) for number in range(versions))
    listed = " ".join(f"m{number}v1" for number in range(prefixes))
    text = f"{HEADER}| Demo-{series} | {listed} | Agentic coding |\n"
    with pytest.raises(BrokenFile, match=r"MODELS\.md:3: .* limit of 100 prefixes"):
        parse_model_list(text, "MODELS.md", shipped_policy().models)
