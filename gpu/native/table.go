package native

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"unsafe"

	"github.com/ebitengine/purego"
)

// A Binder fills a table: a struct with a field for each C function.
//
// A field's C name is Prefix and the field's name, unless its tag Prefix gives
// the whole name. The tag `optional:"true"` lets it stay nil. Its type is one of:
//
//	Func                      for the timed span; tagged `args:"3"` or `args:"3,void"`
//	func(...) error           C returns a status, and 0 is success
//	func(...) (Handle, error) C returns a handle, and a status through one more argument
//	any other func            called as it is declared
//
// So a driver's result cannot be dropped by accident, and errors name the call.
type Binder struct {
	Prefix  string
	Lookup  func(name string) uintptr
	Explain func(status int32) string
}

// Bind fills table, or names the first function that is missing.
func Bind[Table any](b Binder, table *Table) error {
	for field, value := range reflect.ValueOf(table).Elem().Fields() {
		name := CName(b.Prefix, field)
		f := Func{Name: name, Address: b.Lookup(name), explain: b.Explain}
		switch {
		case f.Address == 0 && field.Tag.Get("optional") == "":
			return fmt.Errorf("the library has no function %s; it may be too old", name)
		case f.Address == 0:
		case field.Type == reflect.TypeFor[Func]():
			f.arity, f.void = Shape(field)
			value.Set(reflect.ValueOf(f))
		default:
			value.Set(f.typed(field.Type))
		}
	}
	return nil
}

// CName is the C function behind a table's field.
func CName(prefix string, field reflect.StructField) string {
	if name := field.Tag.Get(prefix); name != "" {
		return name
	}
	return prefix + field.Name
}

// Shape reads the tag of a table's Func.
func Shape(field reflect.StructField) (arity int, void bool) {
	count, void := strings.CutSuffix(field.Tag.Get("args"), ",void")
	arity, _ = strconv.Atoi(count) // the test against the C headers finds a bad one
	return arity, void
}

// CType is the C function type behind a table's field of type declared.
func CType(declared reflect.Type) reflect.Type {
	if !returnsError(declared) {
		return declared
	}
	var in []reflect.Type
	for param := range declared.Ins() {
		in = append(in, param)
	}
	if declared.NumOut() == 2 {
		return reflect.FuncOf(append(in, reflect.TypeFor[*int32]()), []reflect.Type{declared.Out(0)}, false)
	}
	return reflect.FuncOf(in, []reflect.Type{reflect.TypeFor[int32]()}, false)
}

func returnsError(t reflect.Type) bool {
	return t.NumOut() > 0 && t.Out(t.NumOut()-1) == reflect.TypeFor[error]()
}

func (f Func) typed(declared reflect.Type) reflect.Value {
	pointer := reflect.New(CType(declared))
	purego.RegisterFunc(pointer.Interface(), f.Address)
	raw := pointer.Elem()
	if !returnsError(declared) {
		return raw
	}
	return reflect.MakeFunc(declared, func(args []reflect.Value) []reflect.Value {
		var status int32
		var results []reflect.Value
		if declared.NumOut() == 2 {
			results = raw.Call(append(args, reflect.ValueOf(&status)))
		} else {
			status = int32(raw.Call(args)[0].Int())
		}
		err := f.Check(status)
		return append(results, reflect.ValueOf(&err).Elem())
	})
}

// CString returns text as C takes it.
func CString(text string) *byte { return &append([]byte(text), 0)[0] }

// CStrings returns an array of C strings, or nil for none.
func CStrings(texts []string) **byte {
	var pointers []*byte
	for _, text := range texts {
		pointers = append(pointers, CString(text))
	}
	return unsafe.SliceData(pointers)
}

// GoString returns what a C array holds before its first 0, without padding.
func GoString(array []byte) string {
	text, _, _ := strings.Cut(string(array), "\x00")
	return strings.TrimSpace(text)
}

// GoStringAt copies a C string.
func GoStringAt(text *byte) string {
	length := 0
	for text != nil && *(*byte)(unsafe.Add(unsafe.Pointer(text), length)) != 0 {
		length++
	}
	return string(unsafe.Slice(text, length))
}
