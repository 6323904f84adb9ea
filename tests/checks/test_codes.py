from tests.support.manual import PAGE, generated


def test_the_manual_has_the_checks_and_their_codes():
    page = PAGE.read_text(encoding="utf-8")
    assert page == generated(page), "run `make docs`"
