from tests.support.repo import PROJECT, judge, submitting


def test_thousands_of_findings_are_not_traced_to_the_target_branch():
    rows = (f"| Demo | `demo` | Agentic coding (rack r{n} only) |\n" for n in range(3000))
    page = "| Model | Prefix | Active scenarios |\n|---|---|---|\n" + "".join(rows)
    files = PROJECT | {"MODELS.md": page}
    findings = judge("deprecated-models", files, submitting(files)).findings
    assert (len(findings), {one.origin for one in findings}) == (3000, {None})
