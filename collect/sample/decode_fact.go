package sample

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// numericFacts hold numbers, which spreadsheets respell like any other.
// Those of countFacts have no fraction, so 32,400 is never 32.4.
var (
	countFacts   = []string{FactUnitsPerFrame, FactCores, FactMaxGroupSize, FactSharedBytes, FactSearchCombinations, FactSearchAllowed, FactTrialNs}
	numericFacts = append([]string{
		FactFormat, FactTimerResolution, FactHostResolution, FactTemperature, FactClock, FactMemoryClock, FactBytesPerUnit, FactOperations, FactFPS, FactCPUTime, FactSustained,
		FactSearchSeconds,
	}, countFacts...)
)

// wordFacts hold one of a few words, on which verdicts depend.
var wordFacts = map[string][]string{
	FactVerified:     {VerifiedOK, VerifiedFailed},
	FactType:         {TypeDiscrete, TypeIntegrated, TypeSoftware, TypeCPU},
	FactKind:         {KindBandwidth, KindCompute, KindPipeline},
	FactPath:         {PathDevice, PathHost},
	FactBaselineKind: {BaselineOptimised, BaselineReference},
}

func (t *table) addFact(row *cells, line int) error {
	c, name, err := t.subject(row)
	if err != nil {
		return err
	}
	if name == "" || !t.header.has(colValue) {
		return errors.New("a fact needs a name in the column name, and a column called value")
	}
	round, err := t.count(row, colRound, 0, math.MaxInt32, 0)
	if err != nil {
		return err
	}
	value, err := cellText(row, colValue)
	if err != nil {
		return err
	}
	fact := &Fact{Case: c, Round: int32(round), Name: strings.ToLower(name), Value: value}
	if err := t.standardise(fact, line); err != nil {
		return fmt.Errorf("%s %s %w", fact.Name, Quote(fact.Value), err)
	}
	if err := t.quotas.facts.take(1); err != nil {
		return err
	}
	r := t.run(c.Run)
	r.facts = append(r.facts, fact)
	return nil
}

// standardise checks the value of a fact that figures depend on, and spells it as collect does.
func (t *table) standardise(fact *Fact, line int) error {
	words := wordFacts[fact.Name]
	fact.Value = inAnyCase(fact.Value, words)
	if words != nil && !slices.Contains(words, fact.Value) {
		if fact.Name == FactVerified {
			return errors.New("is neither ok nor failed")
		}
		t.warn(line, fmt.Sprintf("%s %s has no effect on any verdict; if it should, write %s", fact.Name, Quote(fact.Value), strings.Join(words, " or ")))
	}
	if !slices.Contains(numericFacts, fact.Name) {
		return nil
	}
	text, sign := fact.Value, ""
	if fact.Name == FactTemperature && strings.HasPrefix(text, "-") {
		text, sign = text[1:], "-"
	}
	values := &t.values
	if slices.Contains(countFacts, fact.Name) {
		values = &notation{delimiter: t.header.delimiter} // a count is read without regard to the other facts' decimal mark
	}
	value, mark, err := values.measure(text)
	if mark != 0 && values != &t.values {
		var count uint64
		count, err = values.count(text, 0, math.MaxUint64)
		value, mark = float64(count), 0
	}
	if err != nil {
		return err
	}
	if fact.Name == FactFormat && value != Format {
		return fmt.Errorf("is not the format %d that this vkperf reads; use a newer vkperf", Format)
	}
	set := func(value float64) { fact.Value = sign + strconv.FormatFloat(value, 'f', -1, 64) }
	set(value)
	if mark != 0 {
		t.values.doubts = append(t.values.doubts, doubt{line, text, mark, set})
	}
	return nil
}
