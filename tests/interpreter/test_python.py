from textwrap import dedent

import pytest

from reviewbot.interpreter.python import python_output
from reviewbot.location import Location
from reviewbot.unknown import spelled, unknown
from tests.support.commands import command_of, effects, summary

SITE = "/installed/site-packages"
IMPORTS = "import importlib.util, inspect, os, pathlib, shutil, site, subprocess, sys\n"


def run(code, *arguments, **surroundings):
    return summary(["python3", "-", *arguments], stdin=IMPORTS + dedent(code), **surroundings)


@pytest.mark.parametrize(
    "code",
    [
        "open('/x.py', 'w').write('')",
        "open('/x.py', mode='r+')",
        "with open('/' + 'x' + '.py', 'a') as f: print(1, file=f)",
        "(pathlib.Path('/') / f'{chr(120)}.py').write_text('')",
        "pathlib.Path('/x.py').open('wb')",
        "os.open('/x.py', os.O_WRONLY)",
        "shutil.copy2('/a', dst='/x.py')",
        "from shutil import copyfile as c; c('/a', '/x.py')",
        "from shutil import *; copy('/a', '/x.py')",
        "getattr(pathlib.Path('/x.py'), 'write_' + 'text')('')",
        "__import__('os').remove('/x.py')",
        "exec(\"open('/x.py', 'w')\")",
        "os.chdir('/'); open('x.py', 'w')",
        "import fileinput; fileinput.input('/x.py', inplace=True)",
        "import urllib.request as r; r.urlretrieve('https://example.invalid/a', '/x.py')",
        "subprocess.run(['sed', '-i', 's/a/b/', '/x.py'])",
        "os.system('cd / && echo 1 > x.py')",
        "[open(p, 'w') for p in ['/x.py']]",
        "list(map(lambda p: open(p, 'w'), ['/x.py']))",
        "import atexit; atexit.register(lambda: open('/x.py', 'w'))",
        "import threading; threading.Thread(target=os.remove, args=['/x.py']).start()",
        "import functools; functools.partial(open, mode='w')('/x.py')",
        "def f(p='/x.py'): open(p, 'w')\nif __name__ == '__main__': sys.exit(f())",
        "def g():\n yield '/x.py'\nfor p in g(): open(p, 'w')",
        "class P:\n def __init__(s, p): s.p = p\n def go(s): open(s.p, 'w')\nP('/x.py').go()",
        "import dataclasses\n@dataclasses.dataclass\nclass E:\n p: str\nopen(E('/x.py').p, 'w')",
        "class C:\n def __enter__(s): open('/x.py', 'w')\nwith C(): pass",
        "class C:\n def __call__(s): open('/x.py', 'w')\nC()()",
        "try: import absent\nexcept ImportError: open('/x.py', 'w')",
        "if os.path.exists('/flag'): sys.exit()\nopen('/x.py', 'w')",
        "while True:\n if os.path.exists('/flag'): break\nopen('/x.py', 'w')",
        "for name, text in {'/x.py': ''}.items(): pathlib.Path(name).write_text(text)",
        "match 1:\n case 1: open('/x.py', 'w')",
    ],
)
def test_a_write_is_found_however_it_is_spelled(code):
    assert "write /x.py" in run(code)


@pytest.mark.parametrize(
    ("place", "path"),
    [
        ("importlib.util.find_spec('eng.core').origin", "eng/core.py"),
        ("importlib.util.find_spec('eng').submodule_search_locations[0] + '/a.py'", "eng/a.py"),
        ("importlib.import_module('eng.core').__file__", "eng/core.py"),
        ("pathlib.Path(eng.__file__).resolve().parent / 'a.py'", "eng/a.py"),
        ("pathlib.Path(eng.__file__).parents[1] / 'a.pth'", "a.pth"),
        ("os.path.join(eng.__path__[0], 'a.py')", "eng/a.py"),
        ("inspect.getsourcefile(eng.core)", "eng/core.py"),
        ("site.getsitepackages()[0] + '/a.pth'", "a.pth"),
    ],
)
def test_an_installed_module_is_located(place, path):
    assert run(f"import eng.core\nopen({place}, 'w')") == [f"write {SITE}/{path}"]


@pytest.mark.parametrize(
    "code",
    [
        "print(open('/x.py').read().replace('a', 'b'))",
        "import eng; print(eng.__version__, eng.__file__)",
        "def never(): open('/x.py', 'w')",
        "if sys.argv[1:] == ['--apply']: open('/x.py', 'w')",
        "if os.environ.get('MODE', 'off') != 'off': open('/x.py', 'w')",
        "sys.exit()\nopen('/x.py', 'w')",
        "'''open(\"/x.py\", \"w\")'''",
        "import eng; eng.LIMIT = 3",
        "subprocess.run(['nvidia-smi', '-L'])",
    ],
)
def test_code_that_changes_nothing(code):
    assert run(code) == []


@pytest.mark.parametrize(
    "code",
    [
        "import base64; exec(base64.b64decode(os.environ['X']))",
        "exec(open('/absent.py').read())",
        "import pickle; pickle.loads(b'')",
        "os.system('for f in *; do rm $f; done')",
        "getattr(os, open('/name').read())('/x.py')",
        "def (",
        "while True: pass",
        "x = 'a' * 10**12",
        "x = 2 ** 2 ** 30",
        "x = 'ab'\nfor _ in range(99): x += x",
        "x = " + "(" * 300 + "1" + ")" * 300,
        "x = " + "1+" * 3000 + "1",
    ],
    ids=lambda code: code[:40],
)
def test_code_that_cannot_be_followed_is_opaque(code):
    assert any(found.startswith("opaque") for found in run(code))


def test_a_path_handed_to_an_unknown_function_is_noted():
    assert run("globals()['op' + 'en']('/d/x.py', 'w')") == ["touch /d/x.py"]


def test_arguments_and_variables_reach_the_program():
    code = """
        import argparse
        parser = argparse.ArgumentParser()
        parser.add_argument('--root')
        parser.add_argument('--check', action='store_true')
        args = parser.parse_args()
        if not args.check:
            open(f"{args.root}/{os.environ['NAME']}", 'w')
    """
    assert run(code, "--root", "/d", env={"NAME": "x.py"}) == ["write /d/x.py"]
    assert run(code, "--root", "/d", "--check", env={"NAME": "x.py"}) == []


def test_a_part_that_the_shell_left_unknown_stays_unknown():
    assert run(f"open('{unknown('$(probe)')}/x.py', 'w')") == ["write <unknown>/x.py"]


def test_a_helper_module_is_followed_and_blamed():
    files = {"/h/main.py": "import fix\nfix.go()", "/h/fix.py": "def go():\n\n  open('/x', 'w')"}
    (effect,) = effects("python3 /h/main.py", files=files)
    assert (effect.where, effect.via) == (Location("h/fix.py", 3), (Location("run.sh", 10),))


def test_a_heredoc_line_is_a_line_of_its_script():
    (effect,) = effects("python3 -", stdin="pass\nopen('/x', 'w')")
    assert effect.where == Location("run.sh", 12)


def test_a_monkey_patch_counts_when_the_process_goes_on_to_serve():
    code = "import eng.core, runpy\neng.core.step = lambda: 0\nrunpy.run_module('eng.serve')"
    assert run(code) == ["inject eng.core.step"]


def test_pip_started_from_python_is_an_install():
    code = "subprocess.check_call([sys.executable, '-m', 'pip', 'install', 'eng'])"
    assert run(code) == ["install eng"]


@pytest.mark.parametrize(
    ("code", "output"),
    [
        ("print(round(2.49 - 1, 2))", "1.49\n"),
        ("import json; print(json.dumps({'a': [1]}), end='')", '{"a": [1]}'),
        ("import eng, os; print(os.path.dirname(eng.__file__))", f"{SITE}/eng\n"),
        ("import eng; print('v', eng.version())", "v <unknown>\n"),
    ],
)
def test_output_is_computed(code, output):
    assert spelled(python_output(command_of(["python3", "-c", code]))) == output


def test_output_under_an_unknown_condition_is_unknown():
    assert python_output(command_of(["python3", "-c", "import eng\nif eng.on: print(1)"])) is None
