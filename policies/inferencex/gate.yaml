gate:
  # In `trial`, the status has a context of its own and is always `success`.
  mode: enforce
  # The accounts whose verdict comments are updated in place. With a GitHub App's token, add
  # `<app-slug>[bot]`.
  logins: ["github-actions[bot]"]
  # For `reviewbot compare`: who posts the verdicts of upstream's verifier, and how they start.
  verifier-logins: ["github-actions[bot]", Klaud-Cold]
  verifier-marker: "<!-- codeowner-signoff-verify "
