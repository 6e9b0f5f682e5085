package vp9

const (
	hasVectors = true // NEON is part of ARMv8.0
	vectorName = "NEON"
)

// A phaseVectors is one phase's taps as the assembly loads them. Taps 0 and 7
// are only ever -1 or 0, so they need no multiply, of which a Cortex-A76 starts
// just one a cycle.
type phaseVectors struct { //nolint:unused // the assembly reads it
	outer [OutputWidth][2]byte // TBL indices of the bytes under taps 0 and 7; one out of range gives 0
	inner [6][OutputWidth]byte // the magnitudes of taps 1 to 6
}

var tapVectors = func() (table [Phases]phaseVectors) { //nolint:unused // the assembly reads it
	for phase, taps := range Taps {
		for x := range OutputWidth {
			for side, i := range [2]int{0, 7} {
				table[phase].outer[x][side] = byte(x + i)
				if taps[i] == 0 {
					table[phase].outer[x][side] = SourceWidth
				}
			}
			for i, tap := range taps[1:7] {
				table[phase].inner[i][x] = byte(max(tap, -tap))
			}
		}
	}
	return table
}()
