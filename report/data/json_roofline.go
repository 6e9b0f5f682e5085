package data

import (
	"vkperf/analyze"
	"vkperf/analyze/verdict"
)

type jsonArithmetic struct {
	jsonCase
	Type      string        `json:"type"`
	Clock     analyze.Clock `json:"clock"`
	OpsPerS   Number        `json:"ops_per_s"`
	OpsPerSLo Number        `json:"ops_per_s_lo"`
	OpsPerSHi Number        `json:"ops_per_s_hi"`
}

func arithmeticJSON(a *analyze.Arithmetic) jsonArithmetic {
	rate := a.OpsPerSecond
	return jsonArithmetic{caseJSON(a.Best.Case), a.Type, a.Clock, Number(rate.Value), Number(rate.Lo), Number(rate.Hi)}
}

type jsonRoofline struct {
	Limit         Optional `json:"limit"`
	ResidentLimit Optional `json:"resident_limit"`
	Intensity     Number   `json:"ops_per_byte"`
	OpsPerS       Number   `json:"ops_per_s"`
	OfRoof        Number   `json:"of_roof"`
}

func rooflineJSON(roof *verdict.Roofline) *jsonRoofline {
	if roof == nil {
		return nil
	}
	return &jsonRoofline{Optional(roof.Limit), Optional(roof.ResidentLimit), Number(roof.Intensity), Number(roof.OpsPerSecond), Number(roof.OfRoof)}
}
