package file

import (
	"encoding/json"
	"go/token"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2/unstable"

	"vkperf/kernels"
)

type param struct {
	word
	values      []string
	numeric     bool // all its values are numbers, so expressions can use it
	constantID  uint32
	specialised bool // Vulkan gets it as a specialisation constant, not as a macro
}

// reservedParams are the size, and the params that collect writes in the sample file.
var reservedParams = []string{sizeVariable, "wait", "barrier", "with", "cache", "inflight", "queue"}

func (r *reader) params(table *value) (params []param) {
	if !r.is(table, "one table, [params], with lines such as WG = [64, 128]", unstable.Table) {
		return nil
	}
	combinations := 1
	for _, v := range table.items {
		if isConstraints(v) {
			continue
		}
		p := r.param(v)
		combinations *= len(p.values)
		if combinations > kernels.MaxCombinations {
			r.fail(v, "the params make more than %d combinations, before any constraints: list fewer values", kernels.MaxCombinations)
		}
		if p.specialised && slices.ContainsFunc(params, func(q param) bool { return q.specialised && q.constantID == p.constantID }) {
			r.fail(v, "two params have constant_id %d: give each its own", p.constantID)
		}
		params = append(params, p)
		r.variables = slices.DeleteFunc(r.variables, func(name string) bool { return name == p.text })
		if p.numeric {
			r.variables = append(r.variables, p.text)
		}
	}
	return params
}

func (r *reader) param(v *value) param {
	p := param{word: word{text: v.key, line: v.line}, numeric: true}
	switch {
	case slices.Contains(reservedParams, v.key) || token.IsKeyword(v.key):
		r.fail(v, "the name %s is taken: call the param something else", v.key)
	case slices.Contains(misplacedKeys, v.key):
		r.fail(v, "%s is a key of the file: move it above the first [table], or call the param something else", v.key)
	case !isIdentifier(v.key):
		r.fail(v, "param %q needs a name that a macro can have, such as TILE_ROWS", v.key)
	}
	values := v
	if v.kind == unstable.Table {
		r.table(v, "values", "constant_id")
		values = r.need(v, "values", "[64, 128]")
		p.constantID, p.specialised = uint32(r.whole(v.get("constant_id"), 0, math.MaxUint32)), v.get("constant_id") != nil
	}
	for _, item := range values.list() {
		text := r.macroText(item)
		if !paramText().MatchString(text) {
			r.fail(item, "%s cannot be %q: a param's value is 1 to 64 letters, digits and _ . + - * / ( ) < > : (for other text, name a macro from defines)", v.key, text)
		}
		p.numeric = p.numeric && isNumber(text)
		if !slices.Contains(p.values, text) {
			p.values = append(p.values, text)
		}
	}
	switch {
	case len(p.values) == 0:
		r.fail(v, "%s has no values: list some, as in %[1]s = [64, 128]", v.key)
	case p.specialised && !p.numeric:
		r.fail(v, "%s has a constant_id, so its values must be numbers", v.key)
	}
	return p
}

// misplacedKeys are the keys that no param has ever been allowed to have as its name.
var misplacedKeys = strings.Fields("format name unit units_per_frame group sizes granule bytes_per_unit vulkan opencl cuda hip entry workgroup grid push params buffer pass cpu")

var (
	// paramText leaves out what separates params in the sample file and in --param.
	paramText  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w(+.-][\w.+*/()<>:-]{0,63}$`) })
	numberText = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^-?(0|[1-9]\d{0,19})(\.\d{1,30})?([eE][-+]?\d{1,2})?$`)
	})
)

func isNumber(text string) bool { return numberText().MatchString(text) }

// macroText reads the text of a macro. Whole numbers become decimal, and true and false 1 and 0.
func (r *reader) macroText(v *value) string {
	if !r.is(v, "a number, or text in quotes", unstable.String, unstable.Integer, unstable.Float, unstable.Bool) {
		return ""
	}
	switch v.kind {
	case unstable.String:
		return v.text
	case unstable.Integer:
		n, _ := strconv.ParseInt(v.text, 0, 64) // TOML has checked it
		return strconv.FormatInt(n, 10)
	}
	return strings.NewReplacer("_", "", "true", "1", "false", "0").Replace(strings.TrimPrefix(v.text, "+"))
}

// defaults gives each param its first value.
func defaults(params []param) variables {
	values := variables{}
	for _, p := range params {
		values[p.text] = p.values[0]
	}
	return values
}

// space has every choice of the params' values.
func (s *spec) space() kernels.Space {
	space := kernels.Space{Constraints: s.constraints}
	for _, p := range s.params {
		space.Params = append(space.Params, kernels.Param{Name: p.text, Values: p.values})
	}
	return space
}

// beginWith makes a combination's values the first.
func (s *spec) beginWith(first variables) {
	for i, p := range s.params {
		others := slices.DeleteFunc(slices.Clone(p.values), func(value string) bool { return value == first[p.text] })
		s.params[i].values = append([]string{first[p.text]}, others...)
	}
}

// findSpread goes through the combinations once a run, since constraints may allow very few of a million.
func (k *kernel) findSpread() error {
	kept, err := k.Keep("allowed params", func() ([]byte, error) { return json.Marshal(k.space().Spread(kernels.CompileAttempts)) })
	if err == nil {
		err = json.Unmarshal(kept, &k.spread)
	}
	switch {
	case err != nil:
		return err
	case k.spread == nil:
		return mistakeAt(k.constraintsLine, "the constraints rule out every combination of the params: a combination is measured only if all of them are true")
	}
	k.beginWith(k.spread[0])
	return nil
}

// inFull lists the allowed combinations where they are few, and otherwise only
// the first. A mistake that any other meets is for the search to record.
func (s *spec) inFull() []variables {
	if s.spread == nil || len(s.spread) > kernels.FewCombinations {
		return []variables{defaults(s.params)}
	}
	return s.spread
}
