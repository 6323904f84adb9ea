# The default policy, held to the letter of the checklist.
extends: inferencex

owners:
  own-pull-request: fail
checklist:
  idle-item: fail
drafts:
  missing-evidence: fail
