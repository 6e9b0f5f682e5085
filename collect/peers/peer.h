// What every peer shares, and the rows of a sample file for those that print one. A process is one round.
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define CHECK(call)                                           \
  do {                                                        \
    int status_ = (int)(call);                                \
    if (status_ != 0) {                                       \
      fprintf(stderr, "%s: status %d\n", #call, status_);     \
      exit(1);                                                \
    }                                                         \
  } while (0)

enum { FLOOR_WARMUP = 2000, FLOOR_SAMPLES = 2000 };

static inline double now_ns(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec * 1e9 + t.tv_nsec;
}

// SplitMix64: the number at an index of a seed's sequence.
static inline uint64_t random_at(uint64_t seed, uint64_t index) {
  uint64_t z = seed + (index + 1) * 0x9e3779b97f4a7c15u;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9u;
  z = (z ^ z >> 27) * 0x94d049bb133111ebu;
  return z ^ z >> 31;
}

// Returns a small file's bytes with a NUL after them, and their count where size is not NULL.
static inline char *read_file(const char *folder, const char *name, size_t *size) {
  enum { MOST = 1 << 20 };
  char path[4096], *bytes = (char *)calloc(MOST, 1);
  snprintf(path, sizeof path, "%s/%s", folder, name);
  FILE *file = fopen(path, "rb");
  if (file == NULL) perror(path);
  CHECK(file == NULL || bytes == NULL);
  size_t count = fread(bytes, 1, MOST - 1, file);
  CHECK(!feof(file) || fclose(file));
  if (size != NULL) *size = count;
  return bytes;
}

static inline void header(void) { puts("round,backend,device,workload,params,variant,size,host_ns,device_ns"); }

// The process's id tells one round from another. A device time below 0 is left out.
static inline void row(const char *backend, const char *device, const char *workload, const char *params, const char *variant,
                size_t size, double host_ns, double device_ns) {
  printf("%d,%s,\"%s\",%s,%s,%s,%zu,%.0f,", getpid(), backend, device, workload, params, variant, size, host_ns);
  if (device_ns >= 0) printf("%.0f", device_ns);
  putchar('\n');
}

// Times the statement timed, and runs after outside the timed span.
#define FLOOR(backend, device, params, timed, after)                                                 \
  do {                                                                                               \
    static double took[FLOOR_SAMPLES];                                                               \
    for (int i = -FLOOR_WARMUP; i < FLOOR_SAMPLES; i++) {                                            \
      double begin = now_ns();                                                                       \
      timed;                                                                                         \
      if (i >= 0) took[i] = now_ns() - begin;                                                        \
      after;                                                                                         \
    }                                                                                                \
    for (int i = 0; i < FLOOR_SAMPLES; i++) row(backend, device, "dispatch", params, "noop", 1, took[i], -1); \
  } while (0)
