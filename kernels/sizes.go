package kernels

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

const (
	maxSize  = 1 << 62
	maxSizes = 4096
)

// ParseSizes reads a list such as "1K,64K", "1K..1M" (doubling) or
// "128..4096+128" (in steps). The result ascends, and has each size once.
func ParseSizes(text string) ([]uint64, error) {
	var sizes []uint64
	for item := range strings.SplitSeq(text, ",") {
		var err error
		sizes, err = appendSizes(sizes, item)
		if err != nil {
			return nil, err
		}
	}
	slices.Sort(sizes)
	return slices.Compact(sizes), nil
}

func appendSizes(sizes []uint64, item string) ([]uint64, error) {
	from, rest, isRange := strings.Cut(item, "..")
	to, by, stepped := strings.Cut(rest, "+")
	first, err := ParseSize(from)
	last, step := first, uint64(0)
	if err == nil && isRange {
		last, err = ParseSize(to)
	}
	if err == nil && stepped {
		step, err = ParseSize(by)
	}
	if err != nil {
		return nil, err
	}
	if last < first {
		return nil, fmt.Errorf("the range %q runs backwards", item)
	}
	for size := first; size <= last; {
		sizes = append(sizes, size)
		if len(sizes) > maxSizes {
			return nil, fmt.Errorf("more than %d sizes", maxSizes)
		}
		if stepped {
			size += step
		} else {
			size *= 2
		}
	}
	return sizes, nil
}

// ParseSize reads a whole number from 1 to 2^62, with an optional K, M, G or T: powers of 1024.
func ParseSize(text string) (uint64, error) {
	digits := strings.TrimRight(strings.TrimSpace(text), "KMGTBkmgtbi")
	shift, known := map[string]int{
		"": 0, "K": 10, "KIB": 10, "M": 20, "MIB": 20, "G": 30, "GIB": 30, "T": 40, "TIB": 40,
	}[strings.ToUpper(strings.TrimSpace(text)[len(digits):])]
	n, err := strconv.ParseUint(digits, 10, 64)
	high, size := bits.Mul64(n, 1<<shift)
	switch {
	case errors.Is(err, strconv.ErrRange), err == nil && (high != 0 || size > maxSize):
		return 0, fmt.Errorf("the size %q is over the limit of 2^62", text)
	case err != nil || !known:
		return 0, fmt.Errorf("%q is not a size: write a whole number such as 32400 or 64K (K = 1024)", text)
	case digits[0] == '0': // "65,000" would otherwise be two sizes
		return 0, fmt.Errorf("%q is not a size: sizes begin at 1, and have no leading zeros or commas within them", text)
	}
	return size, nil
}
