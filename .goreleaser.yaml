version: 2
project_name: vkperf
before:
  hooks: [.ci/licences]
builds:
  - main: ./cmd/vkperf
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.release={{ .Version }}"]
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64]
archives:
  - wrap_in_directory: true
    format_overrides:
      - {goos: windows, formats: [zip]}
    files:
      - README.md
      - CHANGELOG.md
      - docs
      - shaders/spirv/vp9_mc.spv # one of the examples uses it
      - {src: build/licences, dst: licences}
checksum:
  name_template: SHA256SUMS
snapshot:
  version_template: "{{ .Version }}-snapshot.{{ .ShortCommit }}"
changelog:
  disable: true
