"""Settings that take a draft below the precision it ships in, given the rest of the launch."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from reviewbot.facts.drafts.model import Drafter
from reviewbot.launch.flags.limits import Breach, breaches
from reviewbot.launch.flags.model import Setting
from reviewbot.launch.flags.values import items_of
from reviewbot.patterns import fits
from reviewbot.policy.limits import Limit
from reviewbot.policy.section import Severity

from .formats import fewest_bits, formats_in
from .settings import DraftRules

MAX_LAYERS = 200
MAX_EXCLUSIONS = 500
_MAX_PROGRAM_BYTES = 1 << 20


@dataclass(frozen=True)
class Shipped:
    """What is known of a draft as it is stored. Empty where nothing is."""

    formats: frozenset[str] = frozenset()
    modules: tuple[str, ...] = ()
    # Read from the checkpoint, rather than taken from the sign-off.
    verified: bool = False


def lowerings(drafter: Drafter, shipped: Shipped, policy: DraftRules) -> Iterator[Breach]:
    settings = drafter.server.settings
    if drafter.embedded:
        yield from breaches(settings, policy.embedded_limits)
    for name, own in policy.followed_switches.items():
        if drafter.embedded and settings.is_on(name) and own not in settings:
            effect = f"also applies to the draft, since `--{own}` is not given"
            fix = f"Switch `--{own}` off, or show in the sign-off that the draft is not affected."
            yield settings[name], Limit(effect=effect, severity="warn", fix=fix)
    yield from _quantization(drafter, shipped, policy)
    yield from _online_quantization(drafter, shipped, policy)


def _quantization(drafter: Drafter, shipped: Shipped, policy: DraftRules) -> Iterator[Breach]:
    settings = drafter.server.settings
    own = next((one for one in settings.matching(policy.draft_quantization) if one.on), None)
    inherits = drafter.embedded or drafter.server.launch.engine in policy.inheriting_engines
    target = settings["quantization"] if inherits and settings.is_on("quantization") else None
    if own and drafter.embedded and fits(own.value, policy.embedded_as_stored):
        own = None
    if own and own.value in policy.unquantized:
        if fewest_bits(shipped.formats) < 16:
            effect = "forces a draft that ships quantized to load unquantized"
            yield own, Limit(effect=effect, severity="fail" if shipped.verified else "warn")
    elif own and not (target and target.value == own.value):
        if not formats_in(own.value) & shipped.formats:
            yield own, Limit(effect="quantizes the draft")
        elif not shipped.verified:
            effect = "quantizes the draft, unless it is stored so, as only the sign-off says"
            yield own, Limit(effect=effect, severity="warn")
    elif (setting := own or target) and _requantizes(setting, drafter, shipped, policy):
        is_proven = own or (shipped.verified and fewest_bits(shipped.formats) >= 16)
        effect = "reaches the draft, and quantizes it at load unless it is stored so"
        fix = "Serve a checkpoint that is stored in this format, or leave the draft unquantized."
        yield setting, Limit(effect=effect, severity="fail" if is_proven else "warn", fix=fix)


def _requantizes(method: Setting, drafter: Drafter, shipped: Shipped, policy: DraftRules) -> bool:
    """Whether a quantization method does more than name the format that the checkpoint has."""
    if fits(method.value, policy.as_stored):
        return False
    formats = formats_in(method.value)
    if drafter.embedded and method.value == drafter.point.precision.lower():
        return False
    return not (shipped.verified and formats & shipped.formats)


def _online_quantization(
    drafter: Drafter, shipped: Shipped, policy: DraftRules
) -> Iterator[Breach]:
    for flag, online in policy.online.items():
        keys = drafter.server.settings.under(flag)
        exclusions = keys.pop(online.exclude, None)
        scheme = next((one for one in keys.values() if one.on and one.value != "{}"), None)
        if scheme is None or (drafter.speculation.method in online.spares and not drafter.embedded):
            continue
        if exclusions and not exclusions.known:
            yield exclusions, Limit(effect="leaves the draft to be quantized")
            continue
        patterns = items_of(exclusions.value)[:MAX_EXCLUSIONS] if exclusions else []
        severity: Severity = online.severity
        if drafter.speculation.method not in online.methods:
            severity = "warn"
        layers = policy.layers.get(drafter.point.model_prefix, ()) if drafter.embedded else ()
        modules = _modules(layers, policy) or shipped.modules
        missed = next((name for name in modules if not _excluded(name, patterns)), None)
        unread = next((one for one in patterns if one[:3] == "re:" and not _matcher(one[3:])), None)
        if exclusions and unread and (missed or not modules):
            effect = f"leaves the draft to be quantized, unless `{unread}` covers it"
            fix = "That pattern cannot be read. Cover every module of the draft with a plainer one."
            limit = Limit(effect=effect, severity="hold" if severity == "fail" else "warn", fix=fix)
            yield exclusions, limit
        elif missed:
            effect = f"also quantizes the draft: `{online.exclude}` does not cover `{missed}`"
            example = f", as `{layers[0]}.*` would" if layers else ""
            fix = f"Make `{online.exclude}` cover every module of the draft{example}."
            yield scheme, Limit(effect=effect, severity=severity, fix=fix)
        elif not modules:
            yield scheme, _for_unknown_layers(patterns, online.exclude, severity, policy)


def _for_unknown_layers(
    patterns: Sequence[str], key: str, severity: Severity, policy: DraftRules
) -> Limit:
    """Exclusions that cover no layer at all cannot cover the draft's, whichever that is."""
    layers = {name.replace("{n}", str(n)) for name in policy.any_layer for n in range(MAX_LAYERS)}
    fix = f"Make `{key}` cover every module of the draft, and name its layers in the sign-off."
    for layer in layers:
        if all(_excluded(module, patterns) for module in _modules([layer], policy)):
            effect = f"also quantizes the draft, unless the layers in `{key}` are the draft's"
            return Limit(effect=effect, severity="warn", fix=fix)
    effect = f"also quantizes the draft: `{key}` covers no whole layer"
    return Limit(effect=effect, severity=severity, fix=fix)


def _modules(layers: Sequence[str], policy: DraftRules) -> tuple[str, ...]:
    return tuple(f"{layer}.{module}" for layer in layers for module in policy.modules)


def _excluded(module: str, patterns: Sequence[str]) -> bool:
    """A pattern covers the modules that it names and those inside them."""
    return _exclusion_test(tuple(patterns))(module)


@lru_cache(maxsize=64)
def _exclusion_test(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    plain = [pattern for pattern in patterns if not pattern.startswith("re:")]
    globs = (*plain, *(f"{pattern}.*" for pattern in plain))
    expressions = [pattern[3:] for pattern in patterns if pattern.startswith("re:")]
    match = _matcher("|".join(f"(?:{each})" for each in expressions if _matcher(each)))

    @lru_cache(maxsize=8192)
    def excludes(module: str) -> bool:
        holders = accumulate(module.split("."), "{}.{}".format)
        return fits(module, globs) or bool(match and any(map(match, holders)))

    return excludes


@lru_cache(maxsize=MAX_EXCLUSIONS)
def _matcher(expression: str) -> Callable[[str], object] | None:
    """By RE2, which never backtracks. None for what it cannot compile."""
    if not expression:
        return None
    import re2

    options = re2.Options()
    options.never_capture, options.log_errors, options.max_mem = True, False, _MAX_PROGRAM_BYTES
    try:
        program = re2.compile(expression.replace(r"\Z", r"\z"), options)
    except (re2.error, UnicodeError):
        return None
    return lru_cache(maxsize=8192)(program.match)
