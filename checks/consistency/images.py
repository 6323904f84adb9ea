"""Whether the images that a change brings in exist."""

from collections.abc import Iterator
from dataclasses import replace

from reviewbot.engine.finding import Finding, Status, fail, graded, unverified
from reviewbot.errors import ServiceError, Skipped, Unreadable
from reviewbot.evidence.registry import Presence
from reviewbot.facts.core import Facts
from reviewbot.facts.images import new_images
from reviewbot.unknown import is_known

_PUBLISH = "Name a public image in a registry that the policy lists."


def image_findings(facts: Facts) -> Iterator[Finding]:
    for name, where, points, answer in new_images(facts):
        if isinstance(answer, Skipped):
            yield Finding(Status.SKIPPED, answer.reason)
        else:
            yield replace(_image(name, answer), where=where, points=points)


def _image(name: str, answer: Presence | Unreadable | None) -> Finding:
    if answer is None:
        message = f"`{name}` is not the name of an image in a registry."
        grade = Status.FAIL if is_known(name) else Status.UNVERIFIED
        return graded(grade, "image-name", name, message, _PUBLISH)
    if isinstance(answer, Unreadable):
        outage = isinstance(answer, ServiceError)
        fix = "Try again when the registry is back." if outage else _PUBLISH
        message = f"Whether `{name}` exists is unknown: {answer.reason}."
        return unverified("image-unreadable", name, message, fix, outage=outage)
    if answer is Presence.FOUND:
        return Finding(Status.PASS, f"`{name}` exists in its registry.")
    if answer is Presence.MISSING:
        return fail("image-missing", name, f"`{name}` does not exist in its registry.", _PUBLISH)
    message = f"`{name}` cannot be pulled anonymously: it is private, or does not exist."
    return unverified("image-private", name, message, _PUBLISH)
