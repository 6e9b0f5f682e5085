package gpu

import (
	"errors"
	"slices"
)

// Cleanup collects what must be undone, and undoes it in reverse order.
type Cleanup []func() error

// Add defers a step that can fail.
func (c *Cleanup) Add(undo func() error) { *c = append(*c, undo) }

// AddFunc defers a step that cannot.
func (c *Cleanup) AddFunc(undo func()) {
	c.Add(func() error { undo(); return nil })
}

// Close runs every step, once.
func (c *Cleanup) Close() error {
	var errs []error
	for _, undo := range slices.Backward(*c) {
		errs = append(errs, undo())
	}
	*c = nil
	return errors.Join(errs...)
}

// CloseIf is deferred by a constructor, to undo its work when it fails.
func (c *Cleanup) CloseIf(err *error) {
	if *err != nil {
		*err = errors.Join(*err, c.Close())
	}
}
