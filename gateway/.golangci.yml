version: "2"
run:
  timeout: 8m
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - gocognit
    - gocritic
    - intrange
    - misspell
    - modernize
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
  settings:
    gocognit:
      min-complexity: 30
    misspell:
      ignore-rules: [cancelled]
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]
    rules:
      # A test's own server writes to a client that may have left on purpose.
      - path: _test\.go
        linters: [errcheck]
        source: '\b(w\.Write|io\.WriteString|io\.Copy|Encode)\('
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [porthole]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
