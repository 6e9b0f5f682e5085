package data

import (
	"math"

	"vkperf/analyze"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
	"vkperf/report/view"
)

type jsonDecision struct {
	jsonCase
	Baseline       Optional      `json:"baseline"`
	SizeFrom       string        `json:"size_from"`
	Interpolated   bool          `json:"interpolated"`
	How            sample.Params `json:"how"`
	HostNs         Number        `json:"host_ns"`
	HostCPUNs      Number        `json:"host_cpu_ns"`
	PlainHostNs    Number        `json:"plain_host_ns"`
	PlainHostCPUNs Number        `json:"plain_host_cpu_ns"`
	PlainRatio     Number        `json:"plain_ratio"`
	Rate           Number        `json:"rate"`
	CPURate        Number        `json:"cpu_rate"`
	Ratio          Number        `json:"ratio"`
	RatioLo        Number        `json:"ratio_lo"`
	RatioHi        Number        `json:"ratio_hi"`
	Band           Optional      `json:"band"`
	Certain        bool          `json:"certain"`
	BreakEven      Number        `json:"break_even"`
	BreakEvenLo    Number        `json:"break_even_lo"`
	BreakEvenHi    Number        `json:"break_even_hi"`
	BreakEvenKind  string        `json:"break_even_kind"`
	WonFrom        *uint64       `json:"won_from"`
	WonTo          *uint64       `json:"won_to"`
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
		How: d.Way.Params(), HostNs: Number(d.TimeNs.Value), HostCPUNs: Number(d.HostCPUNs),
		PlainHostNs: Number(d.PlainTimeNs.Value), PlainHostCPUNs: Number(d.PlainHostCPUNs), PlainRatio: Number(d.PlainRatio.Value),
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
	Recommendation string              `json:"recommendation"`
	Leans          Optional            `json:"leans"`
	Reason         string              `json:"reason"`
	Doubts         []verdict.DoubtKind `json:"doubts"`
	Basis          verdict.Basis       `json:"basis"`
	BackToBack     Optional            `json:"back_to_back"`
	Variant        string              `json:"variant"`
	How            sample.Params       `json:"how"`
	Against        Optional            `json:"against"`
	Cores          *int                `json:"cores"`
	Size           uint64              `json:"size"`
	Ratio          Number              `json:"ratio"`
	RatioLo        Number              `json:"ratio_lo"`
	RatioHi        Number              `json:"ratio_hi"`
	FromSize       Number              `json:"from_size"`
	RepayBatches   Number              `json:"repay_batches"`
	HardlyMatters  bool                `json:"hardly_matters"`
	Headroom       []jsonHeadroom      `json:"headroom"`
	Roofline       *jsonRoofline       `json:"roofline"`
	Clock          analyze.Clock       `json:"clock"`
	CPURun         Optional            `json:"cpu_run"`
	ReplacedBy     Optional            `json:"replaced_by"`
	Best           bool                `json:"best"`
	Headline       bool                `json:"headline"`
	Verified       bool                `json:"verified"`
	Software       bool                `json:"software"`
	BandwidthShare Number              `json:"bandwidth_share"`
	MixedGain      Number              `json:"mixed_gain"`
	MixedGainLo    Number              `json:"mixed_gain_lo"`
	MixedGainHi    Number              `json:"mixed_gain_hi"`
	MixedGPUShare  Number              `json:"mixed_gpu_share"`
	With           []jsonBeside        `json:"with"`
	Warnings       []string            `json:"warnings"`
}

func recommendationJSON(r *verdict.Result, k *verdict.Kernel) jsonRecommendation {
	rec, none := k.Recommendation, Number(math.NaN())
	j := jsonRecommendation{
		jsonKernel: caseJSON(k.Case).jsonKernel, Recommendation: string(rec.Advice), Leans: Optional(rec.Leans), Reason: view.Reason(r, k),
		Doubts: lists.Map(rec.Doubts, func(d verdict.Doubt) verdict.DoubtKind { return d.Kind }),
		Basis:  rec.Basis, BackToBack: Optional(rec.BackToBack), Variant: rec.Variant, How: rec.Way.Params(), Against: Optional(rec.Against), Cores: NullIfZero(k.Cores),
		Size: rec.Size, Ratio: Number(rec.Ratio.Value), RatioLo: Number(rec.Ratio.Lo), RatioHi: Number(rec.Ratio.Hi),
		FromSize: Number(rec.FromSize), RepayBatches: Number(rec.RepayBatches), HardlyMatters: rec.HardlyMatters, Headroom: lists.Map(rec.Headroom, headroomJSON),
		Roofline: rooflineJSON(k.Roofline), Clock: k.Clock, CPURun: Optional(k.CPURun), ReplacedBy: Optional(k.ReplacedBy),
		Best: k.Best, Headline: k.Rivals != nil, Verified: k.Verified, Software: k.Software,
		BandwidthShare: Number(k.BandwidthShare), MixedGain: none, MixedGainLo: none, MixedGainHi: none, MixedGPUShare: none,
		With: lists.Map(k.Beside, besideJSON), Warnings: warningTexts(k.Warnings),
	}
	if m := k.Mixed; m != nil {
		j.MixedGain, j.MixedGainLo, j.MixedGainHi, j.MixedGPUShare = Number(m.Gain.Value), Number(m.Gain.Lo), Number(m.Gain.Hi), Number(m.GPUShare)
	}
	return j
}

type jsonHeadroom struct {
	Variant    string `json:"variant"`
	IdealNs    Number `json:"ideal_ns"`
	IdealRatio Number `json:"ideal_ratio"`
	CanWin     bool   `json:"can_win"`
	Speedup    Number `json:"speedup"`
}

func headroomJSON(h verdict.Headroom) jsonHeadroom {
	return jsonHeadroom{h.Variant, Number(h.IdealNs), Number(h.Ratio), h.CanWin, Number(h.Speedup)}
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
