# The merge gate: it posts the verdict and sets the commit status `codeowner-signoff-verify`.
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
  workflow_dispatch:
    inputs:
      pr-number:
        description: Number of the pull request
        required: true

permissions: {}

jobs:
  # Runs for one pull request must take turns, or two could each post a comment. A `workflow_run`
  # event does not say which one it concerns, and what the relay says is not to be trusted.
  locate:
    name: Find the pull request
    if: >-
      startsWith(github.event.workflow_run.event, 'pull_request')
      || github.event.workflow_run.event == 'workflow_dispatch'
    runs-on: ubuntu-latest
    timeout-minutes: 2
    permissions:
      pull-requests: read # To look it up.
    outputs:
      numbers: ${{ steps.search.outputs.numbers }}
    steps:
      - id: search
        name: Search by commit and branch, or read a fork sweep's title
        shell: bash
        env:
          GH_TOKEN: ${{ github.token }}
          EVENT: ${{ github.event.workflow_run.event }}
          TITLE: ${{ github.event.workflow_run.display_title }}
          COMMIT: ${{ github.event.workflow_run.head_sha }}
          BRANCH: ${{ github.event.workflow_run.head_branch }}
          ORIGIN: ${{ github.event.workflow_run.head_repository.full_name }}
        run: |
          fork_sweep='^e2e Test - External PR #([0-9]{1,9}) @ [0-9a-f]{7,64}$'
          if [ "$EVENT" != workflow_dispatch ]; then
            numbers=$(gh api --paginate "repos/$GITHUB_REPOSITORY/pulls?per_page=100" --jq '
              .[] | select(.head.sha == env.COMMIT
                or (.head.ref == env.BRANCH and .head.repo.full_name == env.ORIGIN)) | .number
            ' | paste -sd - -)
          elif [[ $TITLE =~ $fork_sweep ]]; then
            numbers=${BASH_REMATCH[1]}
          fi
          echo "numbers=$numbers" >> "$GITHUB_OUTPUT"

  gate:
    name: Judge the pull request
    needs: locate
    if: >-
      !cancelled()
      && github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
      && (github.event_name != 'issue_comment' || github.event.issue.pull_request)
      && github.event.workflow_run.event != 'push'
    runs-on: ubuntu-latest
    timeout-minutes: 15
    # A newcomer evicts the run that waits in its group. That is safe only because it does the same
    # work: the group is the job's, which a skipped event never joins, and a run whose pull request
    # is not known has a group to itself.
    concurrency:
      group: >-
        reviewbot-${{ github.event.issue.number || inputs.pr-number || needs.locate.outputs.numbers
        || format('run-{0}', github.run_id) }}
      cancel-in-progress: false
    permissions:
      actions: read # The sweep's jobs and artifacts.
      contents: read # The commits under review.
      pull-requests: write # The verdict comment.
      statuses: write # The gate itself.
    steps:
      - name: Verify the sign-off
        uses: example/reviewbot@aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
