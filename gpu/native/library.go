// Package native calls C libraries that are loaded at run time, without cgo.
package native

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/ebitengine/purego"
)

// A Library is a shared library. It stays loaded for the life of the process.
type Library struct {
	Name   string
	handle uintptr
}

// ErrNotInstalled is in the error of an Open that found none of its libraries.
var ErrNotInstalled = errors.New("not found")

// Open loads the first of names that will load. Its error is about one that is there, if any is.
func Open(names ...string) (*Library, error) {
	var failure error
	for _, name := range names {
		handle, err := open(name)
		if err == nil {
			return &Library{Name: name, handle: handle}, nil
		}
		if failure == nil && !notFound(name, err) {
			failure = err
		}
	}
	switch {
	case failure != nil:
		return nil, failure
	case len(names) == 0:
		return nil, fmt.Errorf("a library for this system is %w", ErrNotInstalled)
	}
	return nil, fmt.Errorf("%s is %w", names[0], ErrNotInstalled)
}

// OpenApart loads a library whose own symbols, and those of the libraries that
// it names, win over the process's: its "step" is then not the C library's.
func OpenApart(name string) (*Library, error) {
	handle, err := openApart(name)
	if err != nil {
		return nil, err
	}
	return &Library{Name: name, handle: handle}, nil
}

// Func finds a function by name.
func (l *Library) Func(name string) (Func, error) {
	address, err := symbol(l.handle, name)
	if err != nil {
		return Func{}, fmt.Errorf("%s has no function %s", l.Name, name)
	}
	return Func{Name: name, Address: address}, nil
}

// Lookup returns a function's address, or 0.
func (l *Library) Lookup(name string) uintptr {
	f, _ := l.Func(name) // a missing function has address 0
	return f.Address
}

// A Func is a C function whose arguments are integers and pointers.
type Func struct {
	Name    string
	Address uintptr
	explain func(status int32) string
	void    bool
	arity   int // 0 when unknown
}

// An Arg is one argument of a Func.
type Arg struct {
	word uintptr
	keep unsafe.Pointer
}

// Word is an integer or a handle.
func Word[T ~uintptr | ~uint64 | ~uint32 | ~int32 | ~int](value T) Arg {
	return Arg{word: uintptr(value)}
}

// Ptr is a pointer to Go memory, which lives as long as the Call does.
func Ptr[T any](pointer *T) Arg {
	return Arg{word: uintptr(unsafe.Pointer(pointer)), keep: unsafe.Pointer(pointer)}
}

// A Call is a Func with its arguments, ready to be made with no allocation.
type Call struct {
	Func
	words []uintptr
	keep  []unsafe.Pointer
}

// With prepares a call.
func (f Func) With(args ...Arg) *Call {
	if f.arity != 0 && f.arity != len(args) {
		panic(fmt.Sprintf("%s takes %d arguments, not %d", f.Name, f.arity, len(args)))
	}
	call := &Call{Func: f}
	for _, arg := range args {
		call.words, call.keep = append(call.words, arg.word), append(call.keep, arg.keep)
	}
	return call
}

// Set replaces an argument. A negative index counts from the end.
func (c *Call) Set(index int, arg Arg) {
	index = (index + len(c.words)) % len(c.words)
	c.words[index], c.keep[index] = arg.word, arg.keep
}

// Status makes the call and returns its 32-bit result.
func (c *Call) Status() int32 {
	result, _, _ := purego.SyscallN(c.Address, c.words...)
	if c.void {
		return 0
	}
	return int32(result)
}

// Bytes makes a call that returns a pointer to length bytes of C memory, or null.
func (c *Call) Bytes(length uint64) []byte {
	result, _, _ := purego.SyscallN(c.Address, c.words...)
	return BytesAt(result, length)
}

// BytesAt views memory that C owns. It is nil at address 0.
func BytesAt(address uintptr, length uint64) []byte {
	if address == 0 {
		return nil
	}
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), length)
}

// Do makes the call, and takes any result but 0 for an Error.
func (c *Call) Do() error { return c.Check(c.Status()) }

// Until is Do, made again for as long as the status is notReady.
func (c *Call) Until(notReady int32) error {
	for {
		if status := c.Status(); status != notReady {
			return c.Check(status)
		}
	}
}

// Check turns a status other than 0 into an Error.
func (f Func) Check(status int32) error {
	if status == 0 {
		return nil
	}
	err := &Error{Call: f.Name, Status: status}
	if f.explain != nil {
		err.Meaning = f.explain(status)
	}
	return err
}

// An Error is a C call's status.
type Error struct {
	Call    string
	Status  int32
	Meaning string
}

func (e *Error) Error() string {
	if e.Meaning == "" {
		return fmt.Sprintf("%s: status %d", e.Call, e.Status)
	}
	return fmt.Sprintf("%s: %s (%d)", e.Call, e.Meaning, e.Status)
}

// StatusOf returns the status in err, or 0 when it holds no Error.
func StatusOf(err error) int32 {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Status
	}
	return 0
}
