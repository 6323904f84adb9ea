"""Following a Python program's expressions.

All that reaches outside the program, from `open` to `print`, is left to a `World`.
"""

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Protocol

from reviewbot.interpreter.python import data
from reviewbot.interpreter.python.values import (
    Class,
    Imported,
    Keywords,
    Method,
    OneOf,
    PastLimit,
    PythonFunction,
    Scope,
    Value,
    as_text,
    each,
    is_plain,
    joined,
    made_from,
)

MAX_STEPS = 100_000
_CHANGES_A_CONTAINER = frozenset(
    ("append", "add", "extend", "insert", "update", "pop", "remove", "clear", "setdefault")
)


class PythonWorld(Protocol):
    def name(self, name: str) -> Value:
        """A name that the program does not define."""

    def module(self, name: str) -> Value: ...

    def attribute(self, value: Value, name: str) -> Value: ...

    def call(self, callee: Value, values: list[Value], named: Keywords) -> Value: ...

    def assign(self, holder: Imported, name: str) -> None:
        """The program changes something that it imported."""

    def constant(self, text: str) -> str: ...


class Expressions:
    """Evaluates expressions. `Evaluator` adds statements."""

    def __init__(self, world: PythonWorld) -> None:
        self.world = world
        self.scope = Scope()
        self.file: tuple[str, int] | None = None
        self.line = 0
        # Above zero in code that may or may not run.
        self.doubt = 0
        self.steps = 0
        # Containers changed in such code. They are kept so that their ids stay theirs.
        self.doubtful: dict[int, Value] = {}

    def step(self, count: int = 1) -> None:
        self.steps += count
        if self.steps > MAX_STEPS:
            raise PastLimit(f"more than {MAX_STEPS:,} steps")

    @contextmanager
    def doubting(self, doubt: bool = True) -> Iterator[None]:
        self.doubt += doubt
        try:
            yield
        finally:
            self.doubt -= doubt

    @contextmanager
    def inside(self, scope: Scope, file: tuple[str, int] | None) -> Iterator[None]:
        before = self.scope, self.file, self.line
        self.scope, self.file = scope, file
        try:
            yield
        finally:
            self.scope, self.file, self.line = before

    def settled(self, value: Value) -> Value:
        """`value`, unless it is a container whose content depends on an unknown condition."""
        return made_from("some of", value) if id(value) in self.doubtful else value

    def truth(self, node: ast.expr) -> bool | None:
        return data.truth(self.settled(self.value(node)))

    def value(self, node: ast.expr | None) -> Value:
        if node is None:
            return None
        evaluate = getattr(self, f"_{type(node).__name__}", None)
        if evaluate is None:
            parts = [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
            return made_from("expression", *map(self.value, parts))
        result = evaluate(node)
        # Large values are slow to work on, so they use up the steps sooner.
        size = len(result) if isinstance(result, str | list | tuple | dict) else 0
        self.step(1 + size // (1000 if isinstance(result, str) else 100))
        return result

    def values(self, nodes: Sequence[ast.expr]) -> list[Value]:
        found: list[Value] = []
        for node in nodes:
            starred = isinstance(node, ast.Starred)
            found += self.items(self.value(node)) if starred else [self.value(node)]
        return found

    def items(self, value: Value) -> list[Value]:
        """What a loop over `value` meets; one unknown stands for all that cannot be told."""
        if isinstance(value, OneOf):
            return [item for option in value.options for item in self.items(option)]
        if isinstance(value, list | tuple | dict) or (isinstance(value, str) and is_plain(value)):
            self.step(len(value))
            return list(value)
        return [made_from("item", value)]

    def attribute(self, value: Value, name: str) -> Value:
        if isinstance(value, OneOf):
            return each(value, partial(self.attribute, name=name))
        if not isinstance(value, Scope):
            return self.world.attribute(value, name)
        holder = value.holder(name)
        found = holder.names[name] if holder else made_from(name)
        if isinstance(found, PythonFunction) and isinstance(holder, Class):
            marks = {ast.unparse(mark) for mark in getattr(found.node, "decorator_list", ())}
            if "staticmethod" not in marks and (value is not holder or "classmethod" in marks):
                found = replace(found, bound=(value,))
            return self.call(found, [], {}) if "property" in marks else found
        return found

    def call(self, callee: Value, values: list[Value], named: Keywords) -> Value:
        raise NotImplementedError

    def bind(self, target: ast.expr, value: Value) -> None:
        raise NotImplementedError

    def function(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> PythonFunction:
        spec = node.args
        pairs = [
            *zip(reversed([*spec.posonlyargs, *spec.args]), reversed(spec.defaults), strict=False),
            *zip(spec.kwonlyargs, spec.kw_defaults, strict=True),
        ]
        defaults = {name.arg: self.value(default) for name, default in pairs if default}
        return PythonFunction(node, self.scope, defaults, self.file)

    _Lambda = function

    def _Constant(self, node: ast.Constant) -> Value:
        value = node.value.decode("latin-1") if isinstance(node.value, bytes) else node.value
        return self.world.constant(value) if isinstance(value, str) else value

    def _Name(self, node: ast.Name) -> Value:
        holder = self.scope.holder(node.id)
        return holder.names[node.id] if holder else self.world.name(node.id)

    def _Attribute(self, node: ast.Attribute) -> Value:
        return self.attribute(self.value(node.value), node.attr)

    def _Starred(self, node: ast.Starred | ast.Await) -> Value:
        return self.value(node.value)

    _Await = _Starred

    def _List(self, node: ast.List | ast.Set) -> Value:
        return self.values(node.elts)

    _Set = _List

    def _Tuple(self, node: ast.Tuple) -> Value:
        return tuple(self.values(node.elts))

    def _Dict(self, node: ast.Dict) -> Value:
        made: dict[Value, Value] = {}
        for key, item in zip(node.keys, map(self.value, node.values), strict=True):
            if key:
                made[key_of(self.value(key))] = item
            else:
                made |= item if isinstance(item, dict) else {made_from("key", item): item}
        return made

    def _JoinedStr(self, node: ast.JoinedStr) -> Value:
        return data.computed("text", "".join, [as_text(part) for part in self.values(node.values)])

    def _FormattedValue(self, node: ast.FormattedValue) -> Value:
        value = self.settled(self.value(node.value))
        return data.formatted(value, node.conversion, self.value(node.format_spec) or "")

    def _BinOp(self, node: ast.BinOp) -> Value:
        left, right = self.value(node.left), self.value(node.right)
        return each(left, lambda option: data.operate(node.op, option, right))

    def _UnaryOp(self, node: ast.UnaryOp) -> Value:
        if not isinstance(node.op, ast.Not):
            return data.operate(node.op, self.value(node.operand))
        answer = self.truth(node.operand)
        return made_from("not") if answer is None else not answer

    def _BoolOp(self, node: ast.BoolOp) -> Value:
        results: list[Value] = []
        for operand in node.values:
            with self.doubting(bool(results)):
                value = self.value(operand)
            answer = data.truth(self.settled(value))
            if answer == isinstance(node.op, ast.Or) or operand is node.values[-1]:
                break
            if answer is None:
                results.append(value if id(value) not in self.doubtful else self.settled(value))
        return joined([*results, value])

    def _Compare(self, node: ast.Compare) -> Value:
        sides = [self.settled(value) for value in self.values([node.left, *node.comparators])]
        answers = list(map(data.compare, node.ops, sides, sides[1:]))
        return False if False in answers else joined(answers)

    def _IfExp(self, node: ast.IfExp) -> Value:
        if (answer := self.truth(node.test)) is not None:
            return self.value(node.body if answer else node.orelse)
        with self.doubting():
            return joined([self.value(node.body), self.value(node.orelse)])

    def _NamedExpr(self, node: ast.NamedExpr) -> Value:
        self.bind(node.target, value := self.value(node.value))
        return value

    def _Slice(self, node: ast.Slice) -> Value:
        return slice(self.value(node.lower), self.value(node.upper), self.value(node.step))

    def _Subscript(self, node: ast.Subscript) -> Value:
        value, index = self.value(node.value), self.value(node.slice)
        if isinstance(value, Imported):
            return self.world.call(Method(value, "get"), [index], {})
        if isinstance(value, list) and id(value) in self.doubtful:
            return value if isinstance(index, slice) else joined(value)
        return each(value, partial(data.subscript, index=index))

    def _Call(self, node: ast.Call) -> Value:
        callee, values = self.value(node.func), self.values(node.args)
        named: Keywords = {}
        for keyword in node.keywords:
            value = self.value(keyword.value)
            if keyword.arg:
                named[keyword.arg] = value
            elif isinstance(value, dict):
                named |= {as_text(key): item for key, item in value.items()}
        if self.doubt and isinstance(callee, Method) and callee.name in _CHANGES_A_CONTAINER:
            self.doubtful[id(callee.receiver)] = callee.receiver
        self.line = node.lineno
        return self.call(callee, values, named)

    def _ListComp(self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp) -> Value:
        return self._comprehension(node.generators, lambda: self.value(node.elt))

    _SetComp = _GeneratorExp = _ListComp

    def _DictComp(self, node: ast.DictComp) -> Value:
        def pair() -> Value:
            return key_of(self.value(node.key)), self.value(node.value)

        return dict(self._comprehension(node.generators, pair))

    def _comprehension(
        self, loops: list[ast.comprehension], element: Callable[[], Value]
    ) -> list[Value]:
        made: list[Value] = []

        def fill(depth: int, sure: bool) -> None:
            if depth == len(loops):
                made.append(element())
                if not sure:
                    self.doubtful[id(made)] = made
                return
            source = self.value(loops[depth].iter)
            counted = sure and isinstance(self.settled(source), list | tuple | dict)
            for item in self.items(source):
                self.bind(loops[depth].target, item)
                answers = [self.truth(test) for test in loops[depth].ifs]
                if False not in answers:
                    fill(depth + 1, counted and None not in answers)

        with self.inside(Scope(parent=self.scope), self.file):
            fill(0, True)
        return made


def key_of(value: Value) -> Value:
    return value if isinstance(value, int | float | None) else as_text(value)
