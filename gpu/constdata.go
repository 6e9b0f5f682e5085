package gpu

import "slices"

// uploadConstants returns steps in which each HostBuffer that a dispatch binds is
// replaced by a copy on the device. The copies live as long as owner.
func uploadConstants(device Device, steps []Step, owner *Cleanup) (_ []Step, err error) {
	steps = slices.Clone(steps)
	for i, step := range steps {
		switch s := step.(type) {
		case Dispatch:
			s.Buffers = slices.Clone(s.Buffers)
			for j, buffer := range s.Buffers {
				if data, ok := buffer.(HostBuffer); ok {
					s.Buffers[j], err = upload(device, data, owner)
					if err != nil {
						return nil, err
					}
				}
			}
			steps[i] = s
		case Overlap:
			s.Parts = slices.Clone(s.Parts)
			for j, part := range s.Parts {
				s.Parts[j].Work, err = uploadConstants(device, part.Work, owner)
				if err != nil {
					return nil, err
				}
			}
			steps[i] = s
		}
	}
	return steps, nil
}

func upload(device Device, data HostBuffer, owner *Cleanup) (Buffer, error) {
	buffer, err := device.NewBuffer(data.Size(), OnDevice)
	if err != nil {
		return nil, err
	}
	owner.Add(buffer.Close)
	return buffer, buffer.Write(func(offset uint64, piece []byte) { copy(piece, data[offset:]) })
}
