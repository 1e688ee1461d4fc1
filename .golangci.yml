version: "2"
linters:
  default: standard
  enable: [copyloopvar, errorlint, intrange, lll, misspell, nolintlint, unconvert, usestdlibvars, wastedassign]
  settings:
    lll:
      line-length: 120
      tab-width: 4
  exclusions:
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
