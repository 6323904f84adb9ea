owners:
  # What it means when the signer is the author of the pull request: pass, warn or fail.
  own-pull-request: pass

  # Files that only these teams and admins own ask for no sign-off.
  core-teams: [SemiAnalysisAI/core, InferenceX/core]

  # Logins that may use `/reviewbot accept`, besides the repository's admins.
  maintainers: []

  # The members of teams that the token cannot read, as `org/team: [login, ...]`. A workflow's
  # default token can read no team.
  teams: {}
