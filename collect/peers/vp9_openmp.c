// vp9-mc in AVX2, on an ordinary OpenMP team and on one core. vp9.h has the command line.
#include <immintrin.h>
#include <omp.h>

#include "vp9.h"

// Each phase's taps in pairs, negated because a signed byte holds -128 but not 128.
static int8_t negated_pairs[16][4][4];

// Filters a row in each half of rows, to 16 bits an output.
static inline __m256i filter_rows(__m256i rows, const __m256i taps[4]) {
  __m256i neighbours = _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8)), sums[4];
  for (int pair = 0; pair < 4; pair++)
    sums[pair] = _mm256_maddubs_epi16(_mm256_shuffle_epi8(rows, _mm256_add_epi8(neighbours, _mm256_set1_epi8(2 * pair))), taps[pair]);
  // Only the last addition can overflow. Multiplying by -256 restores the sign, rounds and shifts.
  __m256i sum = _mm256_adds_epi16(_mm256_add_epi16(sums[0], sums[2]), _mm256_add_epi16(sums[1], sums[3]));
  return _mm256_mulhrs_epi16(sum, _mm256_set1_epi16(-256));
}

static void filter_blocks(Arrays arrays, size_t first, size_t end) {
  for (size_t block = first; block < end; block++) {
    Record record = ((const Record *)arrays.of[RECORDS])[block];
    const __m256i *in = (const __m256i *)(arrays.of[SOURCE] + record.source_at);
    __m256i *out = (__m256i *)(arrays.of[OUTPUT] + record.output_at), taps[4];
    __builtin_prefetch(in + 64);
    __builtin_prefetch(in + 66);
    __builtin_prefetch(out + 32);
    for (int pair = 0; pair < 4; pair++) taps[pair] = _mm256_broadcastd_epi32(_mm_loadu_si32(negated_pairs[record.phase][pair]));
    for (int half = 0; half < 2; half++) {
      __m256i packed = _mm256_packus_epi16(filter_rows(_mm256_loadu_si256(in + 2 * half), taps), filter_rows(_mm256_loadu_si256(in + 2 * half + 1), taps));
      _mm256_storeu_si256(out + half, _mm256_permute4x64_epi64(packed, 0xd8));
    }
  }
}

static void filter_on_team(Arrays arrays, size_t first, size_t end) {
#pragma omp parallel
  {
    size_t thread = omp_get_thread_num(), threads = omp_get_num_threads(), count = end - first;
    filter_blocks(arrays, first + count * thread / threads, first + count * (thread + 1) / threads);
  }
}

static void measure(const char *name, void (*filter)(Arrays, size_t, size_t), Loop loop, Arrays arrays, Arrays reference, size_t blocks) {
  while (next(&loop)) {
    if (loop.frame_ns > 0) write_input(arrays, reference, blocks);
    start(&loop);
    filter(arrays, 0, blocks);
    stop(&loop);
  }
  print_median(&loop, name, blocks, output_is_right(arrays, reference, blocks));
  mark_output(arrays, blocks);
}

int main(int argc, char **argv) {
  Request request = parse_request(argc, argv);
  for (int phase = 0; phase < 16; phase++)
    for (int k = 0; k < 8; k++) negated_pairs[phase][k / 2][k % 2] = negated_pairs[phase][k / 2][k % 2 + 2] = -FILTERS[phase][k];
  Arrays reference = reference_batch(request.largest), arrays = pageable_arrays(request.largest);
  write_input(arrays, reference, request.largest);
  mark_output(arrays, request.largest);
  printf("# openmp: %d threads\n", omp_get_max_threads());
  for (int i = 0; i < request.count; i++) {
    measure("cpu/openmp", filter_on_team, request.frames ? frame_loop(i > 0) : back_to_back(), arrays, reference, request.sizes[i]);
    measure("cpu/1-core", filter_blocks, request.frames ? frame_loop(true) : back_to_back(), arrays, reference, request.sizes[i]);
  }
  return exit_status;
}
