package data

import (
	"math"
	"slices"

	"vkperf/analyze/verdict"
	"vkperf/report/view"
)

type jsonDecision struct {
	jsonCase
	Baseline      Optional `json:"baseline"`
	SizeFrom      string   `json:"size_from"`
	Interpolated  bool     `json:"interpolated"`
	Rate          Number   `json:"rate"`
	CPURate       Number   `json:"cpu_rate"`
	Ratio         Number   `json:"ratio"`
	RatioLo       Number   `json:"ratio_lo"`
	RatioHi       Number   `json:"ratio_hi"`
	Band          Optional `json:"band"`
	Certain       bool     `json:"certain"`
	BreakEven     Number   `json:"break_even"`
	BreakEvenLo   Number   `json:"break_even_lo"`
	BreakEvenHi   Number   `json:"break_even_hi"`
	BreakEvenKind string   `json:"break_even_kind"`
	WonFrom       *uint64  `json:"won_from"`
	WonTo         *uint64  `json:"won_to"`
	jsonAmortise
	Margin       Number   `json:"margin"`
	MarginLo     Number   `json:"margin_lo"`
	MarginHi     Number   `json:"margin_hi"`
	MarginP99    Number   `json:"margin_p99"`
	MinBatch     Number   `json:"min_batch"`
	SustainedS   Number   `json:"sustained_s"`
	CPUMargin    Number   `json:"cpu_margin"`
	CPUMarginP99 Number   `json:"cpu_margin_p99"`
	Warnings     []string `json:"warnings"`
}

func decisionJSON(d *verdict.Decision) jsonDecision {
	b, m := d.BreakEven, d.Margin
	sustained := m.SustainedS
	if sustained == 0 {
		sustained = math.NaN()
	}
	return jsonDecision{
		jsonCase: caseJSON(d.Case), Baseline: Optional(d.Baseline), SizeFrom: string(d.SizeFrom), Interpolated: d.Interpolated,
		Rate: Number(d.Rate.Value), CPURate: Number(d.CPURate.Value),
		Ratio: Number(d.Ratio.Value), RatioLo: Number(d.Ratio.Lo), RatioHi: Number(d.Ratio.Hi), Band: Optional(d.Band), Certain: d.Certain,
		BreakEven: Number(b.Value), BreakEvenLo: Number(b.Lo), BreakEvenHi: Number(b.Hi), BreakEvenKind: string(b.Kind),
		WonFrom: NullIfZero(b.WonFrom), WonTo: NullIfZero(b.WonTo), jsonAmortise: amortiseJSON(d.Amortise),
		Margin: Number(m.Value), MarginLo: Number(m.Lo), MarginHi: Number(m.Hi), MarginP99: Number(m.P99),
		MinBatch: Number(m.MinBatch), SustainedS: Number(sustained),
		CPUMargin: Number(d.CPUMargin.Value), CPUMarginP99: Number(d.CPUMargin.P99), Warnings: warningTexts(d.Warnings),
	}
}

type jsonRecommendation struct {
	jsonKernel
	Recommendation string       `json:"recommendation"`
	Leans          Optional     `json:"leans"`
	Reason         string       `json:"reason"`
	Best           bool         `json:"best"`
	Headline       bool         `json:"headline"`
	Verified       bool         `json:"verified"`
	Software       bool         `json:"software"`
	BandwidthShare Number       `json:"bandwidth_share"`
	MixedGain      Number       `json:"mixed_gain"`
	MixedGainLo    Number       `json:"mixed_gain_lo"`
	MixedGainHi    Number       `json:"mixed_gain_hi"`
	MixedGPUShare  Number       `json:"mixed_gpu_share"`
	With           []jsonBeside `json:"with"`
	Warnings       []string     `json:"warnings"`
}

func recommendationJSON(r *verdict.Result, k *verdict.Kernel) jsonRecommendation {
	rec, none := k.Recommendation, Number(math.NaN())
	j := jsonRecommendation{
		jsonKernel: caseJSON(k.Case).jsonKernel, Recommendation: string(rec.Advice), Leans: Optional(rec.Leans), Reason: view.Reason(k),
		Best: k.Best, Headline: slices.Contains(r.Headlines, k), Verified: k.Verified, Software: k.Software,
		BandwidthShare: Number(k.BandwidthShare), MixedGain: none, MixedGainLo: none, MixedGainHi: none, MixedGPUShare: none,
		With: each(k.Beside, besideJSON), Warnings: warningTexts(k.Warnings),
	}
	if m := k.Mixed; m != nil {
		j.MixedGain, j.MixedGainLo, j.MixedGainHi, j.MixedGPUShare = Number(m.Gain.Value), Number(m.Gain.Lo), Number(m.Gain.Hi), Number(m.GPUShare)
	}
	return j
}

type jsonBeside struct {
	Workload     string `json:"workload"`
	Size         uint64 `json:"size"`
	GPURate      Number `json:"gpu_rate"`
	GPUAloneRate Number `json:"gpu_alone_rate"`
	CPURate      Number `json:"cpu_rate"`
	CPUAloneRate Number `json:"cpu_alone_rate"`
}

func besideJSON(m *verdict.Mixed) jsonBeside {
	return jsonBeside{m.With, m.Size, Number(m.GPURate.Value), Number(m.GPUAloneRate.Value), Number(m.CPURate.Value), Number(m.AllCoresRate.Value)}
}

type jsonBudget struct {
	Backend         string           `json:"backend"`
	Device          string           `json:"device"`
	Group           Optional         `json:"group"`
	DeadlineNs      Number           `json:"deadline_ns"`
	CPUMargin       Number           `json:"cpu_margin"`
	GPUMargin       Number           `json:"gpu_margin"`
	RoundtripMargin Number           `json:"roundtrip_margin"`
	BestMargin      Number           `json:"best_margin"`
	Kernels         []jsonBudgetItem `json:"kernels"`
	Missing         []string         `json:"missing"`
	jsonFrameTimes
}

type jsonFrameTimes struct {
	CPUNs       Number `json:"cpu_ns"`
	GPUNs       Number `json:"gpu_ns"`
	RoundtripNs Number `json:"roundtrip_ns"`
	BestNs      Number `json:"best_ns"`
}

func budgetJSON(b *verdict.Budget) jsonBudget {
	return jsonBudget{
		b.Backend, b.Device, Optional(b.Group), Number(b.DeadlineNs),
		Number(b.AllCPU.Margin), Number(b.AllGPU.Margin), Number(b.AllRoundtrip.Margin), Number(b.Best.Margin),
		each(b.Items, budgetItemJSON), append([]string{}, b.Missing...),
		jsonFrameTimes{Number(b.AllCPU.Ns), Number(b.AllGPU.Ns), Number(b.AllRoundtrip.Ns), Number(b.Best.Ns)},
	}
}

type jsonBudgetItem struct {
	jsonKernel
	jsonFrameTimes
	OnGPU bool `json:"on_gpu"`
}

func budgetItemJSON(item verdict.BudgetItem) jsonBudgetItem {
	times := jsonFrameTimes{Number(item.CPUNs), Number(item.GPUNs), Number(item.RoundtripNs), Number(item.BestNs)}
	return jsonBudgetItem{caseJSON(item.Kernel.Case).jsonKernel, times, item.OnGPU}
}
