package cu

// StandardHeaders returns stand-ins for the headers of the C library that device
// code commonly includes, and their names. NVRTC has none, and cannot read the system's.
func (d *Dialect) StandardHeaders() (contents, names []string) {
	if d != CUDA {
		return nil, nil
	}
	for _, h := range standardHeaders {
		contents, names = append(contents, h.text, h.text), append(names, h.name+".h", "c"+h.name)
	}
	return contents, names
}

// standardHeaders leave out what NVRTC has built in, such as printf and sqrtf. The toolkit's libcu++ has most of the rest.
var standardHeaders = []struct{ name, text string }{
	{"stdint", `#include <cuda/std/cstdint>
namespace std {
using ::int8_t; using ::int16_t; using ::int32_t; using ::int64_t; using ::intptr_t;
using ::uint8_t; using ::uint16_t; using ::uint32_t; using ::uint64_t; using ::uintptr_t;
}
`},
	{"stddef", "namespace std { using ::size_t; using ::ptrdiff_t; }\n"},
	{"limits", "#include <cuda/std/climits>\n"},
	{"float", "#include <cuda/std/cfloat>\n"},
	{"math", `#ifndef M_PI
#define M_E 2.718281828459045
#define M_LN2 0.6931471805599453
#define M_PI 3.141592653589793
#define M_PI_2 1.5707963267948966
#define M_SQRT2 1.4142135623730951
#define M_SQRT1_2 0.7071067811865476
#endif
#ifndef INFINITY
#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fffffff)
#endif
`},
	{"assert", "\n"}, {"stdio", "\n"}, {"stdlib", "\n"}, {"string", "\n"},
}
