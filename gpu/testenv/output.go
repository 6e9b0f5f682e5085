package testenv

import (
	"bytes"
	"os/exec"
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
