package gpu

import (
	"testing"

	"pgregory.net/rapid"
)

func TestBoxesCoverARunOfTexelsInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		image := Image{Format: rapid.SampledFrom(Formats()).Draw(t, "format")}
		copy(image.Size[:], rapid.SliceOfN(rapid.Uint32Range(1, 6), 3, 3).Draw(t, "size"))
		texel := uint64(image.Format.Texel().Bytes)
		first := rapid.Uint64Range(0, image.Bytes()/texel).Draw(t, "first")
		end := rapid.Uint64Range(first, image.Bytes()/texel).Draw(t, "end")
		boxes, next := image.Boxes(first*texel, (end-first)*texel), first
		for _, box := range boxes {
			if box.Skip != (next-first)*texel {
				t.Fatalf("%+v skips the wrong bytes", box)
			}
			for i := range box.Size[0] * box.Size[1] * box.Size[2] {
				x, y, z := box.Origin[0]+i%box.Size[0], box.Origin[1]+i/box.Size[0]%box.Size[1], box.Origin[2]+i/box.Size[0]/box.Size[1]
				if x >= image.Size[0] || y >= image.Size[1] || uint64((z*image.Size[1]+y)*image.Size[0]+x) != next {
					t.Fatalf("%+v does not go on at texel %d", box, next)
				}
				next++
			}
		}
		if next != end || len(boxes) > 5 {
			t.Fatalf("%d boxes reach texel %d", len(boxes), next)
		}
	})
}
