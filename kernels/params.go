package kernels

// A Param is a setting that can be swept.
type Param struct {
	Name   string
	Values []string // the first is the default
	Open   bool     // other values are accepted too, and Batch judges them
	Swept  bool     // the default sweep takes every value
	OnCPU  bool     // it changes the CPU version's work

	SameAnswer bool   // no value of it changes the input or the right answer
	ConstantID string // of the specialisation constant that a kernel file makes of it; empty for none
}

// DefaultParams gives each of a workload's params its first value.
func (w *Workload) DefaultParams() map[string]string {
	params := map[string]string{}
	for _, p := range w.Params {
		params[p.Name] = p.Values[0]
	}
	return params
}

// AnswerParams keeps those of a case's params that may change its input or its right answer. Those at their first values are left out.
func (w *Workload) AnswerParams(params map[string]string) map[string]string {
	kept := map[string]string{}
	for _, p := range w.Params {
		if value, set := params[p.Name]; set && value != p.Values[0] && !p.SameAnswer {
			kept[p.Name] = value
		}
	}
	return kept
}
