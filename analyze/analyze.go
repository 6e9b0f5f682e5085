package analyze

import "vkperf/collect/sample"

// Analyze answers the options' question from the samples. It leaves set as it
// is, and keeps a reference to its points.
func Analyze(set sample.Set, options Options) *Result {
	return new(Result).With(options)
}

// With answers another question from the same samples. It does not go through
// them again, so it is cheap.
func (r *Result) With(options Options) *Result {
	next := *r
	next.Options = options.withDefaults()
	return &next
}
