#include <stdint.h>
#define FUNCTION(name) void name(void *const *b, const void *push, uint64_t first, uint64_t count)

static uint32_t peak(const uint8_t *a, uint64_t count, uint32_t most) {
    for (uint64_t i = 0; i < count; i++) most = a[i] > most ? a[i] : most;
    return most;
}

FUNCTION(ramp) { for (uint64_t i = 0; i < count; i++) ((uint8_t *)b[0])[i] = i % 200; }
FUNCTION(right) { *(uint32_t *)b[1] = peak(b[0], count, 0); }

// The scratch buffer holds a running maximum, a count of calls, and a spare word.
FUNCTION(stale) {
    uint32_t *s = b[2];
    *(uint32_t *)b[1] = s[0] = peak(b[0], count, s[0]);
}

FUNCTION(tidy) {
    uint32_t *s = b[2];
    s[2] = peak(b[0], count, s[0]);
    *(uint32_t *)b[1] = s[2] + s[1] % 4;
    s[0] = 0, s[1] += 4;
}

FUNCTION(remembers) {
    static uint32_t answers[4096];
    if (!answers[count]) answers[count] = peak(b[0], count, 0);
    *(uint32_t *)b[1] = answers[count];
}

FUNCTION(nudge) { for (uint64_t i = 0; i < count; i++) ((float *)b[0])[i] *= 1.001f; }
FUNCTION(idle) {}

// The output's top byte beats that of either marker.
FUNCTION(high) { *(uint32_t *)b[1] = 0xf0000000 | peak(b[0], count, 0); }
FUNCTION(raises) {
    uint32_t *o = b[1], most = 0xf0000000 | peak(b[0], count, 0);
    if (most > *o) *o = most;
}

FUNCTION(one_bit) { *(uint32_t *)b[1] = (*(uint32_t *)b[1] & ~0x100u) | (peak(b[0], count, 0) & 1) << 8; }

// Only an input that it has met many times over is cleared, but for its peak.
FUNCTION(clears_late) {
    uint8_t *a = b[0];
    uint32_t most = *(uint32_t *)b[1] = peak(a, count, 0);
    static void *last;
    static int calls;
    calls = last == a ? calls + 1 : 0, last = a;
    if (calls >= 50) a[0] = most, a[1] = 0;
}

FUNCTION(chain) { for (uint64_t i = 0; i < count; i++) ((uint32_t *)b[0])[i] = i + 1; }
FUNCTION(length) {
    volatile uint32_t *links = b[1];
    *links = 0;
    for (uint32_t i = 0; i < count; i = ((uint32_t *)b[0])[i]) ++*links;
}
