"""The pages of the SGLang cookbook, read from their repository."""
