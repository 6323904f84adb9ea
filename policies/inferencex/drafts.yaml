drafts:
  missing-evidence: warn
