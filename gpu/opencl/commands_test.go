package opencl

import (
	"strings"
	"testing"

	"vkperf/gpu/native"
	"vkperf/gpu/opencl/cl"
)

func TestAFailedWaitNamesItsLikelyCause(t *testing.T) {
	for status, blamed := range map[int32]bool{cl.INVALID_COMMAND_QUEUE: true, cl.OUT_OF_RESOURCES: true, cl.OUT_OF_HOST_MEMORY: false} {
		err := blameKernel(&native.Error{Call: "clFinish", Status: status})
		if strings.Contains(err.Error(), "outside a buffer or an image") != blamed || native.StatusOf(err) != status {
			t.Errorf("status %d: got %v", status, err)
		}
	}
}
