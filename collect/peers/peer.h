// What the peers share. Each is one round, and prints rows of a sample file.
#include <stdio.h>
#include <stdlib.h>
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

static double now_ns(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec * 1e9 + t.tv_nsec;
}

static void header(void) { puts("round,backend,device,workload,params,variant,size,host_ns,device_ns"); }

// The process's id tells one round from another. A device time below 0 is left out.
static void row(const char *backend, const char *device, const char *workload, const char *params, const char *variant,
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
