//go:build !amd64

package cpusort

// Nothing calls the vector routines while hasVectors is false.
var hasVectors = false

const noVectors = "cpusort: this CPU has no vector sort"

func network[K Key](_, _ []K)             { panic(noVectors) }
func partition[K Key](_, _ []K, _ K) int  { panic(noVectors) }
func countBelow[K Key](_ []K, _ K) int    { panic(noVectors) }
func extract[K Key](_, _ []K, _, _ K) int { panic(noVectors) }

func scatterFar[K Key](dst, keys []K, next *[maxBuckets]int, d digit) { scatter(dst, keys, next, d) }
