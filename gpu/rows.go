package gpu

// Rows are host memory that holds a buffer's bytes in runs of one length, with gaps between them: a Mapped image whose driver pads its rows.
type Rows [][]byte

// A Padded buffer may keep its bytes in Rows.
type Padded interface {
	// Rows returns nil where the bytes lie together.
	Rows() Rows
}

// HostRows returns the very memory of a Pinned or Mapped buffer or a HostBuffer, which is one run unless it is Padded.
func HostRows(buffer Buffer) (rows Rows) {
	if padded, ok := buffer.(Padded); ok && padded.Rows() != nil {
		return padded.Rows()
	}
	_ = buffer.Write(func(_ uint64, all []byte) { rows = Rows{all} }) // handing over the host's own memory cannot fail
	return rows
}

// CopiesFrom lists the copies that fill the rows from packed bytes.
func (r Rows) CopiesFrom(packed []byte) (copies []HostCopy) {
	for i, row := range r {
		copies = append(copies, HostCopy{Dst: row, Src: packed[i*len(row):][:len(row)], Of: uint64(len(packed))})
	}
	return copies
}

// WritePart is that of an Allocation.
func (r Rows) WritePart(offset, size uint64, fill Visit) {
	inPieces(size, func(at uint64, piece []byte) {
		fill(at, piece)
		r.pair(offset+at, piece, func(row, packed []byte) int { return copy(row, packed) })
	})
}

// ReadPart is that of an Allocation.
func (r Rows) ReadPart(offset, size uint64, look Visit) {
	inPieces(size, func(at uint64, piece []byte) {
		r.pair(offset+at, piece, func(row, packed []byte) int { return copy(packed, row) })
		look(at, piece)
	})
}

// pair goes through packed bytes beside the rows that hold them, from offset. move returns how many it took.
func (r Rows) pair(offset uint64, packed []byte, move func(row, packed []byte) int) {
	width := uint64(len(r[0]))
	for len(packed) > 0 {
		moved := move(r[offset/width][offset%width:], packed)
		offset, packed = offset+uint64(moved), packed[moved:]
	}
}

// inPieces lends one piece of memory for each part of size bytes in turn.
func inPieces(size uint64, visit Visit) {
	piece := NewHostBuffer(min(size, StagingBytes/4))
	for at := uint64(0); at < size; at += piece.Size() {
		visit(at, piece[:min(piece.Size(), size-at)])
	}
}
