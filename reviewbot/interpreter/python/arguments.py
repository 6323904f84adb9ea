"""What `argparse` would make of a program's arguments."""

from dataclasses import dataclass, field

from reviewbot.interpreter.effects.options import parse_options
from reviewbot.interpreter.python import data
from reviewbot.interpreter.python.values import (
    Imported,
    Keywords,
    Scope,
    Value,
    as_text,
    made_from,
)


@dataclass(eq=False)
class Parser:
    declared: list[tuple[list[str], Keywords]] = field(default_factory=list)

    def call(self, method: str, values: list[Value], named: Keywords, argv: list[Value]) -> Value:
        if method == "add_argument" and values:
            self.declared.append(([as_text(value) for value in values], named))
        elif method in ("parse_args", "parse_known_args"):
            given = values[0] if values and isinstance(values[0], list) else argv[1:]
            namespace = self._parse([as_text(word) for word in given])
            return namespace if method == "parse_args" else (namespace, made_from("arguments"))
        # Groups and subparsers declare their arguments to the same parser.
        return self

    def _parse(self, argv: list[str]) -> Scope:
        valued = [n for names, how in self.declared if "action" not in how for n in names]
        words = parse_options(argv, " ".join(valued))
        operands, namespace = list(words.operands), Scope()
        for names, how in self.declared:
            many = how.get("nargs") in ("*", "+")
            if names[0].startswith("-"):
                given = words.values(*names)
            else:
                given = operands[: None if many else 1]
                del operands[: len(given)]
            name = how.get("dest") or max(names, key=len).lstrip("-").replace("-", "_")
            namespace.names[as_text(name)] = _value(given, how, many)
        return namespace


def _value(given: list[str], how: Keywords, many: bool) -> Value:
    if how.get("action") in ("store_true", "store_false"):
        return bool(given) == (how["action"] == "store_true")
    if "action" in how:
        return made_from("argument", *given, how.get("default"))
    if not given:
        return how.get("default", [] if many else None)
    if how.get("type") in (Imported("int"), Imported("float")):
        return data.call_function(how["type"].name, [given[-1]], {})
    return given if many else given[-1]
