package vp9

import (
	"encoding/binary"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"vkperf/gpu/testenv"
)

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestNEONWordsAreCurrent(t *testing.T) {
	fresh := filepath.Join(t.TempDir(), "rows.h")
	testenv.Output(t, exec.Command("go", "run", "neon_gen.go", fresh))
	if string(readFile(t, fresh)) != string(readFile(t, "rows_arm64.h")) {
		t.Error("rows_arm64.h is stale: run go generate")
	}
}

func TestNEONWordsMatchTheirMnemonics(t *testing.T) {
	lines := regexp.MustCompile(`WORD \$(\w+) // (.*)`).FindAllStringSubmatch(string(readFile(t, "rows_arm64.h")), -1)
	if len(lines) == 0 {
		t.Fatal("no instructions found")
	}
	var words []byte
	var source strings.Builder
	for _, line := range lines {
		word, err := strconv.ParseUint(line[1], 0, 32)
		if err != nil {
			t.Fatal(err)
		}
		words = binary.LittleEndian.AppendUint32(words, uint32(word))
		source.WriteString(line[2] + "\n")
	}
	object := filepath.Join(t.TempDir(), "rows.o")
	assemble := exec.Command(testenv.Tool(t, "aarch64-linux-gnu-as"), "-march=armv8-a", "-o", object)
	assemble.Stdin = strings.NewReader(source.String())
	testenv.Output(t, assemble)
	testenv.Output(t, exec.Command(testenv.Tool(t, "aarch64-linux-gnu-objcopy"), "-O", "binary", "-j", ".text", object))
	requireEqual(t, words, readFile(t, object))
}

// A Cortex-A53 has ARMv8.0 and nothing later.
func TestNEONUnderQEMU(t *testing.T) {
	qemu, program := testenv.Tool(t, "qemu-aarch64"), testenv.BuildForARM(t, "test", "-c", "-vet=off")
	output := testenv.Output(t, exec.Command(qemu, "-cpu", "cortex-a53", program, "-test.v", "-test.skip", "Libvpx"))
	if !strings.Contains(string(output), "--- PASS: TestVectorCode") {
		t.Errorf("the vector code did not run:\n%s", output)
	}
}
