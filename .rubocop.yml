AllCops:
  TargetRubyVersion: 3.0
  NewCops: enable
  SuggestExtensions: false

# The test players are lists of checks.
Metrics/AbcSize:
  Exclude:
    - '**/testdata/**/*'
