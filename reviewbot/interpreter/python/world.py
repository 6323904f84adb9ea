"""Giving meaning to the names that a Python program does not define itself."""

import re

from reviewbot.interpreter.python import data, library, places
from reviewbot.interpreter.python.arguments import Parser
from reviewbot.interpreter.python.process import PythonProcess
from reviewbot.interpreter.python.values import (
    Imported,
    Keywords,
    Method,
    OpenFile,
    Value,
    is_blank,
    made_from,
)
from reviewbot.paths import split_last
from reviewbot.unknown import OPEN, is_known

# Functions that are not modelled, yet change no file whatever path they are given.
_READ_ONLY = re.compile(
    r"[A-Za-z]+|(os\.path|re|ast|json|hashlib|difflib|logging|sys|py_compile|compileall|textwrap)\..*"
    r"|os\.(listdir|scandir|stat|access|makedirs|mkdir|chmod|readlink)|shutil\.(which|copymode)"
    r"|ctypes\.CDLL|importlib\..*|inspect\..*|filecmp\..*|warnings\..*"
    r"|safetensors\.(\w+\.)?(load_file|safe_open)|(torch|numpy)\.load|transformers\..*\.from_pretrained"
)
_STARTS_SERVING = re.compile(r"main|cli|run|serve\w*|launch\w*|run_\w+|\w*(Engine|LLM|Server)")
_HIDES_CODE = re.compile(r"(pickle|marshal|dill|cloudpickle)\.loads?|types\.FunctionType")


class PythonLibrary:
    """The `World` of a process."""

    def __init__(self, process: PythonProcess) -> None:
        self.process = process

    def constant(self, text: str) -> str:
        return self.process.holes.fill(text)

    def module(self, name: str) -> Value:
        return self.process.module(name)

    def name(self, name: str) -> Value:
        if not is_known(filled := self.constant(name)):
            return filled
        scope = self.process.evaluator.scope
        while scope.parent:
            scope = scope.parent
        for key, module in scope.names.items():
            # `from module import *`
            starred = f"{module.name}.{name}" if str(key).startswith("*") else ""
            if starred in library.FUNCTIONS or starred in places.FUNCTIONS:
                return Imported(starred)
        return Imported(name)

    def attribute(self, value: Value, name: str) -> Value:
        if isinstance(value, Imported):
            return self._member(value, name)
        if isinstance(value, str) and name in places.PATH_ATTRIBUTES:
            return places.PATH_ATTRIBUTES[name](value)
        if isinstance(value, OpenFile) and name == "name":
            return value.path
        return Method(value, name)

    def _member(self, module: Imported, name: str) -> Value:
        if name in places.MODULE_ATTRIBUTES:
            return places.MODULE_ATTRIBUTES[name](module)
        process = self.process
        dotted = re.sub(r"^(builtins|__builtins__)\.", "", f"{module.name}.{name}")
        if dotted == "os.environ":
            return process.environ
        surroundings = {
            "sys.argv": process.argv,
            "sys.executable": process.command.argv[0],
            "sys.stdin": OpenFile("-"),
        }
        return surroundings.get(dotted, places.CONSTANTS.get(dotted, Imported(dotted)))

    def assign(self, holder: Imported, name: str) -> None:
        target = name if holder.name == "sys.modules" else f"{holder.name}.{name}"
        self.process.injections.append(self.process.effect("inject", target))

    def call(self, callee: Value, values: list[Value], named: Keywords) -> Value:
        if isinstance(callee, Method) and isinstance(callee.receiver, Imported):
            callee = Imported(f"{callee.receiver.name}.{callee.name}")
        if isinstance(callee, Method):
            return self._method(callee.receiver, callee.name, values, named)
        name = callee.name if isinstance(callee, Imported) else ""
        if name in library.FUNCTIONS:
            return library.FUNCTIONS[name](library.Call(self.process, name, values, named))
        if name in places.FUNCTIONS:
            return data.computed(name, places.FUNCTIONS[name], *(values or named.values()))
        if data.is_function(name):
            return data.call_function(
                name, list(map(self.process.evaluator.settled, values)), named
            )
        if _HIDES_CODE.fullmatch(name) or not is_known(name):
            self.process.cannot_read(f"the code behind {name}")
        return self._unmodelled(name or made_from("call", callee), [*values, *named.values()])

    def _method(self, receiver: Value, name: str, values: list[Value], named: Keywords) -> Value:
        process = self.process
        if isinstance(receiver, Parser):
            return receiver.call(name, values, named, process.argv)
        if isinstance(receiver, list | tuple | dict):
            return data.container_method(receiver, name, values, named)
        if isinstance(receiver, OpenFile):
            return process.text(receiver.path) if name == "read" else made_from(name, receiver)
        # `replace` renames a path when it has one argument, and edits a string when it has two.
        if name in library.PATH_METHODS and (name != "replace" or len(values) == 1):
            return library.PATH_METHODS[name](
                library.Call(process, name, [receiver, *values], named)
            )
        if isinstance(receiver, str) and name in places.PATH_METHODS:
            return data.computed(name, places.PATH_METHODS[name], receiver, *values)
        if isinstance(receiver, str) and (hasattr(str, name) or name == "decode"):
            return data.text_method(receiver, name, values, named)
        for value in (*values, *named.values()):
            process.evaluator.may_call(value)
        return made_from(name, receiver, *values)

    def _unmodelled(self, name: str, values: list[Value]) -> Value:
        process = self.process
        if _STARTS_SERVING.fullmatch(name.rpartition(".")[2]):
            process.results += process.injections
        if name.startswith("sys.meta_path."):
            process.injections.append(process.effect("opaque", "an import hook"))
        for value in values:
            process.evaluator.may_call(value)
            is_path = isinstance(value, str) and value.startswith(("/", OPEN))
            if (
                is_path
                and not is_blank(value)
                and split_last(value)[0]
                and not _READ_ONLY.fullmatch(name)
            ):
                process.results.append(process.effect("touch", process.path(value)))
        return made_from(name, *values)
