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

// Write fills a buffer.
func (s *Staging) Write(buffer Buffer, fill Visit) error {
	return s.inPieces(buffer, func(offset uint64, piece, staged Buffer) error {
		if err := staged.Write(func(_ uint64, data []byte) { fill(offset, data) }); err != nil {
			return err
		}
		return s.copyNow(piece, staged)
	})
}

// Read shows a buffer.
func (s *Staging) Read(buffer Buffer, look Visit) error {
	return s.inPieces(buffer, func(offset uint64, piece, staged Buffer) error {
		if err := s.copyNow(staged, piece); err != nil {
			return err
		}
		return staged.Read(func(_ uint64, data []byte) { look(offset, data) })
	})
}

func (s *Staging) copyNow(dst, src Buffer) error {
	commands, err := s.Device.Record(Plan{Wait: WaitPoll, Steps: []Step{Copy{Dst: dst, Src: src}}})
	if err != nil {
		return err
	}
	return RunAndClose(commands)
}

// inPieces calls move with each piece of a buffer, and as much pinned memory.
func (s *Staging) inPieces(buffer Buffer, move func(offset uint64, piece, staged Buffer) error) error {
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
	for offset, step := uint64(0), s.pinned.Size(); offset < buffer.Size(); offset += step {
		size := min(step, buffer.Size()-offset)
		if err := move(offset, Window(buffer, offset, size), Window(s.pinned, 0, size)); err != nil {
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
