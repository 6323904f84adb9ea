"""Number formats, as flags, repository names, sign-offs and safetensors spell them."""

import re

from reviewbot.evidence.hub import Stored

# A dtype that holds less of a draft's bytes than this does not describe the draft.
MAIN_SHARE = 0.2

# By name: the bits of a value, and the spellings.
_FORMATS = {
    "FP32": (32, r"(?:fp|f|float)-?32"),
    "BF16": (16, r"(?:bf|bfloat)-?16"),
    "FP16": (16, r"(?:fp|f|float)-?16"),
    "FP8": (8, r"(?:mx|ptpc)?(?:fp|f|float)-?8|e4m3(?:fn)?|e5m2"),
    "INT8": (8, r"int-?8|w8a\d+|8-?bit|q8"),
    "FP6": (6, r"(?:mx)?fp6"),
    "FP4": (4, r"(?:mx|nv)?(?:fp|f|float)-?4|e2m1"),
    "INT4": (4, r"int-?4|w4a\w+|[234]-?bit|awq|gptq|q4|turboquant"),
}
_SPELLED = {
    name: re.compile(rf"(?<![a-z0-9])(?:{spellings})(?![a-z0-9])", re.IGNORECASE)
    for name, (_, spellings) in _FORMATS.items()
}
# Formats without a safetensors dtype of their own are packed into integers.
_INTEGER_DTYPE = re.compile(r"[UI](8|16|32)")
_PACKED = frozenset({"INT8", "FP6", "FP4", "INT4"})


def formats_in(text: str) -> frozenset[str]:
    return frozenset(name for name, spelled in _SPELLED.items() if spelled.search(text))


def fewest_bits(formats: frozenset[str], default: int = 16) -> int:
    return min((_FORMATS[name][0] for name in formats), default=default)


def bits_in(text: str, default: int = 16) -> int:
    """The width of the narrowest format that `text` names."""
    return fewest_bits(formats_in(text), default)


def without_formats(name: str) -> str:
    """A checkpoint's name as all its conversions share it."""
    for spelled in _SPELLED.values():
        name = spelled.sub("", name)
    return "-".join(re.findall(r"[a-z0-9]+", name.lower()))


def stored_formats(stored: Stored) -> frozenset[str]:
    """The formats that a fair share of the draft's weights may be in."""
    total = sum(size for _, size in stored.sizes)
    main = [dtype for dtype, size in stored.sizes if size >= MAIN_SHARE * total]
    return frozenset().union(
        *(_PACKED if _INTEGER_DTYPE.fullmatch(dtype) else formats_in(dtype) for dtype in main)
    )


def stored_text(stored: Stored) -> str:
    """`BF16`, or `F8_E4M3 (98%), BF16 (2%)`."""
    total = sum(size for _, size in stored.sizes)
    if len(stored.sizes) == 1:
        return stored.sizes[0][0]
    shares = ((dtype, round(100 * size / total)) for dtype, size in stored.sizes[:4])
    return ", ".join(f"{dtype} ({share or 'under 1'}%)" for dtype, share in shares)
