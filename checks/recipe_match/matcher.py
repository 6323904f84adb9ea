"""Each launch of a point beside the closest command that upstream documents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from heapq import nlargest

from reviewbot.benchmarks.point import Point
from reviewbot.cookbook.closest import Candidate, Comparison, Reading
from reviewbot.cookbook.compare import RecipeDifference, accompanied, distance
from reviewbot.cookbook.match import Match
from reviewbot.cookbook.model import Page, same_checkpoint
from reviewbot.cookbook.profile import Subject, version_of
from reviewbot.cookbook.routers import routers_of
from reviewbot.cookbook.similar import likeness
from reviewbot.errors import ServiceError, Unreadable
from reviewbot.facts.core import Facts, fact
from reviewbot.facts.models import model_list
from reviewbot.launch.flags.checkpoints import is_hub_id
from reviewbot.launch.flags.effective import Server, servers_of
from reviewbot.launch.flags.settings import settings_of
from reviewbot.launch.model import Resolution
from reviewbot.launch.speculation import Speculation, resolved_speculation

from .drift import earlier_versions
from .pages import libraries, linked

# A pull request may touch every page, and each takes up to seconds to evaluate.
MAX_PAGES_TRIED = 8


@fact
def matcher(facts: Facts) -> "Matcher":
    return Matcher(facts)


@dataclass(frozen=True, eq=False)
class Matcher:
    facts: Facts
    _subjects: dict[object, Subject] = field(default_factory=dict)
    _readings: dict[tuple[str, str, Subject], Reading] = field(default_factory=dict)
    _matches: dict[object, Match] = field(default_factory=dict)
    _merged: dict[str, list[Candidate]] = field(default_factory=dict)

    def matches(self, resolution: Resolution) -> Iterator[tuple[Server, Match]]:
        config, address = resolution.point.config, ""
        for server, arm in self._arms(resolution):
            key = (config, arm.subject, arm.role, arm.prescribed, *arm.profile.given.values())
            if key not in self._matches:
                self._matches[key] = self._match(arm, config, address)
            match = self._matches[key]
            if not arm.subject.router:
                address = match.page.address if match.page else ""
            # A router is compared only where the page documents one.
            if match.comparison or not arm.subject.router:
                yield server, match

    def _arms(self, resolution: Resolution) -> Iterator[tuple[Server, Candidate]]:
        point, policy, subject = resolution.point, self.facts.policy, None
        for server in servers_of(resolution, policy.flags):
            launch, served = server.launch, server.settings.value("model")
            if launch.engine not in policy.cookbook.engines:
                continue
            checkpoint = served if is_hub_id(served) else point.model
            version = version_of(launch.image, launch.engine)
            subject = self._subject(launch.engine, checkpoint, point, version, "")
            speculation = resolved_speculation(resolution, launch, policy)
            profile = subject.profile(launch, server.settings, speculation)
            agreed = speculation is not None and self._is_prescribed(speculation, resolution)
            prescribed = frozenset(subject.draft_settings if agreed else ())
            yield server, Candidate(subject, launch.role, point.multinode, profile, prescribed)
        if subject is None:
            return
        for launch in routers_of(resolution, policy.cookbook):
            front = self._subject(subject.engine, subject.checkpoint, point, (), launch.engine)
            settings = settings_of(launch, policy.flags)
            profile = front.profile(launch, settings, None)
            yield Server(launch, settings), Candidate(front, "agg", True, profile)

    def _subject(
        self, engine: str, checkpoint: str, point: Point, version: tuple[int, ...], router: str
    ) -> Subject:
        key = (engine, checkpoint, point.sku, point.model_prefix, version, router)
        return self._subjects.setdefault(key, Subject(*key, self.facts.policy))

    def _is_prescribed(self, speculation: Speculation, resolution: Resolution) -> bool:
        point = resolution.point
        model = model_list(self.facts).model(point.model_prefix)
        return any(
            same_checkpoint(draft.repository or point.model, speculation.draft or point.model)
            and draft.method in ("", speculation.method)
            for draft in (model.drafts_for(point) if model else ())
        )

    def _match(self, arm: Candidate, config: str, address: str) -> Match:
        """`address` is that of the page of the servers behind a router."""
        engine, checkpoint = arm.subject.engine, arm.subject.checkpoint
        try:
            if self.facts.signoff:
                links = linked(self.facts, engine)
                pages, obstacles = links.pages, links.obstacles
            else:
                page = libraries(self.facts)[engine].page_for(checkpoint)
                pages, obstacles = [page] if page else [], []
            if arm.subject.router:
                pages = [page for page in pages if page.address == address]
            match = self._best(arm, pages, obstacles)
            if match.agrees or match.obstacles or not match.page:
                return match
            return self._explained(self._with_drift(match, match.page, config), match.page)
        except Unreadable as error:
            return Match(arm, obstacles=(error,))

    def _best(self, arm: Candidate, pages: Sequence[Page], known: Sequence[Unreadable]) -> Match:
        checkpoint = arm.subject.checkpoint
        ranked = nlargest(MAX_PAGES_TRIED, pages, key=lambda page: likeness(page.path, checkpoint))
        found: list[Comparison] = []
        obstacles = list(known)
        for page in ranked:
            try:
                found += filter(None, [self._reading(page, arm).closest(arm)])
            except Unreadable as error:
                obstacles.append(error)
            if found and not any(one.weight == "fail" for one in found[-1].differences):
                break
        if found:
            best = min(found, key=lambda one: distance(one.differences))
            return Match(arm, best.page, best, tuple(obstacles))
        if obstacles or arm.subject.router:
            return Match(arm, obstacles=tuple(obstacles))
        library = libraries(self.facts)[arm.subject.engine]
        return Match(arm, next((one for one in ranked if library.is_about(one, checkpoint)), None))

    def _reading(self, page: Page, arm: Candidate) -> Reading:
        key = (page.source.commit, page.path, arm.subject)
        return self._readings.setdefault(key, Reading(page, arm.subject))

    def _with_drift(self, match: Match, page: Page, config: str) -> Match:
        """Excuses what the page once documented and the merged config already had."""
        arm = match.arm
        merged = self._merged_settings(arm, config)
        if merged is None:
            return match
        library = libraries(self.facts)[arm.subject.engine]
        try:
            for old in earlier_versions(self.facts, library, page, config):
                if then := self._reading(old, arm).closest(arm):
                    match = _drifted(match, then, merged)
                if match.agrees:
                    break
        except ServiceError:
            raise
        except Unreadable:
            # Without the history there is no excuse, but the mismatch itself is certain.
            pass
        return match

    def _merged_settings(self, arm: Candidate, config: str) -> set[tuple[str, str]] | None:
        """What the config ran in this role before the change; None if it did not run at all."""
        if config not in self._merged:
            base = self.facts.base
            resolutions = map(base.resolve, base.points_of(config))
            self._merged[config] = [old for each in resolutions for _, old in self._arms(each)]
        earlier = [
            old.profile.key
            for old in self._merged[config]
            if (old.subject.names, old.role) == (arm.subject.names, arm.role)
        ]
        return set().union(*earlier) if earlier else None

    def _explained(self, match: Match, page: Page) -> Match:
        """Adds the hardware that has what is missing here, and what could not be read."""
        arm, reading = match.arm, self._reading(page, match.arm)
        failing = match.comparison.failing if match.comparison else []
        ours = [one.ours for one in failing if one.ours and one.kind != "omitted"]
        left_open = (one.theirs for one in failing if one.theirs and one.is_left_open)
        return replace(
            match,
            unknown=(*page.unknown(arm.subject.gpu), *((str(s), s.where) for s in left_open)),
            gpus=reading.gpus_with(arm),
            documented_on={own.name: reading.gpus_with(arm, own) for own in ours},
        )


def _drifted(match: Match, then: Comparison, merged: set[tuple[str, str]]) -> Match:
    subject = match.arm.subject
    if match.comparison is None:
        # The checkpoint or the GPU has left the page, so the old version is all there is.
        return replace(match, comparison=then, withdrawn=True, earlier=then.page)
    already = {one.name for one in then.differences if one.severity == "fail"}

    def graded(one: RecipeDifference) -> RecipeDifference:
        is_new = one.ours is not None and (one.name, one.ours.value) not in merged
        if one.severity != "fail" or one.name in already or is_new or one.opposed_at:
            return one
        return one.excused("drift", subject.policy.cookbook.allowances.drift)

    found = accompanied(map(graded, match.comparison.differences), subject)
    if found == match.comparison.differences:
        return match
    comparison = replace(match.comparison, differences=found)
    return replace(match, comparison=comparison, earlier=then.page)
