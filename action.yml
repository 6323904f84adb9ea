name: reviewbot
description: Verify the CODEOWNER sign-off of an InferenceX pull request, and gate the merge on it.
branding:
  icon: check-circle
  color: green

inputs:
  command:
    description: >-
      `gate` judges the pull requests that the event concerns and needs no checkout. `audit` and
      `doctor` read the repository that an earlier step checked out.
    default: gate
  arguments:
    description: More arguments for the command, separated by spaces, such as `--policy strict`.
    default: ""
  output:
    description: A file for the report of `audit` or `doctor`, in place of the job summary.
    default: ""
  token:
    description: >-
      For `gate`, a token that reads contents and actions, and writes pull requests and statuses.
      The workflow's own token cannot read teams; a GitHub App's can.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: "3.11"
        update-environment: false

    # Nothing unpinned is fetched, not even the build backend. No cache is restored either, since
    # whatever it held would run with the token.
    - name: Install reviewbot
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        PIP_DISABLE_PIP_VERSION_CHECK: "1"
      run: |
        venv="$RUNNER_TEMP/reviewbot-venv" installer="$RUNNER_TEMP/reviewbot-installer"
        pinned=(--quiet --require-hashes --only-binary :all: --no-cache-dir)
        # Without `--no-config`, uv would obey the settings of a repository that is checked out.
        uv() { "$installer/bin/uv" --no-config "$@"; }
        if [ ! -x "$venv/bin/reviewbot" ]; then
          "$PYTHON" -I -m pip install "${pinned[@]}" --no-compile --target "$installer" \
            --requirement "$GITHUB_ACTION_PATH/action-installer.txt"
          uv venv --quiet --no-project --python "$PYTHON" "$venv"
          uv pip install "${pinned[@]}" --python "$venv" \
            --requirement "$GITHUB_ACTION_PATH/action-requirements.txt"
          uv pip install --quiet --no-cache-dir --python "$venv" --no-index --no-deps \
            --no-build-isolation "$GITHUB_ACTION_PATH"
        fi

    - name: Run reviewbot
      shell: bash
      env:
        COMMAND: ${{ inputs.command }}
        ARGUMENTS: ${{ inputs.arguments }}
        OUTPUT: ${{ inputs.output }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: |
        reviewbot="$RUNNER_TEMP/reviewbot-venv/bin/reviewbot"
        read -ra arguments <<< "${ARGUMENTS//$'\n'/ }"
        if [ "$COMMAND" = gate ]; then
          "$reviewbot" gate --bundles "$RUNNER_TEMP/reviewbot-bundles" "${arguments[@]}"
        elif [ -n "$OUTPUT" ]; then
          "$reviewbot" "$COMMAND" "${arguments[@]}" > "$OUTPUT"
        else
          # The summary is Markdown, in which any other report has to be a code block.
          [[ $ARGUMENTS == *markdown* ]] && indent="" || indent="    "
          "$reviewbot" "$COMMAND" "${arguments[@]}" | sed "s/^/$indent/" |
            tee -a "$GITHUB_STEP_SUMMARY"
        fi

    - name: Upload the evidence
      if: always() && inputs.command == 'gate'
      uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
      with:
        name: reviewbot-evidence-${{ github.run_attempt }}
        path: ${{ runner.temp }}/reviewbot-bundles
        if-no-files-found: ignore
