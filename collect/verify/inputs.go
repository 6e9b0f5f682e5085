package verify

import (
	"fmt"

	"vkperf/collect/route"
	"vkperf/kernels"
)

// WatchInputs notes what a batch's In buffers hold. The function that it returns gives a Mismatch if one has changed since.
func WatchInputs(request kernels.Request, data *route.Data) (unchanged func() error, err error) {
	before, err := inputDigests(data)
	return func() error {
		now, err := inputDigests(data)
		for i := range now {
			if now[i] != before[i] {
				return changedInput(data.Batch.Buffers[i], request)
			}
		}
		return err
	}, err
}

// inputDigests parallels a batch's buffers, and is zero for those of other roles.
func inputDigests(data *route.Data) (digests []Digest, err error) {
	digests = make([]Digest, len(data.Batch.Buffers))
	for i, buffer := range data.Bound() {
		if declared := data.Batch.Buffers[i]; declared.Role == kernels.In {
			digests[i], err = digestOf("", declared, buffer)
			if err != nil {
				return nil, err
			}
		}
	}
	return digests, nil
}

func changedInput(declared kernels.Buffer, request kernels.Request) Mismatch {
	return Mismatch(fmt.Sprintf(`%s: %s changed this "in" buffer, so later samples would time other work: `+
		`leave it alone, or give it role = "inplace", which is restored before each execution`, declared.Name, runnerOf(request)))
}
