package testenv

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Output runs a command that must succeed, and returns its standard output.
func Output(tb testing.TB, command *exec.Cmd) []byte {
	tb.Helper()
	var stderr bytes.Buffer
	command.Stderr = &stderr
	stdout, err := command.Output()
	if err != nil {
		tb.Fatalf("%s: %v\n%.4000q\n%s", command, err, stdout, &stderr)
	}
	return stdout
}

// BuildForARM runs go build or go test -c on the current package, for arm64, and returns the program's path.
// Inlining and debug data would take a third of the time. With one set of flags, all callers share Go's cache.
func BuildForARM(tb testing.TB, command ...string) string {
	tb.Helper()
	program := filepath.Join(tb.TempDir(), "program")
	build := exec.Command("go", append(command, "-gcflags=all=-l -dwarf=false", "-ldflags=-w", "-o", program)...)
	build.Env = append(os.Environ(), "GOARCH=arm64", "CGO_ENABLED=0")
	Output(tb, build)
	return program
}
