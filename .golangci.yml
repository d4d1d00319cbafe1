version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, misspell, nolintlint, unconvert, unparam]
  settings:
    # Each folder imports only those listed for it. Only cli and release, which assemble the commands, know the study.
    depguard:
      rules:
        text:
          files: ["**/internal/text/**", "!$test"]
          list-mode: lax
          deny: &upwards [{pkg: pubcheck/internal, desc: see docs/architecture.md}]
          allow: [pubcheck/internal/text]
        output:
          files: ["**/internal/output/**", "!$test"]
          list-mode: lax
          deny: *upwards
          allow: [pubcheck/internal/text]
        seal:
          files: ["**/internal/seal/**", "!$test"]
          list-mode: lax
          deny: *upwards
          allow: [pubcheck/internal/text]
        files:
          files: ["**/internal/files/**", "!$test"]
          list-mode: lax
          deny: *upwards
          allow: [pubcheck/internal/text, pubcheck/internal/output, pubcheck/internal/files]
        config:
          files: ["**/internal/config/**", "!$test"]
          list-mode: lax
          deny: *upwards
          allow: [pubcheck/internal/text, pubcheck/internal/files/glob, pubcheck/internal/data/yaml]
        data:
          files: ["**/internal/data/**", "!$test"]
          list-mode: lax
          deny: *upwards
          allow: [pubcheck/internal/text, pubcheck/internal/output, pubcheck/internal/files, pubcheck/internal/config, pubcheck/internal/data]
        scan:
          files: ["**/internal/scan/**", "!$test"]
          list-mode: lax
          deny: *upwards
          allow: [pubcheck/internal/text, pubcheck/internal/output, pubcheck/internal/files, pubcheck/internal/config, pubcheck/internal/data, pubcheck/internal/scan]
        check:
          files: ["**/internal/check/**", "!$test"]
          list-mode: lax
          deny: *upwards
          allow: [pubcheck/internal/text, pubcheck/internal/output, pubcheck/internal/files, pubcheck/internal/config, pubcheck/internal/data, pubcheck/internal/scan, pubcheck/internal/seal, pubcheck/internal/check]
        strip:
          files: ["**/internal/strip/**", "!$test"]
          list-mode: lax
          deny: *upwards
          allow: [pubcheck/internal/text, pubcheck/internal/output, pubcheck/internal/files, pubcheck/internal/config, pubcheck/internal/data, pubcheck/internal/scan, pubcheck/internal/seal, pubcheck/internal/strip]
        verify:
          files: ["**/internal/verify/**", "!$test"]
          list-mode: lax
          deny: *upwards
          allow: [pubcheck/internal/text, pubcheck/internal/output, pubcheck/internal/files, pubcheck/internal/config, pubcheck/internal/data, pubcheck/internal/verify]
        drift:
          files: ["**/internal/drift/**", "!$test"]
          list-mode: lax
          deny: *upwards
          allow: [pubcheck/internal/text, pubcheck/internal/output, pubcheck/internal/files, pubcheck/internal/config, pubcheck/internal/data, pubcheck/internal/seal, pubcheck/internal/drift]
        fix:
          files: ["**/internal/fix/**", "!$test"]
          list-mode: lax
          deny: *upwards
          allow: [pubcheck/internal/text, pubcheck/internal/output, pubcheck/internal/files, pubcheck/internal/config, pubcheck/internal/data, pubcheck/internal/scan, pubcheck/internal/seal, pubcheck/internal/check, pubcheck/internal/fix]
        draft:
          files: ["**/internal/draft/**", "!$test"]
          list-mode: lax
          deny: *upwards
          allow: [pubcheck/internal/text, pubcheck/internal/output, pubcheck/internal/files, pubcheck/internal/config, pubcheck/internal/data, pubcheck/internal/scan, pubcheck/internal/seal, pubcheck/internal/verify, pubcheck/internal/draft]
        study:
          files: ["**/internal/study/**", "!$test"]
          list-mode: lax
          deny: *upwards
          allow: [pubcheck/internal/text, pubcheck/internal/output, pubcheck/internal/files, pubcheck/internal/config, pubcheck/internal/data, pubcheck/internal/scan, pubcheck/internal/seal, pubcheck/internal/check, pubcheck/internal/strip, pubcheck/internal/verify, pubcheck/internal/drift, pubcheck/internal/study]
  exclusions:
    rules:
      # A reader ends with io.EOF itself. A wrapped one is damage, and must not pass for the end.
      - {linters: [errorlint], path: internal/(files/unwrap|files/warc|drift/fetch|scan/window)/, source: io\.EOF}
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
