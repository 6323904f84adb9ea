"""The keys of a recipe file, and forgiving ways to read them."""

from collections.abc import Collection, Iterator
from typing import Any

from reviewbot.cookbook.model import CommandWords, Placed
from reviewbot.location import Location
from reviewbot.yamlfile import YamlList, YamlMap

# A key maps to the shape of its value, or of each item of a list.
# `*` stands for any key, and None for a value not looked at.
Shape = dict[str, "Shape | None"]

_EMPTY = YamlMap(Location(""))


def _shape(leaves: str = "", **branches: Shape) -> Shape:
    return {**dict.fromkeys(leaves.split()), **branches}


_BY_HARDWARE: Shape = {
    "*": _shape(
        "extra_args extra_env docker_image docker_serve_command install install_note frontend"
        " vram_minimum_gb curl"
    )
}
_OPTION = _shape(
    "args env description label hardware", hardware_overrides={"*": _shape("args env")}
)
_ROLE = _shape(
    "env extra_args vllm_args nodes parallelism parallel_flag tp", hardware_overrides=_BY_HARDWARE
)
_EDITS = _shape("args env remove_args json_args")
_DELTA = _EDITS | _shape(
    "label description default image tp",
    select=_shape("features kv_offload dcp nodes frontend pd_router pd_connector"),
    roles={role: _EDITS | _shape("nodes parallelism") for role in ("prefill", "decode")},
)
_NOTE = _shape("title body link", when=_shape("hardware strategies variants features"))
_RECIPE = _shape(
    "meta guide dependencies hardware_notes opt_in_features hardware_opt_in_features"
    " kv_offload_support kv_cache_strategy_hardware compatible_strategies default_strategy"
    " strategy_hardware strategy_min_gpus",
    model=_shape(
        "model_id base_args base_env supports_dcp flashinfer_autotune architecture install"
        " active_parameters parameter_count context_length docker_image docker_source"
        " min_vllm_version nightly_required default_frontend rust_frontend smg_grpc"
    ),
    variants={
        "*": _shape(
            "precision vram_minimum_gb model_id extra_args extra_env tp supported_hardware label"
            " precision_hardware default_modes description docker_image min_vllm_version"
            " nightly_required",
            hardware_overrides=_BY_HARDWARE,
        )
    },
    features={
        "*": _OPTION
        | _shape("default_mode strategies companion", modes={"*": _OPTION | _shape("variants")})
    },
    hardware_overrides=_BY_HARDWARE,
    strategy_overrides={
        "*": _shape(
            "tp env extra_env extra_args vllm_args pool_modes",
            router=_shape("policy intra_node_data_parallel_size"),
            hardware_overrides=_BY_HARDWARE,
            prefill=_ROLE,
            decode=_ROLE,
        )
    },
    decode_context_parallel=_shape("sizes match_tp comm_backend"),
    presets={
        "*": _DELTA
        | _shape(
            "hardware strategy variants workload source runbook",
            points={"*": _DELTA | _shape("concurrency")},
        )
    },
    omni=_shape(
        "serve_binary port task_label task_hint variant_label variant_hint task_axes",
        tasks=_shape(
            "id key label model_id vram_minimum_gb description extra_args curl benchmark endpoint"
            " axes",
            hardware_overrides=_BY_HARDWARE,
        ),
    ),
    notes=_NOTE,
    troubleshooting=_NOTE,
)


def unknown_keys(
    data: object, hardware: Collection[str] = (), shape: Shape = _RECIPE, prefix: str = ""
) -> Iterator[Placed]:
    """With the keys of a GPU in `hardware`, what is for other GPUs only is passed over."""
    if isinstance(data, YamlList):
        yield from (key for item in data for key in unknown_keys(item, hardware, shape, prefix))
    if not isinstance(data, YamlMap):
        return
    for key, value in data.items():
        owner = key if prefix.endswith("hardware_overrides.") else block(value).get("hardware")
        if hardware and "*" in shape and isinstance(owner, str) and owner not in hardware:
            continue
        if "*" not in shape and (key not in shape or not _has_its_type(key, value, shape)):
            yield f"{prefix}{key}", data.at(key)
        elif inner := shape.get(key, shape.get("*")):
            yield from unknown_keys(value, hardware, inner, f"{prefix}{key}.")


def _has_its_type(key: str, value: object, shape: Shape) -> bool:
    """A value of another type than the reader expects would be passed over in silence."""
    if value is None:
        return True
    if key == "hardware":
        return isinstance(value, str) or "runbook" not in shape
    if key.endswith("env") or key == "json_args" or "*" in (shape[key] or ()):
        return isinstance(value, dict)
    return isinstance(value, list) or not key.endswith("args")


def block(data: Any, *keys: object) -> YamlMap:
    """The mapping under `keys`; empty where the file has none."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, YamlMap) else _EMPTY


def blocks(data: YamlMap, key: str) -> list[YamlMap]:
    value = data.get(key)
    return [block(item) for item in value] if isinstance(value, list) else []


def names(data: YamlMap, key: str) -> list[str]:
    value = data.get(key)
    return [str(item) for item in value] if isinstance(value, list) else []


def allows(data: YamlMap, key: str, name: str) -> bool:
    """An absent or empty list allows everything."""
    return name in (names(data, key) or [name])


def number(value: object) -> int:
    return int(value) if isinstance(value, int | float) and abs(value) < 2**63 else 0


def arguments(data: YamlMap, key: str) -> list[Placed]:
    value = data.get(key)
    if not isinstance(value, YamlList):
        return []
    return [(_text(item), value.at(index)) for index, item in enumerate(value) if item]


def variables(data: YamlMap, key: str) -> dict[str, Placed]:
    env = block(data, key)
    return {str(name): (_text(value), env.at(name)) for name, value in env.items()}


def words(data: YamlMap) -> CommandWords:
    return CommandWords(arguments(data, "args"), variables(data, "env"))


def _text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
