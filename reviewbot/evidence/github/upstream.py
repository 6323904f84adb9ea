"""Pull requests of other repositories, such as the one that added a recipe."""

import re
from contextlib import closing
from dataclasses import replace

from reviewbot.errors import Skipped, Unreadable
from reviewbot.evidence.github import replies
from reviewbot.evidence.github.api import Api
from reviewbot.evidence.github.host import find_host
from reviewbot.evidence.github.port import UpstreamPull
from reviewbot.evidence.github.url import REPOSITORY
from reviewbot.evidence.outside import Outside


def upstream_pull(outside: Outside, repository: str, number: int) -> UpstreamPull:
    """Whether it is merged, and what it changes. Works without a token."""
    name = f"{repository.lower()}#{number}"

    def fetch() -> UpstreamPull:
        if outside.offline:
            raise Skipped(f"the state of {name} cannot be read offline")
        if not re.fullmatch(REPOSITORY, repository, re.ASCII):
            raise Unreadable(f"`{repository}` is not the name of a repository")
        with closing(Api(find_host())) as api:
            return _read(api, f"/repos/{repository}/pulls/{number}", name)

    return outside.ledger.ask(f"github pull {name}", fetch, UpstreamPull)


def _read(api: Api, path: str, name: str) -> UpstreamPull:
    pull = api.find(path, replies.PullReply)
    if pull is None:
        raise Unreadable(f"there is no pull request {name}")
    files = api.every(f"{path}/files", replies.FileReply)
    if len(files) < pull.changed_files:
        raise Unreadable(
            f"GitHub lists only {len(files)} of the {pull.changed_files} files of {name}"
        )
    paths = {path for file in files for path in (file.filename, file.previous_filename) if path}
    found = UpstreamPull("closed", None, pull.base.ref, tuple(sorted(paths)))
    if pull.merged_at:
        return replace(found, state="merged", merge_commit=pull.merge_commit_sha)
    if pull.state == "open":
        return replace(found, state="draft" if pull.draft else "open")
    return found
