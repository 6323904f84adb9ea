"""JSX modules rewritten as plain scripts, which is all that QuickJS reads."""

import html
import json

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser

_ELEMENTS = ("jsx_element", "jsx_self_closing_element")


def as_expression(source: str) -> str:
    """A JavaScript expression whose value is the object of the module's exports."""
    root = Parser(Language(tree_sitter_javascript.language())).parse(source.encode()).root_node
    statements, exported = list[str](), list[str]()
    for node in root.children:
        if node.type == "export_statement":
            if declaration := node.child_by_field_name("declaration"):
                statements.append(_script(declaration))
                parts = [declaration, *declaration.named_children]
                exported += filter(None, (_text(p.child_by_field_name("name")) for p in parts))
        elif node.type != "import_statement":
            statements.append(_script(node))
    body = "\n".join(statements)
    return f"(() => {{\n{body}\nreturn {{{', '.join(exported)}}};\n}})()"


def _text(node: Node | None) -> str:
    return node.text.decode() if node and node.text else ""


def _script(node: Node) -> str:
    if node.type in _ELEMENTS:
        return _element(node)
    source = node.text or b""
    if b"<" not in source:
        return source.decode()
    parts, done = [], 0
    for child in node.children:
        parts += [source[done : child.start_byte - node.start_byte].decode(), _script(child)]
        done = child.end_byte - node.start_byte
    return "".join([*parts, source[done:].decode()])


def _element(node: Node) -> str:
    opening = node.child_by_field_name("open_tag") or node
    name = _text(opening.child_by_field_name("name"))
    # A component of the site's own theme is not defined here, and only wraps its children.
    tag = f'typeof {name} === "undefined" ? "" : {name}' if name[:1].isupper() else json.dumps(name)
    props = filter(None, map(_attribute, opening.children_by_field_name("attribute")))
    children = filter(None, map(_value, node.named_children[1:-1] if opening != node else []))
    return f"__element({', '.join([tag, '{' + ', '.join(props) + '}', *children])})"


def _attribute(node: Node) -> str:
    if node.type == "jsx_expression":
        return _value(node)
    name, *value = node.named_children
    # Styles are most of the work of a render, and never part of a command.
    if _text(name) == "style":
        return ""
    return f"{json.dumps(_text(name))}: {_value(value[0]) if value else 'true'}"


def _value(node: Node) -> str:
    if node.type == "jsx_expression":
        return "".join(_script(child) for child in node.named_children if child.type != "comment")
    if node.type in _ELEMENTS:
        return _element(node)
    text = _text(node)[1:-1] if node.type == "string" else _text(node)
    return json.dumps(html.unescape(text))
