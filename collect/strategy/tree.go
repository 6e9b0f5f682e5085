package strategy

import "math/rand/v2"

// An example is a trial as a tree learns from it. A lower score is better.
type example struct {
	point []int
	score float64
}

// A question divides points by one param: below a rank, or at it. The second suits text, and a power of two among other numbers.
type question struct {
	param, rank int
	exactly     bool
}

func (q question) holds(point []int) bool {
	return point[q.param] == q.rank || !q.exactly && point[q.param] < q.rank
}

// A tree predicts scores. It is an extremely randomised tree (Geurts, Ernst and
// Wehenkel, 2006): each node asks the best of a few random questions.
type tree struct {
	question question
	yes, no  *tree // nil in a leaf
	score    float64
}

// grow reorders the examples, of which there is at least one.
func grow(examples []example, random *rand.Rand) *tree {
	t := &tree{score: meanScore(examples)}
	q, divides := bestQuestion(examples, random)
	if !divides {
		return t
	}
	yes := 0
	for i, e := range examples {
		if q.holds(e.point) {
			examples[i], examples[yes] = examples[yes], e
			yes++
		}
	}
	t.question, t.yes, t.no = q, grow(examples[:yes], random), grow(examples[yes:], random)
	return t
}

func meanScore(examples []example) (mean float64) {
	for _, e := range examples {
		mean += e.score / float64(len(examples))
	}
	return mean
}

// bestQuestion draws one question for each param, and takes the one that explains most of the scores' variance.
func bestQuestion(examples []example, random *rand.Rand) (best question, divides bool) {
	var most float64
	for param := range examples[0].point {
		least, greatest := examples[0].point[param], examples[0].point[param]
		for _, e := range examples {
			least, greatest = min(least, e.point[param]), max(greatest, e.point[param])
		}
		if least == greatest {
			continue
		}
		q := question{param: param, rank: least + random.IntN(greatest-least)}
		if random.IntN(3) == 0 {
			q.rank, q.exactly = examples[random.IntN(len(examples))].point[param], true
		}
		var yes, no, yesSum, noSum float64
		for _, e := range examples {
			if q.holds(e.point) {
				yes, yesSum = yes+1, yesSum+e.score
			} else {
				no, noSum = no+1, noSum+e.score
			}
		}
		gap := yesSum/yes - noSum/no
		if explained := yes * no * gap * gap * (1 + random.Float64()/1e6); explained > most { // chance breaks ties
			best, most = q, explained
		}
	}
	return best, most > 0
}

func (t *tree) predict(point []int) float64 {
	for t.yes != nil {
		if t.question.holds(point) {
			t = t.yes
		} else {
			t = t.no
		}
	}
	return t.score
}
