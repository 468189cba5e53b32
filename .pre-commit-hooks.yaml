- id: seatrial
  name: seatrial plan
  description: Plans the update from the last commit to this one. Needs seatrial on the PATH.
  entry: seatrial plan --base HEAD
  language: system
  pass_filenames: false
  files: \.(ya?ml|json|tpl|toml|lock|env|properties)$
