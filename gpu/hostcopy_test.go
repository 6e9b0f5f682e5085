package gpu

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"
)

func TestStreamingIsACopy(t *testing.T) {
	const most = 5 * streamBlock
	source := make([]byte, most+cacheLine)
	_, _ = rand.NewChaCha8([32]byte{}).Read(source) // it cannot fail
	rapid.Check(t, func(t *rapid.T) {
		part := func(name string) (from, to int) {
			from = rapid.IntRange(0, cacheLine).Draw(t, name+" offset")
			return from, from + most - rapid.IntRange(0, most).Draw(t, name+" shortfall")
		}
		srcFrom, srcTo := part("source")
		from, to := part("destination")
		got, want := make([]byte, len(source)), make([]byte, len(source))
		copy(want[from:to], source[srcFrom:srcTo])
		HostCopy{Dst: got[from:to], Src: source[srcFrom:srcTo]}.stream()
		if !bytes.Equal(got, want) {
			t.Fatal("it differs from the built-in copy")
		}
	})
}

func BenchmarkHostCopy(b *testing.B) {
	c := HostCopy{Dst: NewHostBuffer(64 << 20), Src: bytes.Repeat([]byte{1}, 64<<20)}
	for name, do := range map[string]func(){"streamed": c.stream, "built-in": func() { copy(c.Dst, c.Src) }} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(c.Src)))
			for b.Loop() {
				do()
			}
		})
	}
}

func TestCopyingInPiecesIsACopy(t *testing.T) {
	source := make([]byte, 2*cachedUpTo+3)
	_, _ = rand.NewChaCha8([32]byte{}).Read(source) // it cannot fail
	for _, room := range []int{0, cachedUpTo, cachedUpTo + 1, len(source) + 1} {
		got, want := make([]byte, room), make([]byte, room)
		copy(want, source)
		HostCopy{Dst: got, Src: source}.DoCached()
		if !bytes.Equal(got, want) {
			t.Errorf("into %d bytes, it differs from the built-in copy", room)
		}
	}
}
