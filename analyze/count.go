package analyze

import "strconv"

// FormatCount gives a whole number with its thousands set apart: 32,400.
func FormatCount(n float64) string { return GroupThousands(strconv.FormatFloat(n, 'f', 0, 64)) }

// GroupThousands puts commas into a whole number's digits.
func GroupThousands(digits string) string {
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}
