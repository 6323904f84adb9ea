"""What the targets that edit files share. They need atheris, and run as `python -m fuzz.NAME`.

An input is JSON: the edited files' texts, by path. Any exception but a clear refusal is a bug, and
so is a slow input.
"""

import gc
import json
import os
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from datetime import date
from importlib import import_module
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import atheris
import yaml

Files = Mapping[str, str]

ROOT = Path(__file__).parent.parent
TEXTS = (
    "", " ", "\n", "\0", "-", "--", "=", "*", "..", "/", "{", "{}", "{0}", "{a.b}", "[", "(", "'",
    '"', "`", "\\", "|", "$(", "${", ":", "@", "#", "²", "٣", "İ", "\u2028", "-1", "0", "nan",
    "1e999", "2026-02-30", "9999-12-31", "0001-01-01", "9" * 5000, "[" * 2000, "a/" * 2000,
    '{"a": NaN}', "[1]", "null",
)  # fmt: skip
VALUES = (
    *(None, True, False, 0, -1, 1, 3, 10**9, 10**400, 0.5, 1e308, 5e-324),
    *(float("inf"), float("nan"), date(2026, 1, 1), b"\xff"),
)
# How often a piece of text is repeated, to find what takes more than linear time.
REPEATS = (*[1] * 9, 2, 30, 10_000)
MAX_INPUT_BYTES = 200_000


def instrument(*prefixes: str) -> None:
    """Only the modules whose names start so, since each makes a run slower."""
    paths = (path for top in ("reviewbot", "checks") for path in ROOT.glob(f"{top}/**/*.py"))
    dotted = (".".join(path.relative_to(ROOT).with_suffix("").parts) for path in paths)
    names = {re.sub("^checks", "reviewbot_checks", n).removesuffix(".__init__") for n in dotted}
    chosen = {name for name in names if name.startswith(prefixes)}
    with atheris.instrument_imports(["reviewbot", "reviewbot_checks"], names - chosen):
        for name in sorted(chosen):
            import_module(name)


def words_in(*patterns: str) -> list[str]:
    """The short strings in these source files, among which are all the keys that they read."""
    texts = (path.read_text("utf-8") for pattern in patterns for path in ROOT.glob(pattern))
    return sorted({word for text in texts for word in re.findall(r'"([\w .-]{1,40})"', text)})


def edited_files(data: bytes) -> dict[str, str]:
    return json.loads(data) if data.startswith(b'{"') else {}


def judged(facts: Any, checks: Sequence[str]) -> None:
    """Run the checks, and write their verdict in every format."""
    from reviewbot.engine.run import run_checks
    from reviewbot.report.formats import render

    os.environ["REVIEWBOT_DEBUG"] = "1"
    verdict = run_checks(facts, checks)
    for name in ("text", "markdown", "json", "sarif"):
        render(verdict, name)


def mutator(seeds: Files, words: Sequence[str]) -> Callable[[bytes, int, int], bytes]:
    folders: dict[str, list[str]] = {}
    for path in sorted(seeds):
        folders.setdefault(path.rpartition("/")[0], []).append(path)

    def mutate(data: bytes, most: int, seed: int) -> bytes:
        random = Random(seed)
        # Edits that pile up soon leave nothing but a refusal.
        files = edited_files(data) if random.random() < 0.4 else {}
        folder = random.choice(list(folders.values()))
        path = random.choice(list(files) if files and random.random() < 0.6 else folder)
        files[path] = _edited(files.get(path, seeds[path]), path, words, random)
        mutated = json.dumps(files).encode()
        return mutated if len(mutated) <= most else data

    return mutate


def fuzz(one_input: Callable[[bytes], None], seeds: Files, words: Sequence[str]) -> None:
    options = ["-timeout=10", f"-max_len={MAX_INPUT_BYTES}", "-mutate_depth=2"]
    with TemporaryDirectory() as cache:
        os.environ["REVIEWBOT_CACHE"] = cache
        arguments = [sys.argv[0], *options, *sys.argv[1:]]
        atheris.Setup(arguments, one_input, custom_mutator=mutator(seeds, words))
        gc.freeze()
        atheris.Fuzz()


def _edited(text: str, path: str, words: Sequence[str], random: Random) -> str:
    with suppress(yaml.YAMLError, ValueError, TypeError, RecursionError):
        if path.endswith(".json") and random.random() < 0.95:
            return json.dumps(_reshaped(json.loads(text), words, random), default=str)
        if path.endswith(".yaml") and random.random() < 0.9:
            data = _reshaped(yaml.load(text, yaml.CSafeLoader), words, random)
            return yaml.dump(data, Dumper=yaml.CSafeDumper, sort_keys=False)
    return _retyped(text, words, random)


def _reshaped(data: Any, words: Sequence[str], random: Random) -> Any:
    top = [data]
    places = list(_places(top))
    (owner, key), (other, other_key) = random.choice(places), random.choice(places)
    old, word = owner[key], random.choice(words)
    plain = [random.choice(each) for each in (VALUES, VALUES, TEXTS, words)]
    one = random.choice(plain)
    value = random.choice([*plain, [], {}, [one], {word: one}, {one: one}, [old], other[other_key]])
    value, move = deepcopy(value), random.randrange(10)
    if move < 2 and isinstance(old, str):
        owner[key] = _retyped(old, words, random)
    elif move == 2 and owner is not top:
        del owner[key]
    elif move == 3 and isinstance(owner, dict):
        owner[one] = owner.pop(key)
    elif move in (4, 5, 6) and isinstance(owner, dict):
        owner[word] = value
    elif move == 4 and owner is not top:
        owner.append(deepcopy(old))
    else:
        owner[key] = value
    return top[0]


def _places(owner: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(owner, dict | list):
        for key, value in owner.items() if isinstance(owner, dict) else enumerate(owner):
            yield owner, key
            yield from _places(value)


def _retyped(text: str, words: Sequence[str], random: Random) -> str:
    pieces = re.findall(r"\w+|\W", text) or [""]
    start, source = random.randrange(len(pieces) + 1), random.randrange(len(pieces))
    copied = "".join(pieces[source : source + random.choice((1, 2, 3, 8, 40))])
    piece = random.choice([random.choice(TEXTS), random.choice(words), copied, copied, ""])
    added = (piece * random.choice(REPEATS))[: MAX_INPUT_BYTES // 4]
    pieces[start : start + random.choice((0, 0, 1, 1, 3, 20))] = [added]
    return "".join(pieces)
