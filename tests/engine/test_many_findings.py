from time import process_time

from tests.support.repo import PROJECT, judge, submitting


def test_thousands_of_findings_are_not_compared_in_pairs():
    rows = (f"| Demo | `demo` | Agentic coding (rack r{n} only) |\n" for n in range(3000))
    page = "| Model | Prefix | Active scenarios |\n|---|---|---|\n" + "".join(rows)
    files, start = PROJECT | {"MODELS.md": page}, process_time()
    assert len(judge("deprecated-models", files, submitting(files)).findings) == 3000
    assert process_time() - start < 5
