package gpu

// StagingBytes is the most of a buffer that passes through the host's memory at once. Each
// piece wakes all cores to make or check it, which takes milliseconds in a virtual machine.
const StagingBytes = 64 << 20

// Staging carries Write and Read for buffers that the host cannot address, through
// one pinned buffer for the whole device, so that no second copy of them is ever held.
type Staging struct {
	Device Device
	Pinned Buffer // made on first use
}

// A Move copies between piece, which is the start of the pinned buffer, and a buffer at offset. It blocks.
type Move func(offset uint64, piece []byte) error

// Write fills a buffer of size bytes.
func (s *Staging) Write(size uint64, fill Visit, upload Move) error {
	return s.inPieces(size, func(offset uint64, piece []byte) error {
		fill(offset, piece)
		return upload(offset, piece)
	})
}

// Read shows a buffer of size bytes.
func (s *Staging) Read(size uint64, look Visit, download Move) error {
	return s.inPieces(size, func(offset uint64, piece []byte) error {
		err := download(offset, piece)
		if err == nil {
			look(offset, piece)
		}
		return err
	})
}

func (s *Staging) inPieces(size uint64, move Move) error {
	if s.Pinned == nil {
		bytes := uint64(StagingBytes)
		if s.Device.Info().Type != Discrete { // it may be a board with little memory
			bytes /= 4
		}
		pinned, err := s.Device.NewBuffer(bytes, Pinned)
		if err != nil {
			return err
		}
		s.Pinned = pinned
	}
	var room []byte
	err := s.Pinned.Write(func(_ uint64, all []byte) { room = all }) // pinned memory stays mapped
	for offset, step := uint64(0), uint64(len(room)); offset < size && err == nil; offset += step {
		err = move(offset, room[:min(step, size-offset)])
	}
	return err
}

// Close frees the pinned buffer.
func (s *Staging) Close() error {
	if s.Pinned == nil {
		return nil
	}
	return s.Pinned.Close()
}
