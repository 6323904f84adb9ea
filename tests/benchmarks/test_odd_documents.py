"""A repository's documents with values of an odd kind or length."""

import pytest

from reviewbot.benchmarks.models.read import parse_model_list
from reviewbot.errors import BrokenFile, InputError
from reviewbot.policy.load import load_policy, shipped_policy
from tests.support.forms import policy_with
from tests.support.projects import DRAFTING, aggregated, project, submitted

HEADER = "| Model | Prefix | Active scenarios |\n|---|---|---|\n"


@pytest.mark.parametrize(("prefixes", "versions"), [(2000, 1), (50, 50)])
def test_a_row_may_stand_for_only_so_many_prefixes(prefixes, versions):
    series = "/".join(str(number + 1) for number in range(versions))
    listed = " ".join(f"m{number}v1" for number in range(prefixes))
    text = f"{HEADER}| Demo-{series} | {listed} | Agentic coding |\n"
    with pytest.raises(BrokenFile, match=r"MODELS\.md:3: .* limit of 100 prefixes"):
        parse_model_list(text, "MODELS.md", shipped_policy().models)


def test_a_policy_that_names_no_folder_of_curves_finds_no_curve():
    files = project(aggregated(DRAFTING), row={"spec-decoding": "mtp"})
    result = submitted("golden-al", files, policy=policy_with("layout", golden_curves=[]))
    assert result.status == "fail"
    assert "no curve is committed" in result.findings[0].message


def test_a_policy_cannot_extend_a_name_that_no_file_can_have(tmp_path):
    (path := tmp_path / "policy.yaml").write_text(r'extends: "a\0b"')
    with pytest.raises(InputError, match="names neither a file"):
        load_policy(str(path), lambda _: None)
