package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"vkperf/gpu/drivers"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"vkperf": main})
}

func TestScripts(t *testing.T) {
	data, err := filepath.Abs("../../analyze/testdata")
	if err != nil {
		t.Fatal(err)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("XDG_CACHE_HOME", cache) // a script has no home, and PoCL has no device without a cache
			env.Setenv("DATA", data)
			env.Setenv("DOCS", filepath.Join(data, "../../docs"))
			return nil
		},
		Condition: missing,
		Cmds:      map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

// listing keeps parallel scripts apart: PoCL crashes when two threads start it at once.
var listing sync.Mutex

// missing is the condition [missing:NAME,...], of programs, of APIs that have no
// device, and of "cores" where there is only one. In CI it fails the script, so that nothing goes unchecked there.
func missing(condition string) (bool, error) {
	names, ok := strings.CutPrefix(condition, "missing:")
	if !ok {
		return false, fmt.Errorf("unknown condition %q", condition)
	}
	listing.Lock()
	defer listing.Unlock()
	for name := range strings.SplitSeq(names, ",") {
		_, err := exec.LookPath(name)
		found := err == nil || name == "cores" && runtime.GOMAXPROCS(0) > 1
		for _, driver := range drivers.All {
			if string(driver.API) == name {
				devices, _ := driver.List() // it lists none when it fails
				found = len(devices) > 0
			}
		}
		if !found && os.Getenv("CI") != "" {
			return true, fmt.Errorf("missing: %s", name)
		} else if !found {
			return true, nil
		}
	}
	return false, nil
}

// exits runs "exits CODE PROGRAM ARG..." and checks the exact exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		var exit *exec.ExitError
		if !errors.As(err, &exit) {
			ts.Fatalf("%v", err)
		}
		got = exit.ExitCode()
	}
	if got != want {
		ts.Fatalf("exit code %d, want %d", got, want)
	}
}
