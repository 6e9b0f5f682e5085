package data

import (
	"vkperf/analyze"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

type jsonSearch struct {
	jsonKernel
	Size         uint64        `json:"size"`
	Combinations Number        `json:"combinations"`
	Allowed      Number        `json:"allowed"`
	Tried        int           `json:"tried"`
	Seconds      Number        `json:"seconds"`
	First        sample.Params `json:"first"`
	Winner       sample.Params `json:"winner"`

	Gain              Number `json:"gain"`
	GainLo            Number `json:"gain_lo"`
	GainHi            Number `json:"gain_hi"`
	GainWithTransfers Number `json:"gain_with_transfers"`

	Effects []jsonEffect `json:"effects"`
	Trials  []jsonTrial  `json:"trials"`
}

type jsonEffect struct {
	Param   string `json:"param"`
	Factor  Number `json:"factor"`
	Clear   bool   `json:"clear"`
	Fastest string `json:"fastest"`
	Slowest string `json:"slowest"`
}

type jsonTrial struct {
	Params sample.Params `json:"params"`
	HostNs Number        `json:"host_ns"`
	Fault  Optional      `json:"fault"`
	Reason Optional      `json:"reason"`
}

func searchJSON(t *verdict.Tuning) jsonSearch {
	s := jsonSearch{
		jsonKernel: caseJSON(t.Case).jsonKernel, Size: t.Size, Combinations: Number(t.Combinations), Allowed: Number(t.Allowed), Tried: len(t.Trials),
		Seconds: Number(t.Seconds), First: sample.ParseParams(t.First),
		Gain: Number(t.Gain.Value), GainLo: Number(t.Gain.Lo), GainHi: Number(t.Gain.Hi), GainWithTransfers: Number(t.GainWithTransfers.Value),
		Effects: lists.Map(t.Effects, func(e analyze.Effect) jsonEffect {
			return jsonEffect{e.Param, Number(e.Factor), e.Clear, e.Best, e.Worst}
		}),
		Trials: lists.Map(t.Trials, func(trial analyze.Trial) jsonTrial {
			return jsonTrial{sample.ParseParams(trial.Params), Number(trial.Ns), Optional(trial.Fault), Optional(trial.Reason)}
		}),
	}
	if winner := t.Winner(); winner != nil {
		s.Winner = sample.ParseParams(winner.Params)
	}
	return s
}
