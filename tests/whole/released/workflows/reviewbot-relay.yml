# These events run the pull request's own copy of a workflow, and on a fork they get no write token.
# So this one does nothing but finish, which starts reviewbot.yml from the default branch.
#
# Keep its name, which reviewbot.yml listens for. Add no path filter: its runs also date each push.
name: reviewbot relay

on:
  pull_request:
    types:
      - opened
      - reopened
      - synchronize
      - edited
      - ready_for_review
      - converted_to_draft
      - labeled
      - unlabeled
  pull_request_review:
    types: [submitted, edited, dismissed]
  pull_request_review_comment:
    types: [created, edited, deleted]
  merge_group:
    types: [checks_requested]

permissions: {}

jobs:
  relay:
    name: Wake reviewbot
    runs-on: ubuntu-latest
    timeout-minutes: 1
    steps:
      - name: Finish
        run: "true"
