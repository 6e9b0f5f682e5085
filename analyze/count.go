package analyze

import "strconv"

// FormatCount gives a whole number with its thousands set apart: 32,400.
func FormatCount(n float64) string { return groupThousands(strconv.FormatFloat(n, 'f', 0, 64)) }

// FormatSize is FormatCount for an exact size, which may have more digits than a float64.
func FormatSize(size uint64) string { return groupThousands(strconv.FormatUint(size, 10)) }

// groupThousands puts commas into a whole number's digits.
func groupThousands(digits string) string {
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}
