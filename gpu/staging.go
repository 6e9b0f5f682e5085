package gpu

// StagingBytes is the most of a buffer that passes through the host's memory at once. Each
// piece wakes all cores to make or check it, which takes milliseconds in a virtual machine.
const StagingBytes = 64 << 20

// Staging carries Write and Read for buffers that the host cannot address, through
// one pinned buffer for the whole device, so that no second copy of them is ever held.
type Staging struct {
	Device Device
	pinned Buffer // made on first use
}

// A Move copies between piece, which is Pinned, and a buffer at offset. It blocks.
type Move func(offset uint64, piece Buffer) error

// Write fills a buffer of size bytes.
func (s *Staging) Write(size uint64, fill Visit, upload Move) error {
	return s.inPieces(size, func(offset uint64, piece Buffer) error {
		if err := piece.Write(func(_ uint64, data []byte) { fill(offset, data) }); err != nil {
			return err
		}
		return upload(offset, piece)
	})
}

// Read shows a buffer of size bytes.
func (s *Staging) Read(size uint64, look Visit, download Move) error {
	return s.inPieces(size, func(offset uint64, piece Buffer) error {
		if err := download(offset, piece); err != nil {
			return err
		}
		return piece.Read(func(_ uint64, data []byte) { look(offset, data) })
	})
}

func (s *Staging) inPieces(size uint64, move Move) error {
	if s.pinned == nil {
		bytes := uint64(StagingBytes)
		if s.Device.Info().Type != Discrete { // it may be a board with little memory
			bytes /= 4
		}
		pinned, err := s.Device.NewBuffer(bytes, Pinned)
		if err != nil {
			return err
		}
		s.pinned = pinned
	}
	for offset, step := uint64(0), s.pinned.Size(); offset < size; offset += step {
		if err := move(offset, Window(s.pinned, 0, min(step, size-offset))); err != nil {
			return err
		}
	}
	return nil
}

// Close frees the pinned buffer.
func (s *Staging) Close() error {
	if s.pinned == nil {
		return nil
	}
	return s.pinned.Close()
}
