"""Which GPUs a piece of text is about."""

import re
from collections.abc import Iterable

from reviewbot.policy.cookbook import CookbookPolicy
from reviewbot.text import listed


def gpus_named(text: str, policy: CookbookPolicy) -> frozenset[str]:
    """The GPUs that `text` names; failing that, those of the narrowest families that it names."""
    words = set(re.findall(r"[a-z0-9]+", re.sub(r"\b\d+x(?=[a-z])", "", text.lower())))
    if models := {word for word in words if re.fullmatch(policy.gpu_pattern, word)}:
        return frozenset(policy.gpu_aliases.get(model, model) for model in models)
    known = {family.lower() for families in policy.gpus.values() for family in families}
    families = [members(word, policy) for word in words & known]
    narrowest = (one for one in families if not any(o and o < one for o in families))
    return frozenset().union(*narrowest)


def members(family: str, policy: CookbookPolicy) -> frozenset[str]:
    return frozenset(
        gpu for gpu, families in policy.gpus.items() if family in map(str.lower, families)
    )


def is_among(gpu: str, names: Iterable[str], policy: CookbookPolicy) -> bool:
    """`names` are those of GPUs or of families."""
    return any(gpu == name or gpu in members(name, policy) for name in map(str.lower, names))


def described(gpus: Iterable[str], among: Iterable[str], policy: CookbookPolicy) -> str:
    """`Blackwell and H200`. A family is named when all of its members in `among` are there."""
    left, names = set(gpus), []
    families = dict.fromkeys(family for own in policy.gpus.values() for family in own)
    present = {family: members(family.lower(), policy).intersection(among) for family in families}
    for family, whole in sorted(present.items(), key=lambda pair: -len(pair[1])):
        if len(whole) > 1 and whole <= left:
            names.append(family)
            left -= whole
    return listed([*names, *sorted(gpu.upper() for gpu in left)])
