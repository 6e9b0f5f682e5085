package data

import (
	"vkperf/analyze/verdict"
	"vkperf/collect/sample/lists"
)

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
	LeftOut         []jsonLeftOut    `json:"left_out"`
	Basis           verdict.Basis    `json:"basis"`
	Warnings        []string         `json:"warnings"`
	jsonFrameTimes
}

type jsonLeftOut struct {
	Workload string          `json:"workload"`
	Why      verdict.Absence `json:"why"`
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
		lists.Map(b.Items, budgetItemJSON), lists.Map(b.LeftOut, func(out verdict.LeftOut) string { return out.Workload }),
		lists.Map(b.LeftOut, func(out verdict.LeftOut) jsonLeftOut { return jsonLeftOut(out) }), b.Basis, warningTexts(b.Warnings),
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
	return jsonBudgetItem{caseJSON(item.Case).jsonKernel, times, item.OnGPU}
}
