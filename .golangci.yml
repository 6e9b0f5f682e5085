version: "2"
linters:
  default: standard
  enable: [depguard, errorlint, gocritic, nilerr, revive, unconvert, unparam, wastedassign]
  settings:
    depguard:
      # Imports point down the table in docs/architecture.md.
      rules:
        # The view words figures, and knows no way of drawing them.
        view:
          list-mode: lax
          files: ["${base-path}/report/view/**", "!$test"]
          deny: [{pkg: vkperf/report/terminal}, {pkg: vkperf/report/markdown}, {pkg: vkperf/report/page}, {pkg: vkperf/report/data}, {pkg: vkperf/templates}]
        # A printer draws a view, and sees no figure that it could word or judge.
        printers:
          list-mode: lax
          files: ["${base-path}/report/terminal/**", "${base-path}/report/markdown/**", "${base-path}/report/page/**", "!$test"]
          deny: [{pkg: vkperf/analyze}]
        # Reading samples needs nothing that measures.
        readers:
          list-mode: lax
          files: ["${base-path}/report/**", "${base-path}/analyze/**", "!$test"]
          allow: [vkperf/collect/sample]
          deny: [{pkg: vkperf/collect}, {pkg: vkperf/gpu}, {pkg: vkperf/kernels}]
        # The analysis words nothing for a printer.
        analyze:
          list-mode: lax
          files: ["${base-path}/analyze/**", "!$test"]
          deny: [{pkg: vkperf/report}]
        # Verdicts know nothing of diff.
        verdict:
          list-mode: lax
          files: ["${base-path}/analyze/verdict/**", "!$test"]
          deny: [{pkg: vkperf/analyze/diff}]
        # Series know nothing of verdicts.
        series:
          list-mode: lax
          files: ["${base-path}/analyze/*.go", "!$test"]
          deny: [{pkg: vkperf/analyze/verdict}, {pkg: vkperf/analyze/diff}]
        # Statistics work on plain numbers.
        stats:
          list-mode: lax
          files: ["${base-path}/analyze/stats/**", "!$test"]
          deny: [{pkg: vkperf/analyze}, {pkg: vkperf/collect}]
        # Measuring knows nothing of the analysis.
        collect:
          list-mode: lax
          files: ["${base-path}/collect/**", "${base-path}/kernels/**", "${base-path}/gpu/**", "!$test"]
          deny: [{pkg: vkperf/analyze}, {pkg: vkperf/report}]
        # Only the child can load a driver.
        parent:
          list-mode: lax
          files: ["${base-path}/collect/**", "${base-path}/kernels/**", "!${base-path}/collect/worker/**", "!$test"]
          deny: [{pkg: vkperf/collect/worker}, {pkg: vkperf/gpu/drivers}, {pkg: vkperf/gpu/vulkan}, {pkg: vkperf/gpu/opencl}, {pkg: vkperf/gpu/cuda}, {pkg: vkperf/gpu/sensors}]
        # Nothing below the parent imports it.
        child:
          list-mode: lax
          files: ["${base-path}/collect/*/**", "!$test"]
          deny: [{pkg: vkperf/collect$}]
        # The sample file stands alone.
        sample:
          list-mode: lax
          files: ["${base-path}/collect/sample/**", "!$test"]
          allow: [vkperf/collect/sample]
          deny: [{pkg: vkperf/collect}, {pkg: vkperf/gpu}, {pkg: vkperf/kernels}]
        # Workloads time nothing.
        kernels:
          list-mode: lax
          files: ["${base-path}/kernels/**", "!$test"]
          deny: [{pkg: vkperf/collect}]
        # Package kernels says what a workload is, and knows none.
        workload:
          list-mode: lax
          files: ["${base-path}/kernels/*.go", "!$test"]
          deny: [{pkg: vkperf/kernels/}]
        # A device knows no workload.
        gpu:
          list-mode: lax
          files: ["${base-path}/gpu/**", "${base-path}/shaders/**", "!$test"]
          deny: [{pkg: vkperf/collect}, {pkg: vkperf/kernels}]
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
