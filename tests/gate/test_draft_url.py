from tests.gate.scene import CHECKLIST, MAIN


def test_a_draft_posts_nothing_and_passes_the_gate_once_it_is_ticked(scene):
    scene.start(main={**MAIN, CHECKLIST: None})
    posts = len(scene.world.posts)
    drafted = scene.run("draft", scene.url, "--signer", "nvidia-owner", *scene.sources)
    assert drafted.code == 0, drafted.err
    assert (len(scene.world.posts), scene.state) == (posts, None)
    assert f"Reviewed commit: `{scene.world.head()}`" in drafted.out
    assert f"/actions/runs/{scene.swept.id}" in drafted.out
    assert drafted.out.count("[ ]") == 1

    scene.sign(body=drafted.out.replace("[ ]", "[x]"))
    assert scene.gated() == "success"


def test_a_draft_is_signed_with_the_login_of_the_token(scene):
    scene.start(main={**MAIN, CHECKLIST: None}).world.viewer = "nvidia-owner"
    assert "nvidia-owner" in scene.run("draft", scene.url, *scene.sources).out.splitlines()[-1]
