"""A Python program is followed again whenever anything that it can see differs."""

from dataclasses import replace

import pytest

from reviewbot.interpreter.effects.commands import effects_of
from reviewbot.interpreter.python import python_output
from reviewbot.location import Location
from tests.support.commands import command_of, summary


@pytest.mark.parametrize(
    "reading", ["os.environ['TO']", "os.getenv('TO')", "[v for v in os.environ.values()][0]"]
)
def test_the_environment_is_an_input(reading):
    line = ["python3", "-c", f"import os; open({reading}, 'w')"]
    for target in ("/a", "/b", "/a"):
        assert summary(line, env={"TO": target}) == [f"write {target}"]


def test_a_started_program_gets_the_environment_of_its_own_run():
    line = ["python3", "-c", "import subprocess; subprocess.run(['pip', 'install', 'x'])"]
    for folder in ("/one", "/two"):
        (effect,) = effects_of(command_of(line, env={"VIRTUAL_ENV": folder}))
        assert effect.into == folder


def test_a_started_program_reads_the_files_of_its_own_run():
    line = ["python3", "-c", "import os; os.system('python3 /inner.py')"]
    for target in ("/a", "/b"):
        assert summary(line, files={"/inner.py": f"open('{target}', 'w')"}) == [f"write {target}"]


def test_files_are_inputs_even_when_absent():
    line = ["python3", "-c", "import helper"]
    assert summary(line) == []
    assert summary(line, files={"/job/helper.py": "open('/a', 'w')"}) == ["write /a"]
    assert summary(line, files={"/job/helper.py": "open('/b', 'w')"}) == ["write /b"]


def test_the_module_path_is_an_input():
    line, files = ["python3", "-c", "import moved"], {"/lib/moved.py": "open('/a', 'w')"}
    assert summary(line, files=files) == []
    assert summary(line, files=files, env={"PYTHONPATH": "/lib"}) == ["write /a"]


def test_standard_input_is_an_input():
    line = ["python3", "-c", "import sys; print(sys.stdin.read())"]
    assert [python_output(command_of(line, stdin=text)) for text in "ab"] == ["a\n", "b\n"]


def test_effects_name_the_calls_of_their_own_run():
    command = command_of("python3 /tool.py", files={"/tool.py": "open('/a', 'w')"})
    for caller in (Location("one.sh", 1), Location("two.sh", 2)):
        (effect,) = effects_of(replace(command, via=(caller,)))
        assert (effect.via, effect.where) == ((caller, command.where), Location("tool.py", 1))
