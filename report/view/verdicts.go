package view

import (
	"cmp"
	"strings"

	"vkperf/analyze"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample/lists"
)

// verdicts gives each machine its frame budgets, and one verdict a kernel.
func (r report) verdicts() []Block {
	machines := lists.Filter(r.Machines, func(m *verdict.Machine) bool { return len(m.Headlines) > 0 })
	if len(machines) == 1 {
		return append(r.leadingBudgets(machines[0]), Block{Verdicts: lists.Map(machines[0].Headlines, r.verdict)})
	}
	// A page opens with the first few machines. To stay small, it gives only the sentences of the last of many.
	const machinesShown, machinesInFull = 6, 20
	blocks, rest := []Block{overview(machines)}, Block{FoldTitle: counted(max(len(machines)-machinesShown, 0), "more machine")}
	for i, m := range machines {
		own := append([]Block{{Title: "On " + machineName(m), Verdicts: lists.Map(m.Headlines, r.verdict)}}, r.leadingBudgets(m)...)
		if i >= machinesInFull && r.detail == Page {
			for j := range own[0].Verdicts {
				v := &own[0].Verdicts[j]
				v.Times, v.Figures, v.Audit = nil, nil, nil
			}
			rest.After = "Machines after the first " + formatCount(machinesInFull) + " have their verdicts without the figures. For those, pick one with --device."
		}
		if i < machinesShown || r.detail != Page {
			blocks = append(blocks, own...)
		} else {
			rest.Folded = append(rest.Folded, own...)
		}
	}
	return append(blocks, rest)
}

func (r report) leadingBudgets(m *verdict.Machine) []Block {
	return lists.Map(lists.Filter(m.Budgets, func(b *verdict.Budget) bool { return leads(m, b) }), r.budget)
}

// machineName falls back on the runs where no device has a name.
func machineName(m *verdict.Machine) string {
	gpus := listSome(distinct(m.GPUs))
	return cmp.Or(join(" with ", gpus, m.CPU), "run "+listSome(lists.Map(m.Runs, func(run *analyze.Run) string { return run.ID })))
}

// overview sets the verdicts of several machines side by side.
func overview(machines []*verdict.Machine) Block {
	const mostColumns = 6
	var workloads []string
	for _, m := range machines {
		workloads = append(workloads, lists.Map(m.Headlines, func(k *verdict.Kernel) string { return k.Workload })...)
	}
	workloads = distinct(workloads)
	if len(workloads) > mostColumns {
		return Block{}
	}
	t := NewTable(append([]Column{figures("Machine")}, lists.Map(workloads, prose)...)...)
	t.Kind = Dense
	for _, m := range machines {
		t.AddText(append([]string{machineName(m)}, lists.Map(workloads, func(workload string) string {
			own := lists.Filter(m.Headlines, func(k *verdict.Kernel) bool { return k.Workload == workload })
			return join(" or ", distinct(lists.Map(own, func(k *verdict.Kernel) string { return shortAdvice(k.Recommendation) }))...)
		})...)...)
	}
	return Block{Table: t.folded()}
}

var adviceTones = map[verdict.Advice]Tone{verdict.Unsure: yellow}

func (r report) verdict(k *verdict.Kernel) Verdict {
	j := judge(r.Result, k)
	advice, evidence := j.leadSentence()
	return Verdict{
		Kernel: k.Workload, Params: k.Params, Device: r.device(k.Case),
		Label: strings.ToUpper(string(j.Advice)), Tone: cmp.Or(adviceTones[j.Advice], plain),
		Advice: advice, Evidence: evidence, Remarks: j.remarks(), Others: r.otherDevices(k),
		Times: r.times(j), Figures: r.kernelFigures(k), Audit: r.audit(j),
	}
}

// otherDevices says how a kernel fares on the machine's other devices and APIs, and where their verdict differs.
func (r report) otherDevices(k *verdict.Kernel) string {
	const most = 3
	comparisons := k.Comparisons()
	var sentences []string
	for _, c := range comparisons[:min(len(comparisons), most)] {
		name, best := r.name(c.Case), "this device"
		if c.Device == k.Device {
			name, best = apiName(c.Backend), apiName(k.Backend)
		}
		var speed, differs string
		switch {
		case c.Level():
			speed = name + " is level with " + best + ", within the noise"
		case c.Speed.Known():
			speed = name + " " + against(c.Speed.Value) + " " + best
		}
		if c.Differs {
			differs = "the verdict is " + adviceName(c.Recommendation)
		}
		if speed != "" {
			sentences = append(sentences, join(", and there ", speed, differs)+".")
		} else if differs != "" {
			sentences = append(sentences, "On "+name+" "+differs+".")
		}
	}
	if len(comparisons) > most {
		sentences = append(sentences, "The evidence has "+counted(len(comparisons)-most, "more device")+".")
	}
	return join(" ", sentences...)
}

func shortAdvice(rec verdict.Recommendation) string {
	if rec.Advice == verdict.Unsure && rec.Leans != "" {
		return "Unsure, leans to " + adviceWording[rec.Leans].name
	}
	return adviceWording[rec.Advice].name
}

func adviceName(rec verdict.Recommendation) string {
	if rec.Advice == verdict.Unsure && rec.Leans != "" {
		return "unsure, leaning to " + adviceWording[rec.Leans].leaning
	}
	return cmp.Or(adviceWording[rec.Advice].leaning, "unsure")
}
