// Runs libvpx's filters on vkperf's blocks, with strides of 8 and 16.
//
//   libvpx taps                 prints the regular filter's taps
//   libvpx c|avx2 BLOCKS REPS   reads the records and then the source, and writes the
//                               nanoseconds that REPS passes took, then the output
//
// libvpx.a has these symbols, and no installed header declares them.
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef int16_t Kernel[8];
typedef void Convolve(const uint8_t *src, ptrdiff_t src_stride, uint8_t *dst, ptrdiff_t dst_stride,
                      const Kernel *filter, int x0_q4, int x_step_q4, int y0_q4, int y_step_q4, int w, int h);
extern const Kernel *vp9_filter_kernels[];
Convolve vpx_convolve8_horiz_c, vpx_convolve8_horiz_avx2;

typedef struct { uint32_t dst, src, phase, zero; } Record;

// Calls are direct, past libvpx's run-time dispatch. Its vector filters cannot
// take phase 0, which its decoder copies; here that copy is inlined.
static inline void pass(Convolve *convolve, int copies, const Record *records, size_t blocks, uint8_t *dst, const uint8_t *src) {
  const Kernel *regular = vp9_filter_kernels[0];
  for (const Record *r = records; r < records + blocks; r++) {
    const uint8_t *centre = src + r->src + 3;
    uint8_t *out = dst + r->dst;
    if (copies && r->phase == 0) {
      for (int row = 0; row < 8; row++) memcpy(out + 8 * row, centre + 16 * row, 8);
    } else {
      convolve(centre, 16, out, 8, regular, r->phase, 16, 0, 16, 8, 8);
    }
  }
}

static int64_t now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec * 1000000000LL + t.tv_nsec;
}

int main(int argc, char **argv) {
  if (argc == 2) {
    for (int i = 0; i < 16 * 8; i++) printf("%d\n", vp9_filter_kernels[0][i / 8][i % 8]);
    return 0;
  }
  if (argc != 4) return 2;
  size_t blocks = atol(argv[2]);
  long reps = atol(argv[3]);
  Record *records = malloc(blocks * sizeof *records);
  uint8_t *src = aligned_alloc(64, blocks * 128), *dst = aligned_alloc(64, blocks * 64);
  if (fread(records, sizeof *records, blocks, stdin) != blocks || fread(src, 128, blocks, stdin) != blocks) return 1;

  int plain = strcmp(argv[1], "c") == 0;
  int64_t began = 0;
  for (long rep = -1; rep < reps; rep++) { // the first pass warms up
    if (rep == 0) began = now();
    if (plain) pass(vpx_convolve8_horiz_c, 0, records, blocks, dst, src);
#ifdef __x86_64__
    else pass(vpx_convolve8_horiz_avx2, 1, records, blocks, dst, src);
#endif
  }
  int64_t took = now() - began;
  fwrite(&took, sizeof took, 1, stdout);
  fwrite(dst, 64, blocks, stdout);
  return 0;
}
