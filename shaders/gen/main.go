// Command gen compiles every built-in kernel to SPIR-V, with glslangValidator.
// It runs in the shaders folder, through go generate.
package main

import (
	"log"
	"os/exec"
	"path/filepath"
	"strings"

	"vkperf/shaders"
)

func main() {
	for _, program := range shaders.All() {
		output := filepath.Join("spirv", program.Name()+".spv")
		compile := exec.Command("glslangValidator", "--stdin", "-S", "comp", "--target-env", "vulkan1.1", "-g0", "-o", output)
		compile.Stdin = strings.NewReader(program.Text(shaders.GLSL))
		if said, err := compile.CombinedOutput(); err != nil {
			log.Fatalf("%s: %v\n%s", program.Name(), err, said)
		}
	}
}
