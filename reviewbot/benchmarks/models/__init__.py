"""MODELS.md: which models and scenarios may be submitted, and with which drafts."""
