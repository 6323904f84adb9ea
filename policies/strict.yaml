# The default policy, held to the letter of the checklist.
extends: inferencex

owners:
  own-pull-request: fail
checklist:
  idle-item: fail
drafts:
  missing-evidence: fail
cookbook:
  classes:
    major: {omitted: fail}
    parallelism: {changed: fail, omitted: fail}
    sweep: {added: fail, changed: fail, omitted: fail}
  allowances: {prose: fail, drift: fail, prescribed-draft: fail}
