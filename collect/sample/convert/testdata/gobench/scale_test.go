// Benchmarks of every kind that go test reports. Their times are set, so tests know them.
package gobench

import (
	"fmt"
	"testing"
)

func BenchmarkScale(b *testing.B) {
	for _, side := range []string{"cpu", "gpu"} {
		for _, n := range []int{1, 2, 3} {
			b.Run(fmt.Sprintf("%s/order=random/n=%dK", side, n), func(b *testing.B) {
				switch {
				case n == 3 && side == "cpu":
					b.Skip("too slow")
				case n == 3:
					b.Fatal("out of memory")
				}
				b.ReportAllocs()
				b.ReportMetric(map[string]float64{"cpu": 1500, "gpu": 250.5}[side]*float64(n), "ns/op")
			})
		}
	}
}
