// Each baseline adds a line to the file LOG whenever its threads, its cores or its count change.
#define _GNU_SOURCE
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#define FUNCTION(name) void name(void *const *b, const void *push, uint64_t first, uint64_t count)

static void note(int threads, uint64_t count) {
    static uint64_t last;
    cpu_set_t cpus;
    sched_getaffinity(0, sizeof cpus, &cpus);
    uint64_t now = count << 32 | threads << 16 | CPU_COUNT(&cpus);
    if (now == last) return;
    last = now;
    FILE *log = fopen(getenv("LOG"), "a");
    fprintf(log, "%d threads, %s, %d units\n", threads, CPU_COUNT(&cpus) > 1 ? "many cores" : "one core", (int)count);
    fclose(log);
}

FUNCTION(plain) {
    for (uint64_t i = first; i < first + count; i++) {
        uint32_t x = ((uint32_t *)b[0])[i];
        for (int round = 0; round < 200; round++) x = x * x + (x >> 7);
        ((uint32_t *)b[1])[i] = x;
    }
}

FUNCTION(openmp) {
#pragma omp parallel num_threads(2)
    {
        uint64_t threads = omp_get_num_threads(), me = omp_get_thread_num(), from = count * me / threads;
        if (me == threads - 1) note(threads, count);
        plain(b, push, first + from, count * (me + 1) / threads - from);
    }
}

FUNCTION(quiet_openmp) {
#pragma omp parallel for
    for (uint64_t i = first; i < first + count; i++) plain(b, push, i, 1);
}

struct half { void *const *b; uint64_t first, count; };

static void *second_half(void *argument) {
    struct half *h = argument;
    note(2, h->count);
    plain(h->b, NULL, h->first + h->count / 2, h->count - h->count / 2);
    return NULL;
}

FUNCTION(pthreads) {
    pthread_t other;
    struct half h = {b, first, count};
    pthread_create(&other, NULL, second_half, &h);
    plain(b, push, first, count / 2);
    pthread_join(other, NULL);
}
