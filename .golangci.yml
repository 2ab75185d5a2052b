version: "2"
linters:
  default: standard
  enable: [errorlint, misspell, unconvert]
  settings:
    errcheck:
      # Printing to a terminal or a strings.Builder, and closing what was only read.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
  exclusions:
    rules:
      - linters: [errcheck]
        source: '^\s*defer .*(Close|Remove|RemoveAll)\('
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
