// Package testenv helps tests that need drivers and tools outside Go.
package testenv

import (
	"os"
	"os/exec"
	"testing"
)

// Missing skips a test whose driver or tool is not installed. In CI it fails
// the test, so that nothing goes unchecked there.
func Missing(tb testing.TB, what string) {
	tb.Helper()
	if os.Getenv("CI") != "" {
		tb.Fatalf("missing: %s", what)
	}
	tb.Skipf("missing: %s", what)
}

// Tool returns the path of a program that the test needs.
func Tool(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(tb, name)
	}
	return path
}
