"""Verdicts and launches as terminal text, Markdown, JSON and SARIF."""
