"""Assignments, and the builtins that declare and unset variables."""

from collections.abc import Sequence

from reviewbot.interpreter.shell.arithmetic import calculate
from reviewbot.interpreter.shell.context import Action, Shell
from reviewbot.interpreter.shell.expansion import fields_of, text_of
from reviewbot.interpreter.shell.parameters import key_of
from reviewbot.interpreter.shell.parser import parse
from reviewbot.interpreter.shell.state import ASSOCIATIVE, UNSET, Array, Variable, as_array
from reviewbot.interpreter.shell.syntax import AssignmentWord, Element, Simple, Word
from reviewbot.interpreter.shell.values import Spread, variants, written
from reviewbot.interpreter.shell.variables import NAME, lookup, referred, store, with_element
from reviewbot.unknown import OPEN, either, unknown

# Holds the assignments whose names could not be told, so that they reach the environment.
UNKNOWN_NAME = unknown("a variable's name")


def assign(shell: Shell, assignment: AssignmentWord, flags: str = "") -> None:
    _store(shell, assignment, _assigned(shell, assignment, flags), flags)


def set_named(shell: Shell, name: str, value: str, flags: str = "") -> None:
    """Set a variable or an element whose name was itself worked out, as by `read`."""
    plain, bracket, index = name.removesuffix("]").partition("[")
    if OPEN in plain:
        shell.report("opaque", "an assignment to a variable whose name is unknown", name)
        store(shell, UNKNOWN_NAME, f"{name}={value}", flags)
    elif bracket:
        store(shell, plain, _with_index(shell, plain, index, value, False), flags)
    elif NAME.fullmatch(name):
        store(shell, name, value, flags)


def declare(shell: Shell, command: str, operands: Sequence[str | AssignmentWord]) -> None:
    """`declare`, `export`, `local`, `readonly` and `typeset`."""
    added, removed = {"export": "x", "readonly": "r"}.get(command, ""), ""
    first = 0
    for option in operands:
        if not isinstance(option, str) or option[:1] not in ("-", "+"):
            break
        first += 1
        if option[0] == "+" or (command, option) == ("export", "-n"):
            added, removed = added.replace("x", ""), option[1:].replace("n", "x")
        else:
            added += option[1:]
    if first and set(added) & set("fFp"):
        _about_functions(shell, added, [name for name in operands[first:] if isinstance(name, str)])
        return
    is_local = bool(shell.callers) and command not in ("export", "readonly") and "g" not in added
    flags = added.replace("g", "").replace("a", "").replace("-", "") if first else added
    for operand in operands[first:]:
        if isinstance(operand, AssignmentWord):
            value = _assigned(shell, operand, flags)
            if is_local:
                _make_local(shell, operand.name)
            _store(shell, operand, value, flags)
        else:
            _declare_text(shell, operand, flags, removed, is_local)
    shell.state.status = 0


def unset(shell: Shell, argv: Sequence[str]) -> None:
    state = shell.state
    for word in argv[1:]:
        name, bracket, index = word.removesuffix("]").partition("[")
        if "-f" in argv or (name not in state.variables and name in state.functions):
            state.functions = {key: value for key, value in state.functions.items() if key != name}
        elif bracket:
            key, array = key_of(shell, name, index), as_array(lookup(shell, name).value)
            shell.handle_words(len(array))
            if key is None:
                store(shell, name, _with_any_set(shell, array, ""))
            else:
                store(shell, name, {k: v for k, v in array.items() if k != key})
        elif "r" not in lookup(shell, name).flags:
            state.variables.pop(name if "-n" in argv else referred(shell, name), None)
    state.status = 0


def _store(shell: Shell, assignment: AssignmentWord, value: str | Array, flags: str) -> None:
    where = shell.where
    shell.where = assignment.at or where
    store(shell, assignment.name, value, flags)
    shell.where = where


def _assigned(shell: Shell, assignment: AssignmentWord, flags: str) -> str | Array:
    name, value = assignment.name, assignment.value
    if not isinstance(value, Word):
        old = lookup(shell, name)
        start = as_array(old.value) if assignment.appends else {}
        return _array(shell, start, value, ASSOCIATIVE in old.flags + flags)
    text = text_of(shell, value)
    if assignment.index:
        return _with_index(shell, name, text_of(shell, assignment.index), text, assignment.appends)
    old = shell.state.variables.get(name, UNSET)
    before = as_array(lookup(shell, name).value).get(0, "") if assignment.appends else ""
    if "i" in flags or "i" in old[1]:
        return calculate(shell, f"{before}+({text or 0})")
    if not before:
        return text
    shell.handle(len(before) + len(text))
    return written(before + text, assignment.at, (before, text))


def _with_index(shell: Shell, name: str, index: str, text: str, appends: bool) -> Array:
    array, key = as_array(lookup(shell, name).value), key_of(shell, name, index)
    shell.handle_words(len(array))
    if key is None:
        maybe = _with_any_set(shell, array, text)
        is_keyed = ASSOCIATIVE in lookup(shell, name).flags
        return maybe | {index if is_keyed else len(array): Spread(either(["", text]))}
    text = array.get(key, "") + text if appends else text
    shell.handle(len(text))
    return with_element(array, key, text)


def _with_any_set(shell: Shell, array: Array, text: str) -> Array:
    """After an element whose subscript is unknown has been set to `text`."""
    shell.spend(len(array))
    shell.handle(sum(len(item) + len(text) for item in array.values()))
    return {key: either([item, text]) for key, item in array.items()}


def _array(shell: Shell, start: Array, elements: list[Element], is_keyed: bool) -> Array:
    array = start.copy()
    position = max((key for key in start if isinstance(key, int)), default=-1) + 1
    if all(key is None for key, _ in elements):
        items = fields_of(shell, [value for _, value in elements])
        array.update(
            zip(items[::2], items[1::2], strict=False) if is_keyed else enumerate(items, position)
        )
        elements = []
    for key, value in elements:
        index = text_of(shell, key) if key else str(position)
        if is_keyed:
            array[str(index)] = text_of(shell, value)
            continue
        number = calculate(shell, index)
        position = position if OPEN in number else int(number)
        for item in [text_of(shell, value)] if key else fields_of(shell, [value]):
            shell.handle_words(len(array))
            array, position = with_element(array, position, item), position + 1
    shell.handle_words(len(array))
    return array


def _make_local(shell: Shell, name: str) -> None:
    state = shell.state
    if name not in state.hidden:
        old = state.hidden[name] = state.variables.pop(name, UNSET)
        if "x" in old[1]:
            state.variables[name] = Variable(None, "x")


def _declare_text(shell: Shell, text: str, flags: str, removed: str, is_local: bool) -> None:
    """An operand that was not written as an assignment, though it may expand to one."""
    if OPEN in text.partition("=")[0] and len(made := variants([Spread(text)])) > 1:
        shell.branch([_declaring(shell, words, flags, removed, is_local) for words in made])
        return
    name, equals, value = text.partition("=")
    if is_local and NAME.fullmatch(name):
        _make_local(shell, name)
    if value.startswith("(") and value.endswith(")") and "x" not in flags and NAME.fullmatch(name):
        if isinstance(parsed := parse(text, None), Simple) and parsed.assignments:
            assign(shell, parsed.assignments[0], flags)
    elif equals or OPEN in name:
        before = as_array(lookup(shell, name[:-1]).value).get(0, "") if name[-1:] == "+" else ""
        set_named(shell, name.removesuffix("+"), written(before + value, None, (text,)), flags)
    else:
        old = shell.state.variables.get(name, UNSET)
        kept = "".join(sorted({*old.flags, *flags} - {*removed}))
        shell.state.variables[name] = Variable(old.value, kept, old.at)


def _declaring(shell: Shell, words: list[str], flags: str, removed: str, is_local: bool) -> Action:
    def declare_each() -> None:
        for word in words:
            _declare_text(shell, word, flags, removed, is_local)

    return declare_each


def _about_functions(shell: Shell, options: str, names: list[str]) -> None:
    """`export -f` lets a child shell call a function. What the other forms print is unknown."""
    state = shell.state
    if "x" in options and "f" in options:
        state.variables.update({f"BASH_FUNC_{name}%%": Variable("", "x") for name in names})
    else:
        shell.write(unknown(f"declare -{options} {' '.join(names)}"))
    known = state.variables if "p" in options else state.functions
    shell.answer(all(name in known for name in names))
