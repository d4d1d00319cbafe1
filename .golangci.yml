version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, misspell, nolintlint, unconvert, unparam]
  exclusions:
    rules:
      # A reader ends with io.EOF itself. A wrapped one is damage, and must not pass for the end.
      - {linters: [errorlint], path: internal/(files/unwrap|files/warc|drift/fetch|scan/window)/, source: io\.EOF}
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
