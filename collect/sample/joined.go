package sample

import "slices"

// nextTable ends the table at a header, as where files were joined.
func (f *file) nextTable(h header) error {
	if f.stray != nil && f.stray.title {
		f.stray = nil
	}
	if err := f.endTable(); err != nil {
		return err
	}
	return f.startTable(h)
}

func (f *file) startTable(h header) error {
	if err := f.quotas.headers.take(1); err != nil {
		return f.errorAt(f.line, err)
	}
	if f.table == nil || !slices.Equal(h.headings, f.table.header.headings) {
		warnings, err := h.check()
		if err != nil {
			return f.errorAt(f.line, err)
		}
		for _, warning := range warnings {
			f.warn(f.line, warning)
		}
	}
	setDelimiter(f.rows.quoted, h.delimiter)
	f.table = newTable(h, f.quotas, f.warn)
	return nil
}

func (f *file) endTable() error {
	if f.stray != nil {
		f.warn(f.stray.line, cutShort)
		f.stray = nil
	}
	f.table.joinBlocks()
	for _, n := range []*notation{&f.table.notation, &f.table.values} {
		if line, err := n.settle(f.table.notation.likelyDecimal()); err != nil {
			return f.errorAt(line, err)
		}
	}
	// A fact that names no run holds for the runs of its own table, and for no other file's.
	if loose := f.table.byID[""]; loose != nil && len(f.table.runs) > 1 {
		f.table.runs = slices.DeleteFunc(f.table.runs, func(r *run) bool { return r == loose && len(r.series) == 0 })
		for _, r := range f.table.runs {
			if r == loose {
				continue
			}
			if err := f.quotas.facts.take(len(loose.facts)); err != nil {
				return f.errorAt(f.line, err)
			}
			r.facts = append(r.facts, loose.facts...)
		}
	}
	for _, r := range f.table.runs {
		if err := f.place(r); err != nil {
			return f.errorAt(f.line, err)
		}
	}
	return nil
}

// place decides whether the rows of r continue, repeat or follow those under an earlier header.
func (f *file) place(r *run) error {
	earlier := f.byID[r.id]
	restarts := earlier != nil && earlier.restartedBy(r)
	switch {
	case restarts && samePoint(earlier.first, r.first) && r.distinctive() && earlier.absorbCopy(r):
	case earlier == nil, restarts && r.id == "" && earlier.movedOn():
		f.runs, f.byID[r.id] = append(f.runs, r), r
		return f.quotas.runs.take(1)
	default:
		if restarts && r.id == "" && !earlier.warned {
			earlier.warned = true
			f.warnings = append(f.warnings, f.name+": the rows on both sides of a repeated header are read as one run; if they are not, add a run column")
		}
		earlier.extend(r)
	}
	return nil
}
