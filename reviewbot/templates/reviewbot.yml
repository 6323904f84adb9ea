# The merge gate: it posts the verdict and sets the commit status `codeowner-signoff-verify`.
# `reviewbot init` wrote this file, and writes it anew when it is run again.
#
# It runs from the default branch and checks nothing out. Every run judges the pull request as it is
# now, so events that are lost, repeated or out of order do no harm.
name: reviewbot

on: # zizmor: ignore[dangerous-triggers] The pull request is read as data, and never executed.
  # Sign-offs, `/use` and the `/reviewbot` commands.
  issue_comment:
    types: [created, edited, deleted]
  # Pushes, reviews and the merge queue arrive through the relay. The others are the sweeps.
  workflow_run:
    workflows: ["reviewbot relay", "Run Sweep", "End-to-End Tests"]
    types: [completed]
  # The default branch holds the rules, and half of what a merge would launch.
  push:
    branches: ["main"]
  # For what wakes nothing: a fork's sweep, a merged cookbook page, an event lost in an outage.
  schedule:
    - cron: "41 */2 * * *"
  workflow_dispatch:
    inputs:
      pr-number:
        description: Number of the pull request
        required: true

permissions: {}

# A newcomer evicts the run that waits in its group, so a group holds only runs that do the same work.
concurrency:
  group: >-
    reviewbot-${{ github.event_name }}-${{ github.ref }}-${{ github.event.issue.number
    || inputs.pr-number }}-${{ github.event.workflow_run.workflow_id }}-${{
    github.event.workflow_run.head_repository.id }}-${{
    github.event.workflow_run.event == 'workflow_dispatch' && github.event.workflow_run.id
    || github.event.workflow_run.head_branch }}
  cancel-in-progress: false

jobs:
  gate:
    name: Judge the pull request
    if: >-
      (github.event_name == 'schedule'
      || github.ref == format('refs/heads/{0}', github.event.repository.default_branch))
      && (github.event_name != 'issue_comment' || github.event.issue.pull_request)
      && github.event.workflow_run.event != 'push'
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      actions: read # The sweep's jobs and artifacts.
      contents: read # The commits under review.
      pull-requests: write # The verdict comment.
      statuses: write # The gate itself.
    steps:
      - name: Verify the sign-off
        timeout-minutes: 15
        uses: OWNER/reviewbot@0000000000000000000000000000000000000000

      # It needs nothing installed, since installing may be what failed.
      - name: Close the gate after a run that did not finish
        if: (failure() || cancelled()) && github.event_name != 'schedule'
        shell: bash
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.issue.number || inputs.pr-number }}
          EVENT: ${{ github.event.workflow_run.event }}
          TITLE: ${{ github.event.workflow_run.display_title }}
          COMMIT: ${{ github.event.workflow_run.head_sha }}
        run: |
          api() { gh api "repos/$GITHUB_REPOSITORY/$1" "${@:2}"; }
          policy=$(api contents/.github/reviewbot.yaml -H 'Accept: application/vnd.github.raw') || policy=""
          if grep -qiE '^[^#]*\bmode\W+trial\b' <<< "$policy"; then exit 0; fi
          # Unless the mode is sure, only a status that is already there may be replaced.
          first=""
          if [ -n "$policy" ] && ! grep -qE '^[^#]*(trial|extends.*\.ya?ml)' <<< "$policy"; then
            first=codeowner-signoff-verify
          fi

          commits=$COMMIT
          if [ "$EVENT" = workflow_dispatch ]; then
            commits=""
            if [[ $TITLE =~ \#([0-9]+)\ @ ]]; then NUMBER=${BASH_REMATCH[1]}; fi
          fi
          if [[ $NUMBER =~ ^[0-9]+$ ]]; then
            commits=$(api "pulls/$NUMBER" --jq .head.sha) ||
              commits=$(api "git/ref/pull/$NUMBER/head" --jq .object.sha)
          elif [ "$GITHUB_EVENT_NAME" = push ]; then
            commits=$(api 'pulls?per_page=100' --paginate --jq '.[].head.sha')
            first=""
          fi

          for commit in $commits; do
            posted=$(api "commits/$commit/status?per_page=100" --jq '.statuses[]
              | select(.context | startswith("codeowner-signoff-verify") and (endswith("(trial)") | not))
              | "\(.state) \(.target_url // "-") \(.context)"') || posted=""
            while read -r state link context; do
              # Such a link tells the next run of sweeps that GitHub does not list yet.
              [[ $link == *reviewbot=* ]] ||
                link=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID
              # A rejection, and an error that names its cause, say more than this does.
              if [ "$state" = success ] || { [ "$state" = pending ] && [ -n "$first" ]; }; then
                api "statuses/$commit" --silent -f state=error -f "context=$context" \
                  -f 'description=The run did not finish. Comment /reviewbot recheck to try again.' \
                  -f "target_url=$link"
              fi
            done <<< "${posted:-${first:+pending - $first}}"
          done
