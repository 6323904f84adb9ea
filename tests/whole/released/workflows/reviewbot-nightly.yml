# Judges every config on the default branch, and says whether reviewbot still understands the
# repository. Both reports go to the job summary, and the findings also to code scanning.
#
# To fail only on what is new, commit a baseline:
#   reviewbot audit --format json > .github/reviewbot-baseline.json
name: reviewbot nightly

on:
  schedule:
    - cron: "23 3 * * *"
  workflow_dispatch:

permissions: {}

concurrency:
  group: reviewbot-nightly

jobs:
  audit:
    name: Audit the repository
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      actions: read # So that `doctor` can see the sweeps.
      contents: read # The configs.
      pull-requests: read # So that `doctor` can see the sign-offs.
    steps:
      - name: Check out
        uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          persist-credentials: false

      - name: Audit every config
        uses: example/reviewbot@aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
        with:
          command: audit
          arguments: >-
            --format markdown
            ${{ hashFiles('.github/reviewbot-baseline.json')
            && '--baseline .github/reviewbot-baseline.json' || '' }}

      - name: Examine reviewbot itself
        if: ${{ !cancelled() }}
        uses: example/reviewbot@aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
        with:
          command: doctor

  # Without the baseline: code scanning closes any alert that an upload leaves out.
  scan:
    name: Report to code scanning
    if: >-
      github.event_name == 'schedule'
      || github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read # The configs.
      security-events: write # The alerts.
    steps:
      - name: Check out
        uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          persist-credentials: false

      - name: Audit every config
        # Findings are for the other job to fail on. With no report at all, the upload fails.
        continue-on-error: true
        uses: example/reviewbot@aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
        with:
          command: audit
          arguments: --format sarif
          output: ${{ runner.temp }}/reviewbot.sarif

      - name: Upload the findings
        shell: bash
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          test -s "$RUNNER_TEMP/reviewbot.sarif"
          gzip --stdout "$RUNNER_TEMP/reviewbot.sarif" | base64 --wrap 0 |
            gh api "repos/$GITHUB_REPOSITORY/code-scanning/sarifs" --field sarif=@- \
              --raw-field "commit_sha=$GITHUB_SHA" --raw-field "ref=$GITHUB_REF"
