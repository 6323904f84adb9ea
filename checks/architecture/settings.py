"""What the policy says to this check alone."""

from datetime import date

from reviewbot.policy.architecture import ArchitecturePolicy
from reviewbot.policy.limits import Limit


class ArchitectureRules(ArchitecturePolicy):
    """What may not be taken out of a model, and what an eval must cover."""

    KEY = "architecture"
    # By pattern of a config key's last part.
    keys: dict[str, Limit]
    harmless_keys: tuple[str, ...]
    # By pattern of setting names.
    limits: dict[str, Limit]
    integer_all_reduce: dict[str, Limit]
    integer_all_reduce_banned_from: date
    needs_eval: dict[str, Limit]
    context_lengths: tuple[str, ...]
    may_differ_in_evals: tuple[str, ...]
