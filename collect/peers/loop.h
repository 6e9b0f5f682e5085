// The two timing loops. Both are used like this, and print "name size median_us":
//
//   Loop loop = back_to_back();
//   while (next(&loop)) { start(&loop); work(); stop(&loop); }
//   print_median(&loop, name, size, output_is_right());
#pragma once
#include <errno.h>

#include "peer.h"

enum { FPS = 30, SETTLE_FRAMES = 5 * FPS, MOST_SAMPLES = 2000 };

typedef struct {
  int least_warmups, least_samples;
  double warmup_ns, sampling_ns, frame_ns; // frame_ns is 0 back to back
  int warmups, samples;
  double phase_began, frame_due, started, took[MOST_SAMPLES];
} Loop;

// What main returns: 1 once any output was wrong.
static int exit_status;

static inline Loop back_to_back(void) {
  Loop loop = {2, 7, 8e6, 25e6, 0};
  loop.phase_began = now_ns();
  return loop;
}

// One execution a frame, sampled for a second. A loop that is not settled first runs for five
// seconds, since a GPU keeps its clock up for some seconds after a load.
static inline Loop frame_loop(bool settled) {
  Loop loop = {settled ? 2 : SETTLE_FRAMES, FPS, 0, 0, 1e9 / FPS};
  loop.frame_due = loop.phase_began = now_ns();
  return loop;
}

static inline void sleep_until(double ns) {
  struct timespec t = {(time_t)((int64_t)ns / 1000000000), (long)((int64_t)ns % 1000000000)};
  int status;
  while ((status = clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &t, NULL)) == EINTR) {}
  CHECK(status);
}

// Says whether to execute again, and in a frame loop sleeps until the next frame.
static inline bool next(Loop *loop) {
  double now = now_ns();
  if (loop->samples == MOST_SAMPLES) return false;
  if (loop->samples >= loop->least_samples && now - loop->phase_began >= loop->sampling_ns) return false;
  if (loop->frame_ns > 0) {
    loop->frame_due += loop->frame_ns;
    if (loop->frame_due < now) loop->frame_due = now; // a late frame does not hurry the later ones
    sleep_until(loop->frame_due);
  }
  return true;
}

static inline void start(Loop *loop) { loop->started = now_ns(); }

static inline void stop(Loop *loop) {
  double now = now_ns();
  bool warm = loop->samples > 0 || (loop->warmups >= loop->least_warmups && now - loop->phase_began >= loop->warmup_ns);
  if (!warm) {
    loop->warmups++;
    return;
  }
  if (loop->samples == 0) loop->phase_began = now;
  loop->took[loop->samples++] = now - loop->started;
}

static inline int ascending(const void *a, const void *b) {
  double x = *(const double *)a, y = *(const double *)b;
  return (x > y) - (x < y);
}

// A wrong output gets no time, and the program goes on to its other cases.
static inline void print_median(Loop *loop, const char *name, size_t size, bool right) {
  qsort(loop->took, loop->samples, sizeof *loop->took, ascending);
  double median = (loop->took[(loop->samples - 1) / 2] + loop->took[loop->samples / 2]) / 2;
  const char *pace = loop->frame_ns > 0 ? "@30fps" : "";
  if (right) {
    printf("%s%s %zu %.1f\n", name, pace, size, median / 1e3);
  } else {
    printf("%s%s %zu WRONG\n", name, pace, size);
    exit_status = 1;
  }
  fflush(stdout);
}
