// One 8-point inverse transform, in place on v[at], v[at + step] and so on.
// T is their type. GLSL, OpenCL C and C all take this as it is.
#define BUTTERFLY(T, v, at, step) { \
    T d0 = v[at], d1 = v[at + step], d2 = v[at + 2 * step], d3 = v[at + 3 * step]; \
    T d4 = v[at + 4 * step], d5 = v[at + 5 * step], d6 = v[at + 6 * step], d7 = v[at + 7 * step]; \
    T e0 = d0 + d4, e2 = d0 - d4, e4 = (d2 >> 1) - d6, e6 = d2 + (d6 >> 1); \
    T e1 = d5 - d3 - d7 - (d7 >> 1), e3 = d1 + d7 - d3 - (d3 >> 1); \
    T e5 = d7 - d1 + d5 + (d5 >> 1), e7 = d3 + d5 + d1 + (d1 >> 1); \
    T f0 = e0 + e6, f2 = e2 + e4, f4 = e2 - e4, f6 = e0 - e6; \
    T f1 = e1 + (e7 >> 2), f3 = e3 + (e5 >> 2), f5 = (e3 >> 2) - e5, f7 = e7 - (e1 >> 2); \
    v[at] = f0 + f7;            v[at + 7 * step] = f0 - f7; \
    v[at + step] = f2 + f5;     v[at + 6 * step] = f2 - f5; \
    v[at + 2 * step] = f4 + f3; v[at + 5 * step] = f4 - f3; \
    v[at + 3 * step] = f6 + f1; v[at + 4 * step] = f6 - f1; \
}
