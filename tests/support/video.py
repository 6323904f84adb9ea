"""A video config to put beside the project's LLM one."""

from tests.support.repo import CHANGELOG, MASTER, PROJECT, submitting

VIDEO_CONFIG = "clip-bf16-b200-vllm-omni-video"
VIDEO_ROW = "      - {gpus: 2, conc-list: [1], srt-recipe: video.yaml}\n"
_ENTRY = f"""\
{VIDEO_CONFIG}:
  image: vllm/vllm-omni:v1.0.0@sha256:{"7c" * 32}
  model: example/Clip
  model-prefix: clip
  runner: cluster:b200-lab
  precision: bf16
  framework: vllm-omni
  multinode: false
  srt-recipe-dir: clip/vllm-omni/b200-bf16
  scenarios:
    video-generation:
    - spec: clip.yaml
      set: short
      search-space:
{VIDEO_ROW}"""


def with_video(files=PROJECT):
    return files | {MASTER: files[MASTER] + _ENTRY}


def submitting_video(files, append_only=False):
    head = submitting(files, VIDEO_CONFIG, append_only)
    return head | {CHANGELOG: head[CHANGELOG] + "  scenario-type: [video-generation]\n"}
