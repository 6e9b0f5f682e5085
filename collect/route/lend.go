package route

import "vkperf/kernels"

// LendTo places another batch that has the same input and right answer, without
// making either again. Only its scratch buffers are its own. d must stay open for as long.
func (d *Data) LendTo(batch *kernels.Batch) (_ *Data, err error) {
	lent := &Data{Batch: batch, route: d.route, device: d.device}
	defer lent.cleanup.CloseIf(&err)
	batch.Fault = d.Batch.Fault
	for i, ours := range d.Batch.Buffers {
		theirs, c := &batch.Buffers[i], d.buffers[i]
		switch {
		case theirs.Role != kernels.Scratch:
			*theirs = ours
		case theirs.Bytes == ours.Bytes:
			theirs.Fill = ours.Fill
		case batch.Prepare != nil:
			err = batch.Prepare()
		}
		if err == nil && theirs.Role == kernels.Scratch {
			c, err = lent.newCopies(*theirs)
		}
		if err != nil {
			return nil, err
		}
		lent.buffers = append(lent.buffers, c)
	}
	return lent, nil
}

// Refill writes the input again, after a kernel that may have changed it.
func (d *Data) Refill() error {
	for i, c := range d.buffers {
		if err := d.writeInput(d.Batch.Buffers[i], c.input()); err != nil {
			return err
		}
	}
	return nil
}
