package sample

import (
	"bytes"
	"compress/gzip"
	"io"
	"math"
	"strconv"

	"github.com/gocarina/gocsv"
)

// row is one line of the file. Every cell is text, so that what is unknown
// stays empty and is never written as 0.
type row struct {
	Run      string `csv:"run"`
	Record   string `csv:"record"`
	Backend  string `csv:"backend"`
	Device   string `csv:"device"`
	Workload string `csv:"workload"`
	Params   string `csv:"params"`
	Variant  string `csv:"variant"`
	Size     string `csv:"size"`
	Round    string `csv:"round"`
	AtUs     string `csv:"at_us"`
	Reps     string `csv:"reps"`
	HostNs   string `csv:"host_ns"`
	DeviceNs string `csv:"device_ns"`
	Name     string `csv:"name"`
	Value    string `csv:"value"`
}

// A Writer appends rows to a sample file.
type Writer struct {
	out       io.Writer
	zipper    *gzip.Writer // nil for plain text
	hasHeader bool
}

// NewWriter returns a Writer of plain or gzip-compressed CSV.
func NewWriter(out io.Writer, compress bool) *Writer {
	w := &Writer{out: out}
	if compress {
		w.zipper = gzip.NewWriter(nil)
	}
	return w
}

// Write appends the facts and then the samples of set in a single write, which
// is a whole gzip member when compressed. The file is complete after every
// call, so there is nothing to flush or close.
func (w *Writer) Write(set Set) error {
	rows := rowsOf(set)
	if len(rows) == 0 {
		return nil
	}
	marshal := gocsv.Marshal
	if w.hasHeader {
		marshal = gocsv.MarshalWithoutHeaders
	}
	var chunk bytes.Buffer
	var text io.Writer = &chunk
	if w.zipper != nil {
		w.zipper.Reset(&chunk)
		text = w.zipper
	}
	if err := marshal(rows, text); err != nil {
		return err
	}
	if w.zipper != nil {
		if err := w.zipper.Close(); err != nil {
			return err
		}
	}
	_, err := w.out.Write(chunk.Bytes())
	w.hasHeader = w.hasHeader || err == nil
	return err
}

func rowsOf(set Set) []row {
	count := len(set.Facts)
	for _, series := range set.Series {
		count += len(series.Points)
	}
	rows := make([]row, 0, count)
	for _, fact := range set.Facts {
		r := caseRow("fact", fact.Case, fact.Name)
		r.Round, r.Value = countCell(uint64(fact.Round)), GuardCell(fact.Value)
		rows = append(rows, r)
	}
	for _, series := range set.Series {
		r := caseRow("sample", series.Case, series.Name)
		for _, p := range series.Points {
			r.Round, r.Reps = countCell(uint64(p.Round)), countCell(uint64(p.Reps))
			r.AtUs, r.HostNs, r.DeviceNs = timeCell(p.AtUs), timeCell(p.HostNs), timeCell(p.DeviceNs)
			rows = append(rows, r)
		}
	}
	return rows
}

func caseRow(record string, c Case, name string) row {
	return row{
		Run: GuardCell(c.Run), Record: record, Backend: GuardCell(c.Backend), Device: GuardCell(c.Device),
		Workload: GuardCell(c.Workload), Params: GuardCell(c.Params), Variant: GuardCell(c.Variant),
		Size: countCell(c.Size), Name: GuardCell(name),
	}
}

func countCell(n uint64) string {
	if n == 0 {
		return ""
	}
	return strconv.FormatUint(n, 10)
}

func timeCell(t float64) string {
	if math.IsNaN(t) {
		return ""
	}
	return strconv.FormatFloat(t, 'f', -1, 64)
}
