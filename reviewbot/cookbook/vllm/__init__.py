"""The pages of recipes.vllm.ai, read from their repository."""
