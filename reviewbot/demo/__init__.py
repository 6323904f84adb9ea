"""The example that `reviewbot demo` judges.

`main/` is the target branch. `rejected/` and then `corrected/` are laid over it, and `cookbook/`
stands in for vLLM's recipes.
"""
