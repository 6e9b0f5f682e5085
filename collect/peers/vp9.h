// vp9-mc's data, laid out as docs/workloads.md says, and the output that it must give.
#pragma once
#include <sys/mman.h>

#include "loop.h"

// The kernel's buffers, in the order of its bindings, and the bytes that a block has in each.
enum { RECORDS, OUTPUT, SOURCE, BUFFERS };
static const size_t BLOCK_BYTES[BUFFERS] = {16, 64, 128};
enum { OUTPUT_STRIDE = 8, SOURCE_STRIDE = 16, GROUP_BLOCKS = 32, MARKER = 0xa5 };

typedef struct { uint8_t *of[BUFFERS]; } Arrays;
typedef struct { uint32_t output_at, source_at, phase, unused; } Record;

static const int16_t FILTERS[16][8] = {
    {0, 0, 0, 128, 0, 0, 0, 0},        {0, 1, -5, 126, 8, -3, 1, 0},      {-1, 3, -10, 122, 18, -6, 2, 0},
    {-1, 4, -13, 118, 27, -9, 3, -1},  {-1, 4, -16, 112, 37, -11, 4, -1}, {-1, 5, -18, 105, 48, -14, 4, -1},
    {-1, 5, -19, 97, 58, -16, 5, -1},  {-1, 6, -19, 88, 68, -18, 5, -1},  {-1, 6, -19, 78, 78, -19, 6, -1},
    {-1, 5, -18, 68, 88, -19, 6, -1},  {-1, 5, -16, 58, 97, -19, 5, -1},  {-1, 4, -14, 48, 105, -18, 5, -1},
    {-1, 4, -11, 37, 112, -16, 4, -1}, {-1, 3, -9, 27, 118, -13, 4, -1},  {0, 2, -6, 18, 122, -10, 3, -1},
    {0, 1, -3, 8, 126, -5, 1, 0}};

// Ordinary memory, in huge pages where the system has them, as vkperf's is.
static inline Arrays pageable_arrays(size_t blocks) {
  enum { HUGE_PAGE = 2 << 20 };
  Arrays arrays;
  for (int b = 0; b < BUFFERS; b++) {
    size_t bytes = (blocks * BLOCK_BYTES[b] / HUGE_PAGE + 1) * HUGE_PAGE;
    CHECK(posix_memalign((void **)&arrays.of[b], HUGE_PAGE, bytes));
    (void)madvise(arrays.of[b], bytes, MADV_HUGEPAGE); // it is only advice
  }
  return arrays;
}

// Random blocks with random phases, and their right output. A smaller batch is the start of it.
static inline Arrays reference_batch(size_t blocks) {
  Arrays batch = pageable_arrays(blocks);
#pragma omp parallel for
  for (size_t block = 0; block < blocks; block++) {
    Record record = {(uint32_t)(block * BLOCK_BYTES[OUTPUT]), (uint32_t)(block * BLOCK_BYTES[SOURCE]), (uint32_t)(random_at(1, block) % 16), 0};
    ((Record *)batch.of[RECORDS])[block] = record;
    for (size_t word = block * 16; word < block * 16 + 16; word++) ((uint64_t *)batch.of[SOURCE])[word] = random_at(2, word);
    for (int row = 0; row < 8; row++) {
      const uint8_t *in = batch.of[SOURCE] + record.source_at + row * SOURCE_STRIDE;
      uint8_t *out = batch.of[OUTPUT] + record.output_at + row * OUTPUT_STRIDE;
      for (int x = 0; x < 8; x++) {
        int sum = 64;
        for (int k = 0; k < 8; k++) sum += FILTERS[record.phase][k] * in[x + k];
        out[x] = sum < 0 ? 0 : sum >> 7 > 255 ? 255 : sum >> 7;
      }
    }
  }
  return batch;
}

static inline void write_input(Arrays to, Arrays reference, size_t blocks) {
  memcpy(to.of[RECORDS], reference.of[RECORDS], blocks * BLOCK_BYTES[RECORDS]);
  memcpy(to.of[SOURCE], reference.of[SOURCE], blocks * BLOCK_BYTES[SOURCE]);
}

static inline void mark_output(Arrays arrays, size_t blocks) { memset(arrays.of[OUTPUT], MARKER, blocks * BLOCK_BYTES[OUTPUT]); }

static inline bool output_is_right(Arrays arrays, Arrays reference, size_t blocks) {
  return memcmp(arrays.of[OUTPUT], reference.of[OUTPUT], blocks * BLOCK_BYTES[OUTPUT]) == 0;
}

// The command line of every vp9 peer: SHADERS routes|frames BLOCKS..., the sizes in rising order.
// The workgroups lie on one axis, which sets the largest size.
typedef struct {
  const char *shaders; // the project's shaders folder
  bool frames;
  int count;
  size_t sizes[16], largest;
} Request;

static inline Request parse_request(int argc, char **argv) {
  if (argc < 4 || argc > 3 + 16 || (strcmp(argv[2], "routes") != 0 && strcmp(argv[2], "frames") != 0)) {
    fprintf(stderr, "usage: %s SHADERS routes|frames BLOCKS...\n", argv[0]);
    exit(2);
  }
  Request request = {argv[1], strcmp(argv[2], "frames") == 0, argc - 3};
  for (int i = 0; i < request.count; i++) {
    request.sizes[i] = strtoull(argv[3 + i], NULL, 10);
    CHECK(request.sizes[i] <= request.largest || request.sizes[i] > 65535 * GROUP_BLOCKS);
    request.largest = request.sizes[i];
  }
  return request;
}
