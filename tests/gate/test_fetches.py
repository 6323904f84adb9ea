"""Fetches from other repositories and from registries."""

import pytest

from reviewbot.errors import ServiceError
from reviewbot.evidence.outside import Outside
from reviewbot.evidence.registry import Presence, parse_image, presence
from reviewbot.evidence.sources import open_source
from reviewbot.launch.model import Pin
from reviewbot.launch.recipes.checkout import open_checkout
from reviewbot.location import Location
from reviewbot.policy.consistency import Registry
from reviewbot.policy.load import shipped_policy
from tests.support.github.server import BASIC, Reply
from tests.support.github.world import REPOSITORY

SCRIPTS = {f"configs/{number}/setup.sh": f"echo {number}\n" for number in range(30)}


def test_a_source_is_fetched_with_the_token_and_again_after_a_failure(stand_in):
    stand_in.world.commit("main", SCRIPTS)
    stand_in.fail("info/refs", Reply(503), times=2)
    assert open_source(Outside(), REPOSITORY, "main").text("configs/1/setup.sh") == "echo 1\n"
    assert {each.headers["authorization"] for each in stand_in.requests} == {f"Basic {BASIC}"}


def test_the_token_does_not_follow_a_source_that_has_moved(stand_in):
    moved = f"{stand_in.storage}/moved/info/refs?service=git-upload-pack"
    stand_in.fail(f"/{REPOSITORY}.*/info/refs", Reply(301, headers={"Location": moved}))
    with pytest.raises(ServiceError):
        open_source(Outside(), REPOSITORY, "main")
    followed = [each for each in stand_in.requests if each.service == "storage"]
    assert {"authorization" in each.headers for each in followed} == {False}


def test_the_setup_scripts_of_a_checkout_come_in_two_fetches(stand_in):
    pin = Pin(REPOSITORY, stand_in.world.commit("main", SCRIPTS), Location("utils/srt-slurm"))
    policy, outside = (
        shipped_policy().recipes.model_copy(update={"repository": REPOSITORY}),
        Outside(),
    )
    for path, text in SCRIPTS.items():
        assert open_checkout(pin, outside, policy, "It", "effects")[0].text(path) == text
    assert sum("info/refs" in line for line in stand_in.asked("git")) == 2


def test_a_registrys_redirect_is_followed_without_the_token(stand_in):
    def registry(request, answer):
        if request.service == "storage":
            return answer()
        if request.path == "/token":
            return Reply(200, b'{"token": "pull"}')
        if request.headers.get("authorization") != "Bearer pull":
            return Reply(401, headers={"WWW-Authenticate": f'Bearer realm="{stand_in.url}/token"'})
        return Reply(307, headers={"Location": f"{stand_in.storage}{request.path}"})

    stand_in.interfere = registry
    registries = {"docker.io": Registry(url=stand_in.url)}
    assert presence(Outside(), parse_image("example/engine:v1"), registries) is Presence.FOUND
    last = stand_in.requests[-1]
    assert (last.service, "authorization" in last.headers) == ("storage", False)
