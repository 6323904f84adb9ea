from reviewbot.engine.verdict import Verdict
from reviewbot.report.wording import headline


def test_a_notice_counts_as_a_warning():
    verdict = Verdict("base", "head", (), notices=("The bundle lacks evidence.",))
    assert headline(verdict, ())[1] == "Passed, with 1 warning"
