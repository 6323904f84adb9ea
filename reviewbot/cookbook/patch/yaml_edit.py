"""Setting one value in a YAML file, and leaving its comments and layout as they are."""

import sys
from collections.abc import Sequence
from textwrap import indent
from typing import Any

import yaml


class _Dumper(yaml.SafeDumper):
    """Writes as the recipes are written: indented lists, literal Markdown, no anchors."""

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def ignore_aliases(self, data: object) -> bool:
        return True


_Dumper.add_representer(
    str,
    lambda dumper, text: dumper.represent_scalar(
        "tag:yaml.org,2002:str", text, style="|" if "\n" in text else None
    ),
)


def with_value(text: str, path: Sequence[str], value: object) -> str:
    """`text` ends in a line break, and is a mapping."""
    node: Any = yaml.compose(text, yaml.SafeLoader)
    key, *rest = path
    while (child := _child(node, key)) and rest and isinstance(child, yaml.MappingNode):
        if not child.value and not node.flow_style:
            break
        node, (key, *rest) = child, rest
    for step in reversed(rest):
        value = {step: value}
    if child and (node.flow_style or not rest):
        return _spliced(text, child.start_mark.index, child.end_mark.index, _flow(value))
    if node.flow_style:
        start = text.index("{", node.start_mark.index) + 1
        return _spliced(text, start, start, _flow({key: value})[1:-1] + ", " * bool(node.value))
    column, lines = node.value[0][0].start_mark.column, text.split("\n")
    dumped = yaml.dump({key: value}, Dumper=_Dumper, sort_keys=False, width=sys.maxsize)
    entry = indent(dumped, " " * column).removesuffix("\n")
    if child:
        # The key is there with nothing under it.
        at = next(name.start_mark.line for name, _ in node.value if name.value == key)
        return "\n".join([*lines[:at], entry, *lines[at + 1 :]])
    end = node.end_mark.line
    while not lines[end - 1].strip() or lines[end - 1][: column + 1].lstrip().startswith("#"):
        end -= 1
    return "\n".join([*lines[:end], entry, *lines[end:]])


def _child(node: yaml.Node, key: str) -> yaml.Node | None:
    return next((value for name, value in node.value if name.value == key), None)


def _flow(value: object) -> str:
    return yaml.safe_dump([value], default_flow_style=True, sort_keys=False, width=sys.maxsize)[
        1:-2
    ]


def _spliced(text: str, start: int, end: int, new: str) -> str:
    return text[:start] + new + text[end:]
