package file

import (
	"fmt"
	"strings"
	"testing"

	"vkperf/kernels/file/source"
)

// allowedBy lists the combinations that a constraint allows, the first values first.
func allowedBy(t *testing.T, constraint string) (string, error) {
	s, err := parse(fmt.Appendf(nil, `opencl = "k.cl"
workgroup = 1
grid = "n"
constraints = %q
buffer = [{ name = "o", role = "out", bytes = "n" }]
params = { A = [0, 2, 3], T = ["float", "half"] }`, constraint))
	if err == nil {
		err = (&kernel{spec: s, Folder: source.Folder{BuildDir: t.TempDir()}}).findSpread()
	}
	if err != nil {
		return "", err
	}
	var allowed []string
	for number := range s.space().Allowed() {
		params := s.space().At(number)
		allowed = append(allowed, params["A"]+params["T"][:1])
	}
	if first := defaults(s.params); first["A"]+first["T"][:1] != allowed[0] {
		return "", fmt.Errorf("the first values, %v, are not allowed", first)
	}
	return strings.Join(allowed, " "), nil
}

func TestConstraints(t *testing.T) {
	for constraint, want := range map[string]string{
		"A > 0":                         "2f 2h 3f 3h",
		"A":                             "2f 2h 3f 3h",
		"!(A >= 2)":                     "0f 0h",
		"A / 2 == 1.5":                  "3f 3h",
		"6 % A == 0":                    "2f 2h 3f 3h",
		`T == "half" && A != 2`:         "0h 3h",
		"'half' != T || max(A, 1) <= 1": "0f 0h 2f 3f",
	} {
		if got, err := allowedBy(t, constraint); got != want || err != nil {
			t.Errorf("%s allows %q, %v; want %q", constraint, got, err, want)
		}
	}
}

func TestMistakenConstraints(t *testing.T) {
	for constraint, want := range map[string]string{
		"A > 3":           "line 4: the constraints rule out every combination",
		"0 < A <= 2":      "join comparisons with &&",
		"A > 0 and A < 3": "join comparisons with &&",
		"A = 2":           "compare params with ==",
		"A + 1":           "compare params with ==",
		"B > 0":           "B is unknown",
		"n % A == 0":      "a constraint cannot depend on the size",
		"T == half":       "in quotes: 'float', 'half'",
		"T == 'halve'":    "in quotes: 'float', 'half'",
		"T < 'half'":      "with == or !=",
	} {
		if _, err := allowedBy(t, constraint); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", constraint, err, want)
		}
	}
}
