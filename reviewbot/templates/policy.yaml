# yaml-language-server: $schema=SCHEMA
# How reviewbot judges this repository. It is read from the default branch, so a pull request
# cannot change the rules that judge it. Mappings merge with the extended policy; lists replace.
version: 1
extends: inferencex # Or `strict`, which holds a sign-off to the letter of the checklist.

gate:
  mode: trial # It blocks nothing. Write `enforce` once `reviewbot compare` has satisfied you.

## Report a check without letting it block, or start it on a later day.
# checks:
#   recipe-match: {advisory: true}
#   metrics: {starts: 2027-02-01}

## Recognise a new kind of job in the sweep, and ask for longer curves.
# runs:
#   jobs:
#     "single-node 32k1k /": benchmark
#   frontier-points: 6
