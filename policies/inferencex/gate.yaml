gate:
  # The accounts whose verdict comments are updated in place. With a GitHub App's token, add
  # `<app-slug>[bot]`. The second account is the one that upstream's earlier verifier posted from.
  logins: ["github-actions[bot]", Klaud-Cold]
