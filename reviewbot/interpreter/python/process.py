"""One run of a Python program: its surroundings, and what it has done to them."""

import ast
import shlex
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

from reviewbot.effect import Effect, Kind
from reviewbot.interpreter.effects.model import Command, Script
from reviewbot.interpreter.python.evaluator import Evaluator
from reviewbot.interpreter.python.source import Holes, Unparsed, parse
from reviewbot.interpreter.python.values import Imported, Scope, Value, as_text, made_from
from reviewbot.location import Location
from reviewbot.paths import absolute, split_last
from reviewbot.unknown import is_known

_SHELL_SEPARATORS = frozenset((";", "&&", "||", "|", "&"))


class PythonProcess:
    def __init__(
        self, command: Command, argv: list[str], evaluator: Callable[["PythonProcess"], Evaluator]
    ) -> None:
        self.command = command
        self.argv: list[Value] = list(argv)
        self.cwd = command.cwd
        self.reads_environment = False
        self.holes = Holes()
        self.evaluator = evaluator(self)
        self.results: list[Effect | Command] = []
        # None once it depends on an unknown condition.
        self.output: list[str] | None = []
        # Changes to imported code, which matter only if this process goes on to serve.
        self.injections: list[Effect] = []
        self.search_path = command.env.get("PYTHONPATH", "").split(":")
        self._modules: dict[str, Value] = {}
        self._texts: list[str] = []
        self._written: set[str] = set()

    @cached_property
    def environ(self) -> dict[Value, Value]:
        self.reads_environment = True
        return dict(self.command.env)

    def here(self) -> Command:
        """The command, moved to the line of Python that is being followed."""
        command, evaluator = self.command, self.evaluator
        certain = command.certain and not evaluator.doubt
        if evaluator.file is None:
            return replace(command, cwd=self.cwd, certain=certain)
        where = Location(evaluator.file[0], evaluator.file[1] + evaluator.line)
        via = command.via if where.path == command.where.path else (*command.via, command.where)
        return replace(command, cwd=self.cwd, certain=certain, where=where, via=via)

    def effect(self, kind: Kind, target: str, source: str = "") -> Effect:
        # The whole program is the detail, since any line of it may change what is written.
        effect = self.here().effect(kind, target, source=source)
        return replace(effect, detail=self._texts[-1] if self._texts else effect.detail)

    def path(self, value: Value) -> str:
        return absolute(as_text(value), self.cwd)

    def write(self, target: Value, source: str = "", program: str = "") -> None:
        path = self.path(target)
        self._written.add(path)
        effect = self.effect("write", path, source)
        self.results.append(replace(effect, program=program or effect.program))

    def cannot_read(self, what: str) -> None:
        self.results.append(self.effect("opaque", what))
        self.output = None

    def script(self, path: str) -> Script | None:
        if path == "-":
            return self.command.stdin
        return None if path in self._written or not is_known(path) else self.command.read(path)

    def text(self, path: str) -> str:
        script = self.script(path)
        return script.text if script else made_from("read", path)

    def print(self, text: str) -> None:
        if self.evaluator.doubt:
            self.output = None
        elif self.output is not None:
            self.output.append(text)

    def run(self, script: Script, scope: Scope) -> Value:
        """Follow `script`. The result is its value, if it is one expression."""
        tree = parse(self.holes.cut(script.text))
        if isinstance(tree, Unparsed):
            self.cannot_read(f"Python code {tree.reason}")
            return made_from("code")
        origin = script.origin
        self._texts.append(script.text)
        try:
            with self.evaluator.inside(scope, origin and (origin.path, max(origin.line, 1) - 1)):
                if len(tree.body) == 1 and isinstance(tree.body[0], ast.Expr):
                    return self.evaluator.value(tree.body[0].value)
                self.evaluator.block(tree.body)
                return None
        finally:
            self._texts.pop()

    def run_file(self, path: str, name: str = "__main__") -> Scope:
        scope = Scope({"__name__": name, "__file__": path})
        if script := self.script(path):
            self.search_path.append(split_last(path)[0])
            self.run(script, scope)
        else:
            self.cannot_read(path)
        return scope

    def find_module(self, name: str, inner: str = "__init__.py") -> str | None:
        """The file of a module that comes from the repository or from this launch."""
        for folder in dict.fromkeys(self.search_path):
            stem = absolute(name.replace(".", "/"), self.path(folder or "."))
            for path in (f"{stem}.py", f"{stem}/{inner}"):
                if self.script(path):
                    return path
        return None

    def module(self, name: str) -> Value:
        if name not in self._modules:
            self._modules[name] = Imported(name)
            if path := self.find_module(name):
                self._modules[name] = self.run_file(path, name)
        return self._modules[name]

    def start(self, argv: list[str], cwd: str, stdin: Script | None = None) -> None:
        env = {as_text(name): as_text(value) for name, value in self.environ.items()}
        self.results.append(replace(self.here(), argv=tuple(argv), cwd=cwd, env=env, stdin=stdin))

    def start_shell(self, line: str, cwd: str) -> None:
        """Follow a line of simple commands. Any other shell code is opaque from here."""
        cut = self.holes.cut(line)
        try:
            lexer = shlex.shlex(cut.replace("\n", " ; "), posix=True, punctuation_chars=True)
            lexer.whitespace_split = True
            words = list(lexer)
        except ValueError:
            words = ["("]
        if any(mark in cut for mark in "$`") or {"(", "<<", "for", "if", "while"} & set(words):
            self.cannot_read(f"the shell line {line}")
            return
        argv: list[str] = []
        rest = iter([*map(self.holes.fill, words), ";"])
        for word in rest:
            if word in (">", ">>", "&>"):
                self.write(absolute(next(rest, ""), cwd))
            elif word not in _SHELL_SEPARATORS:
                argv += [word] if argv or "=" not in word else []
            elif argv[:1] == ["cd"]:
                cwd, argv = absolute(argv[-1], cwd), []
            else:
                self.start(argv, cwd)
                argv = []
