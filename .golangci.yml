version: "2"
linters:
  default: standard
  enable: [errorlint, gocritic, nilerr, revive, unconvert, unparam, wastedassign]
  exclusions:
    rules:
      # Raw bindings keep the names of their specifications, which also document them.
      - path: ^gpu/(vulkan/vk|opencl/cl|cuda/cu|sensors/nvml)/
        linters: [revive, staticcheck]
        text: ^(var-naming|exported|ST1003)
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
