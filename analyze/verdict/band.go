package verdict

// A Band classes a ratio.
type Band string

// The bands.
const (
	Green  Band = "GREEN"
	Yellow Band = "YELLOW"
	Orange Band = "ORANGE"
	Red    Band = "RED"
)

// A BandRange says where a band begins.
type BandRange struct {
	Band Band
	From float64
}

// Bands lists the bands from the best down.
var Bands = [...]BandRange{
	{Green, 1},
	{Yellow, 0.5},
	{Orange, 0.1},
	{Red, 0},
}

// BandOf returns the band of a ratio, or "" where that is unknown.
func BandOf(ratio float64) Band {
	for _, b := range Bands {
		if ratio >= b.From {
			return b.Band
		}
	}
	return ""
}
