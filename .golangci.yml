version: "2"
run:
  build-tags: [aws]
linters:
  default: standard
  enable: [bodyclose, errorlint, gocritic, misspell, nilerr, noctx, nolintlint, revive, unconvert, unparam, usestdlibvars]
  exclusions:
    presets: [std-error-handling]
    rules:
      # The API tests are written in apptest's vocabulary.
      - path: _test\.go
        text: dot.imports
        source: apptest
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [petlore]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
