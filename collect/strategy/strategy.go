// Package strategy chooses which combinations of params to try next, from the
// times of those that have been tried. It measures nothing itself.
package strategy

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"vkperf/kernels"
)

const (
	openingTrials = 6   // are chosen by chance, since nothing is known yet
	leaders       = 4   // the fastest combinations, whose neighbours are considered
	strangers     = 300 // combinations from anywhere that are considered beside those
	mostPerParam  = 16  // of a leader's neighbours that differ in one param
)

// A Strategy proposes each allowed combination of a space once, the promising ones
// first. It fits a forest of regression trees to the trials so far, and proposes
// what some of its trees expect to be fast: where they disagree, that explores.
type Strategy struct {
	space   kernels.Space
	ranks   [][]int // of each param's values, by size where they are numbers
	random  *rand.Rand
	open    []bool // by number: it is allowed, and has not been proposed
	pool    []int  // holds every open number, and some that have closed
	allowed int
	left    int
	trials  []trial // the fastest first
}

type trial struct {
	number int
	ns     float64
}

// New works out which combinations are allowed. The same seed and times give the same proposals.
func New(space kernels.Space, seed uint64) *Strategy {
	s := &Strategy{space: space, random: rand.New(rand.NewPCG(seed, 0)), open: make([]bool, space.Size()), pool: slices.Collect(space.Allowed())}
	s.allowed, s.left = len(s.pool), len(s.pool)
	for _, number := range s.pool {
		s.open[number] = true
	}
	for _, p := range space.Params {
		s.ranks = append(s.ranks, ranksOf(p.Values))
	}
	return s
}

func ranksOf(values []string) []int {
	sizes, order := make([]float64, len(values)), make([]int, len(values))
	for i, value := range values {
		sizes[i], _ = strconv.ParseFloat(value, 64) // text keeps its order
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(sizes[a], sizes[b]) })
	ranks := make([]int, len(values))
	for rank, i := range order {
		ranks[i] = rank
	}
	return ranks
}

// Allowed counts the combinations that meet the constraints.
func (s *Strategy) Allowed() int { return s.allowed }

// Left counts those that have not been proposed.
func (s *Strategy) Left() int { return s.left }

// BestNs is the least time so far, which at first is infinite.
func (s *Strategy) BestNs() float64 {
	if len(s.trials) == 0 {
		return math.Inf(1)
	}
	return s.trials[0].ns
}

// Tell gives the time of a combination, which is infinite for one that cannot run.
func (s *Strategy) Tell(number int, ns float64) {
	at, _ := slices.BinarySearchFunc(s.trials, ns, func(t trial, ns float64) int { return cmp.Compare(t.ns, ns) })
	s.trials = slices.Insert(s.trials, at, trial{number, ns})
}

// Next proposes up to count combinations, by their numbers. The very first is the space's first allowed one.
func (s *Strategy) Next(count int) (numbers []int) {
	take := func(number int) {
		s.open[number], numbers = false, append(numbers, number)
		s.left--
	}
	count = min(count, s.left)
	if count > 0 && s.left == s.allowed {
		take(s.pool[0])
	}
	if len(s.trials) >= openingTrials && !math.IsInf(s.BestNs(), 1) && len(numbers) < count {
		for _, number := range s.promising(count - len(numbers)) {
			take(number)
		}
	}
	for len(numbers) < count {
		take(s.anyOpen())
	}
	return numbers
}

// anyOpen needs a combination to be left.
func (s *Strategy) anyOpen() int {
	for {
		i, last := s.random.IntN(len(s.pool)), len(s.pool)-1
		if s.open[s.pool[i]] {
			return s.pool[i]
		}
		s.pool[i], s.pool = s.pool[last], s.pool[:last]
	}
}

// promising returns up to count open combinations. Each is the favourite of another few trees.
func (s *Strategy) promising(count int) (numbers []int) {
	const trees, jury = 24, 3
	examples, candidates := s.examples(), s.candidates(count)
	points := make([][]int, len(candidates))
	for i, number := range candidates {
		points[i] = s.pointOf(number)
	}
	expected := make([][]float64, trees)
	for t := range expected {
		tree := grow(examples, s.random)
		for _, point := range points {
			expected[t] = append(expected[t], tree.predict(point))
		}
	}
	for range min(count, len(candidates)) {
		jurors := s.random.Perm(trees)[:jury]
		best, least := 0, math.Inf(1)
		for i, number := range candidates {
			var sum float64
			for _, t := range jurors {
				sum += expected[t][i]
			}
			if number >= 0 && sum < least {
				best, least = i, sum
			}
		}
		numbers, candidates[best] = append(numbers, candidates[best]), -1
	}
	return numbers
}

// examples score each trial by its rank, so that neither an outlier nor a failure weighs
// much. The root spreads out the fast ones. Of very many trials, the slow ones are thinned.
func (s *Strategy) examples() (examples []example) {
	const kept = 500
	for rank, t := range s.trials {
		if rank >= kept && s.random.IntN(len(s.trials)-kept) >= kept {
			continue
		}
		score := math.Sqrt(float64(rank) / float64(len(s.trials)))
		if math.IsInf(t.ns, 1) {
			score = 1
		}
		examples = append(examples, example{s.pointOf(t.number), score})
	}
	return examples
}

// candidates lists open combinations in no order: those near the leaders, and strangers.
func (s *Strategy) candidates(count int) (numbers []int) {
	choices := make([]int, len(s.space.Params))
	for _, leader := range s.trials[:leaders] {
		for i, p := range s.space.Params {
			for _, choice := range s.random.Perm(len(p.Values))[:min(len(p.Values), mostPerParam)] {
				s.space.Choices(leader.number, choices)
				choices[i] = choice
				numbers = append(numbers, s.space.Number(choices))
				for range 2 { // constraints and sweet spots often need params to move together
					other := s.random.IntN(len(choices))
					choices[other] = s.random.IntN(len(s.space.Params[other].Values))
					numbers = append(numbers, s.space.Number(choices))
				}
			}
		}
	}
	for range strangers + count {
		numbers = append(numbers, s.anyOpen())
	}
	slices.Sort(numbers)
	numbers = slices.DeleteFunc(slices.Compact(numbers), func(number int) bool { return !s.open[number] })
	s.random.Shuffle(len(numbers), func(i, j int) { numbers[i], numbers[j] = numbers[j], numbers[i] })
	return numbers
}

// pointOf gives the rank of each of a combination's values.
func (s *Strategy) pointOf(number int) []int {
	point := make([]int, len(s.ranks))
	s.space.Choices(number, point)
	for i, choice := range point {
		point[i] = s.ranks[i][choice]
	}
	return point
}
