- id: reviewbot
  name: reviewbot
  description: Judge the branch as the merge gate would, as far as that needs no sweep or sign-off.
  entry: reviewbot check --staged
  language: python
  # It judges launches, which any file can change.
  pass_filenames: false
  always_run: true
