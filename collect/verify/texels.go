package verify

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"vkperf/kernels"
)

// No guard can lie beside an image, whose memory is the driver's. So a kernel runs once more in a form
// that reads a guard value wherever it reads outside one. Its writes there need no guard: Vulkan drops them.

func (g *Guarded) canGuardTexels() bool {
	return g.subject.ReadyGuardingTexels != nil && slices.ContainsFunc(g.batch.Buffers, func(b kernels.Buffer) bool { return b.Image != nil || b.Texels })
}

// runGuardingTexels is runAfresh in that form.
func (e *examination) runGuardingTexels() (outputs []Digest, err error) {
	guarding, err := e.subject.ReadyGuardingTexels(e.batch, e.buffers)
	if err != nil {
		return nil, err
	}
	usual := e.execution
	e.execution = guarding
	outputs, err = e.runAfresh()
	if err != nil { // the device may be in no state to free it
		return nil, err
	}
	e.execution = usual
	return outputs, guarding.Close()
}

// guardTexels fails a kernel that is right only because this driver gives zeros outside an image.
func (e *examination) guardTexels() error {
	if !e.canGuardTexels() {
		return nil
	}
	if _, err := e.runGuardingTexels(); err != nil {
		return err
	}
	err := e.judge(0)
	if wrong, is := errors.AsType[Mismatch](err); is {
		return readsOutside(wrong)
	}
	return err
}

// texelsMatter reports whether what lies outside the images changes the output, which is otherwise steady.
func (e *examination) texelsMatter() (bool, error) {
	if !e.canGuardTexels() {
		return false, nil
	}
	var outputs [][]Digest
	for _, run := range []func() ([]Digest, error){e.runAfresh, e.runGuardingTexels, e.runAfresh} {
		output, err := run()
		if err != nil {
			return false, err
		}
		outputs = append(outputs, output)
	}
	return !slices.Equal(outputs[0], outputs[1]) && slices.Equal(outputs[0], outputs[2]), nil
}

func readsOutside(wrong Mismatch) Mismatch {
	name, _, _ := strings.Cut(string(wrong), ": ")
	return Mismatch(fmt.Sprintf("%s: the kernel's answer depends on texels outside an image, which Vulkan leaves undefined: clamp the coordinates, "+
		"leave the edges out with compare, or write robust_images = true if your program enables robustImageAccess%s%s", name, Separator, wrong))
}
