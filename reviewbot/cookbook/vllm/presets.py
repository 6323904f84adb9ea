"""A recipe's presets: changes to its baseline command that were measured on one GPU."""

import json
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from reviewbot.cookbook.model import Placed
from reviewbot.cookbook.vllm.schema import allows, block, names
from reviewbot.yamlfile import YamlMap


@dataclass(frozen=True)
class Preset:
    name: str
    # The preset itself, and then one of its points if it has any.
    layers: tuple[YamlMap, ...]

    def selected(self, *keys: str) -> Any:
        """The builder choice that it implies; None where it leaves the choice open."""
        return self._last("select", *keys)

    def of_pool(self, role: str, key: str) -> Any:
        return self._last("roles", role, key)

    def for_role(self, role: str) -> list[YamlMap]:
        """The changes in the order in which they apply."""
        return [*self.layers, *(block(layer, "roles", role) for layer in self.layers)]

    def _last(self, *keys: str) -> Any:
        values = (block(layer, *keys[:-1]).get(keys[-1]) for layer in reversed(self.layers))
        return next((value for value in values if value is not None), None)


NO_PRESET = Preset("", ())


def presets_of(recipe: YamlMap, gpu: str, strategy: str, variant: str) -> Iterator[Preset]:
    for name in block(recipe, "presets"):
        preset = block(recipe, "presets", name)
        if (
            preset.get("hardware") == gpu
            and (preset.get("strategy") or strategy) == strategy
            and allows(preset, "variants", variant)
        ):
            points = block(preset, "points")
            if not points:
                yield Preset(f"preset {name}", (preset,))
            for point in points:
                yield Preset(f"preset {name}:{point}", (preset, block(points, point)))


def edited(args: list[Placed], layers: Iterable[YamlMap], toggled: Collection[str]) -> list[Placed]:
    """After `remove_args` and `json_args`. A flag in `toggled` is edited only if it is there."""
    layers = list(layers)
    removed = {dashed(flag) for layer in layers for flag in names(layer, "remove_args")}
    kept, is_removed = [], False
    for arg in args:
        is_removed = dashed(arg[0]) in removed if arg[0].startswith("-") else is_removed
        kept += [] if is_removed else [arg]
    for edits in (block(layer, "json_args") for layer in layers):
        for flag, edit in edits.items():
            where = edits.at(flag)
            found = [n for n, (word, _) in enumerate(kept[:-1]) if dashed(word) == dashed(flag)]
            if found:
                at = found[-1]
                kept[at : at + 2] = [(kept[at][0], where), (_json(kept[at + 1][0], edit), where)]
            elif dashed(flag) not in map(dashed, toggled):
                kept += [(str(flag), where), (_json("{}", edit), where)]
    return kept


def dashed(flag: object) -> str:
    return str(flag).replace("_", "-")


def _json(text: str, edit: object) -> str:
    try:
        return json.dumps(_merged(json.loads(text), edit), separators=(",", ":"), default=str)
    except (ValueError, RecursionError):
        return text


def _merged(value: Any, edit: Any) -> Any:
    if not isinstance(edit, dict):
        return edit
    merged = dict(value) if isinstance(value, dict) else {}
    for key, inner in edit.items():
        if str(key).endswith("Connector"):
            merged = _with_connector(merged, key, inner)
        elif inner is None:
            merged.pop(key, None)
        else:
            merged[key] = _merged(merged.get(key), inner)
    return merged


def _with_connector(config: Any, name: str, edit: Any) -> Any:
    """The connector of that name is the value itself, or one of a `MultiConnector`'s."""
    if isinstance(config, list):
        return [_with_connector(item, name, edit) for item in config]
    if not isinstance(config, dict):
        return config
    if config.get("kv_connector") == name:
        return _merged(config, edit)
    return {key: _with_connector(inner, name, edit) for key, inner in config.items()}
