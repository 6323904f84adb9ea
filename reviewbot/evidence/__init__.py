"""All input and output: git, GitHub, the model hub, image registries, recording and replay."""
