"""A program whose ways are unknown may change the files that it is pointed at in any way."""

import pytest

from tests.support.patches import ENGINE, result_of


@pytest.mark.parametrize(
    "script",
    [
        "cd {} && sd old new scheduler.py",
        "cd {}; quilt push -a",
        "7z x /tmp/fixes.7z -o{}",
        "printf 'e {}/scheduler.py\\n1d\\nw\\n' | ed -s",
        "vim -es -c 'e {}/scheduler.py' -c 1d -c wq",
        "echo 'sed -i 1d {}/scheduler.py' | parallel",
        "echo 'output = {}/scheduler.py' > /tmp/options; curl -K /tmp/options",
    ],
)
def test_the_engine_is_in_doubt_and_another_folder_is_not(script):
    assert result_of(script.format(ENGINE)).codes == ["engine-patches/unread-code"]
    assert result_of(script.format("/tmp/work")).status == "pass"


@pytest.mark.parametrize(
    "script",
    ["cd {} && ls && nvidia-smi", "cd {}; python3 -m sglang.check_env", "echo {} | tee /tmp/log"],
)
def test_a_known_program_may_look_at_the_engine(script):
    assert result_of(script.format(ENGINE)).status == "pass"
