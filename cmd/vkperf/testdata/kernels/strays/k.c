#include <stdint.h>
typedef uint32_t uint;
static uint max(uint x, uint y) { return x > y ? x : y; }
static uint min(uint x, uint y) { return x < y ? x : y; }
static void run(uint *a, uint *o, int n, int fault, int first, int count) {
    for (int i = first; i < first + count; i++) {
#include "faults.h"
    }
}
void right(void *const *b, const void *push, uint64_t first, uint64_t count) { run(b[0], b[1], *(const int *)push, 0, first, count); }
void faulty(void *const *b, const void *push, uint64_t first, uint64_t count) {
    const int *values = push;
    run(b[0], b[1], values[0], values[1], first, count);
}
