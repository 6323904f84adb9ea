import pytest

from reviewbot.signoff.comment import parse_signoff


@pytest.mark.parametrize(
    ("details", "reason"),
    [
        ("- Exception (golden-al): no curve yet", "no curve yet"),
        ("- The sweep is green. Exception golden-al: no curve yet", "no curve yet"),
        ("- **Exception golden-al:**\n  - no curve yet", "no curve yet"),
        ("- Exception golden-al:\n- The sweep is green.", None),
        ("- There is no exception golden-al: all is well", None),
    ],
)
def test_an_exception_in_untidy_details(details, reason):
    signoff = parse_signoff(f"### Additional detail section:\n{details}\n")
    assert signoff.exception("golden-al") == reason
