package foreign

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

var (
	multiple = lazyRegexp(`(?i)^(\d+(?:\.\d+)?(?:e\+?\d+)?) ?([kmg]?)i?b?$`)
	power    = lazyRegexp(`^(\d+)(?:\^|\*\*)(\d+)$`)
	product  = lazyRegexp(`^\d+(?: ?[xX×] ?\d+)+$`)
	digits   = lazyRegexp(`\d+`)
	// sizeWord matches what people call a size, once it is reduced by sample.Plain.
	sizeWord = lazyRegexp(`^(n|num|nof|numberof|input|array|data|problem|batch|matrix|vector|image|buffer)?` +
		`(n|sizes?|len|length|count|batch|elements|elems|items|keys|rows|points|pixels|bytes)(bytes|elements|[kmg]i?b)?$`)
)

// parseSize reads 4096, 1e6, 4K (K is 1024), 2^12 and 64x64.
func parseSize(text string) (size uint64, ok bool) {
	if size, err := strconv.ParseUint(text, 10, 64); err == nil {
		return size, true
	}
	number := func(text string) float64 {
		value, _ := strconv.ParseFloat(text, 64) // it is digits, and at worst infinite
		return value
	}
	value := math.NaN()
	if m := multiple().FindStringSubmatch(text); m != nil {
		value = math.Ldexp(number(m[1]), 10*slices.Index([]string{"", "k", "m", "g"}, strings.ToLower(m[2])))
	} else if m := power().FindStringSubmatch(text); m != nil {
		value = math.Pow(number(m[1]), number(m[2]))
	} else if product().MatchString(text) {
		value = 1
		for _, factor := range digits().FindAllString(text, -1) {
			value *= number(factor)
		}
	}
	const exactUpTo = 1 << 53
	return uint64(value), value == math.Floor(value) && value <= exactUpTo
}

func isSize(text string) bool {
	_, ok := parseSize(text)
	return ok
}

func isSizeWord(name string) bool { return sizeWord().MatchString(sample.Plain(name)) }

// A candidate is an argument, axis or column that holds only whole numbers.
type candidate struct {
	at       int    // among the parts or columns
	key      string // may be empty
	position int    // counting from 1; 0 where it has none
	least    uint64
	most     uint64
	unlikely bool // it is the size only if asked for
}

func (c candidate) name() string { return cmp.Or(c.key, strconv.Itoa(c.position)) }

func (c candidate) isCalled(word string) bool {
	return c.position > 0 && word == strconv.Itoa(c.position) || c.key != "" && sample.Plain(word) == sample.Plain(c.key)
}

// chooseSize gives the candidates whose product is the size: those that the user asked for,
// or else the one that plainly is. It gives none if there are no candidates.
func (f *File) chooseSize(all []candidate) ([]candidate, error) {
	var wanted []candidate
	words := strings.Split(f.wantedSize, "*")
	for _, word := range words {
		if i := slices.IndexFunc(all, func(c candidate) bool { return c.isCalled(strings.TrimSpace(word)) }); i >= 0 {
			wanted = append(wanted, all[i])
		}
	}
	if len(wanted) == len(words) {
		f.HasSize = true
		return wanted, nil
	}
	likely := lists.Filter(all, func(c candidate) bool { return !c.unlikely })
	if named := lists.Filter(likely, func(c candidate) bool { return isSizeWord(c.key) }); len(named) > 0 {
		likely = named
	}
	if len(likely) <= 1 {
		return likely, nil
	}
	// The only one that varies is the size, unless a larger one shows that it may be a block size or the like.
	varying := lists.Filter(likely, func(c candidate) bool { return c.least < c.most })
	if len(varying) == 1 && !slices.ContainsFunc(likely, func(c candidate) bool { return c.most > varying[0].most }) {
		return varying, nil
	}
	var choices []string
	for _, c := range likely {
		choices = append(choices, fmt.Sprintf("--size %s (%d to %d)", sample.ShellWord(c.name()), c.least, c.most))
	}
	return likely, fmt.Errorf("say which is the size: %s", strings.Join(choices, " or "))
}

// multiplied gives a size times one of its factors.
func multiplied(size, factor uint64) (uint64, error) {
	high, low := bits.Mul64(size, factor)
	if high != 0 {
		return 0, fmt.Errorf("the size %d times %d is above the limit of 2^64 - 1", size, factor)
	}
	return low, nil
}

// sizesFromNames takes each timing's size out of its name. Names of one shape take it from the same argument.
func (f *File) sizesFromNames() {
	f.splitNumberedTitles()
	var shapes []string
	byShape := map[string][]*Timing{}
	for _, t := range f.timings {
		shape := t.parts[0].Value
		for _, p := range t.parts[1:] {
			shape += fmt.Sprint("/", p.Role, p.Key, p.Key == "" && isSize(p.Value))
		}
		if byShape[shape] == nil {
			shapes = append(shapes, shape)
		}
		byShape[shape] = append(byShape[shape], t)
	}
	for _, shape := range shapes {
		chosen, err := f.chooseSize(candidatesOf(byShape[shape]))
		for _, t := range byShape[shape] {
			if err != nil {
				t.err = fmt.Errorf("%s: %s has several numbers in its name; %w", f.Name, t.parts[0].Value, err)
			}
			t.takeSize(chosen)
		}
	}
}

func candidatesOf(timings []*Timing) []candidate {
	var all []candidate
	position := 0
	for at, p := range timings[0].parts {
		c := candidate{at: at, key: p.Key, least: math.MaxUint64, unlikely: p.Role == Setting}
		if p.Role == Argument {
			if position == 0 || strings.HasPrefix(p.Before, "/") { // random_1024 is one argument in two parts
				position++
			}
			c.position = position
		}
		whole := p.Role == Argument || p.Role == Setting
		for i := 0; whole && i < len(timings); i++ {
			size, ok := parseSize(timings[i].parts[at].Value)
			c.least, c.most, whole = min(c.least, size), max(c.most, size), ok
		}
		if whole {
			all = append(all, c)
		}
	}
	return all
}

func (t *Timing) takeSize(chosen []candidate) {
	t.parts = slices.Clone(t.parts)
	var names []string
	for _, c := range chosen {
		factor, _ := parseSize(t.parts[c.at].Value)
		size, err := multiplied(t.Size, factor)
		t.Size, t.err = size, cmp.Or(t.err, err)
		names = append(names, cmp.Or(c.key, "argument "+c.name()))
	}
	for _, c := range chosen {
		t.parts[c.at].Role, t.parts[c.at].Value = Size, "*"
	}
	t.sizeFrom = strings.Join(names, " * ")
}

var numberedTitle = lazyRegexp(`^(.*?[^\d.])(\d+(?:e\d+|(?:x\d+)+|[kKMG]i?B?|B)?)$`)

// splitNumberedTitles makes an argument of the numbers in Sort10, Sort100 and Sort1000, which have no
// other. It takes three of them, since Sort32 and Sort64 are more likely to be two types.
func (f *File) splitNumberedTitles() {
	numbers, numbered := map[string]map[string]bool{}, map[*Timing][]string{}
	for _, t := range f.timings {
		m := numberedTitle().FindStringSubmatch(t.parts[0].Value)
		if m == nil || !isSize(m[2]) || slices.ContainsFunc(t.parts, func(p Part) bool { return p.Role == Argument && isSize(p.Value) }) {
			continue
		}
		if numbers[m[1]] == nil {
			numbers[m[1]] = map[string]bool{}
		}
		numbers[m[1]][m[2]], numbered[t] = true, m
	}
	for t, m := range numbered {
		if len(numbers[m[1]]) >= 3 {
			t.parts = append([]Part{{Role: Title, Value: m[1]}, {Role: Argument, Value: m[2]}}, t.parts[1:]...)
		}
	}
}
