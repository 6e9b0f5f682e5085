// vp9-mc on a GPU by every route. A program defines the functions declared here for its API, and
// gets main from this file.
#pragma once
#include "vp9.h"

// Where the program keeps its data. Pageable and pinned memory are copied to or from the device.
typedef enum { RESIDENT, PAGEABLE, PINNED, MAPPED } Memory;

// A route of several chunks is a pipeline: one queue uploads, a second computes, a third downloads.
typedef struct {
  const char *name;
  Memory input, output;
  int chunks;
  bool graph; // it is captured once and replayed, which only CUDA offers
} Route;

enum { MOST_CHUNKS = 16 };
static const Route RESIDENT_ROUTE = {"resident", RESIDENT, RESIDENT, 1}, MAPPED_ROUTE = {"mapped", MAPPED, MAPPED, 1};
static const Route COPYING_ROUTES[] = {
    {"mapped-in", MAPPED, PINNED, 1},     {"mapped-out", PINNED, MAPPED, 1},   {"pinned", PINNED, PINNED, 1},
    {"pageable", PAGEABLE, PAGEABLE, 1},  {"pinned-x2", PINNED, PINNED, 2},    {"pinned-x4", PINNED, PINNED, 4},
    {"pinned-x8", PINNED, PINNED, 8},     {"pinned-x16", PINNED, PINNED, 16},  {"mapped-in-x4", MAPPED, PINNED, 4},
    {"mapped-out-x2", PINNED, MAPPED, 2}, {"mapped-out-x4", PINNED, MAPPED, 4}, {"mapped-out-x8", PINNED, MAPPED, 8}};

// The case being timed, and where the host has its data.
static Route route;
static size_t blocks;
static Arrays host;

// Opens the first device, with room for the largest batch, and returns the API's name.
static const char *open_device(const Request *request);
// Gets the case ready, wipes the device's buffers that it uses, and sets host.
// It returns false where the API has no such route.
static bool prepare(void);
// For a resident case, copy the input to the device and the output from it.
static void upload(void);
static void download(void);
// One batch, from its first submit to the end of the wait.
static void execute(bool poll);
// What must follow each batch, and is not timed.
static void recycle(void);

static inline Memory memory_of(int buffer) { return buffer == OUTPUT ? route.output : route.input; }
static inline bool is_copied(int buffer) { return memory_of(buffer) == PAGEABLE || memory_of(buffer) == PINNED; }

// Chunks begin at whole workgroups, which also aligns their offsets.
static inline size_t groups_for(size_t count) { return (count + GROUP_BLOCKS - 1) / GROUP_BLOCKS; }
static inline size_t chunk_start(int chunk) { return chunk == route.chunks ? blocks : groups_for(blocks) * chunk / route.chunks * GROUP_BLOCKS; }
static inline size_t chunk_blocks(int chunk) { return chunk_start(chunk + 1) - chunk_start(chunk); }

// Makes each record's offsets count from the start of its own chunk.
static inline void rebase_records(Record *records) {
  for (int chunk = 1; chunk < route.chunks; chunk++) {
    for (size_t first = chunk_start(chunk), end = chunk_start(chunk + 1), i = first; i < end; i++) {
      records[i].output_at -= first * BLOCK_BYTES[OUTPUT];
      records[i].source_at -= first * BLOCK_BYTES[SOURCE];
    }
  }
}

static bool begin_case(Route chosen, size_t size, Arrays reference) {
  route = chosen;
  blocks = size;
  if (!prepare()) return false;
  write_input(host, reference, blocks);
  rebase_records((Record *)host.of[RECORDS]);
  if (route.input == RESIDENT) upload();
  return true;
}

// Runs one more batch over a marked output. The last block is read the moment that the wait
// ends, which shows up a wait that ends too soon.
static bool verify(bool poll, Arrays reference) {
  mark_output(host, blocks);
  execute(poll);
  if (route.output == RESIDENT) download();
  size_t last = (blocks - 1) * BLOCK_BYTES[OUTPUT];
  bool finished = memcmp(host.of[OUTPUT] + last, reference.of[OUTPUT] + last, BLOCK_BYTES[OUTPUT]) == 0;
  recycle();
  return finished && output_is_right(host, reference, blocks);
}

// Chunks only add to a small batch's time. Pageable memory is far behind at a large one, and slow to time.
static bool is_worth_timing(Route candidate, size_t size) {
  return candidate.chunks > 1 ? size / candidate.chunks >= 4096 : candidate.input != PAGEABLE || size < 1 << 20;
}

// Times a route with a blocking wait, unless it has chunks, and then with a polling one. The first
// frame loop of a size, which is the resident one, settles the clocks for the others.
static void time_waits(const char *api, Route chosen, size_t size, Arrays reference, bool frames) {
  if (!begin_case(chosen, size, reference)) return;
  bool resident = route.input == RESIDENT;
  for (int poll = route.chunks > 1; poll <= 1; poll++) {
    Loop loop = frames ? frame_loop(poll || !resident || route.graph) : back_to_back();
    while (next(&loop)) {
      if (frames && !resident) write_input(host, reference, blocks);
      start(&loop);
      execute(poll);
      stop(&loop);
      recycle();
    }
    char name[64];
    snprintf(name, sizeof name, "%s/%s%s/%s", api, route.name, route.graph ? "-graph" : "", poll ? "poll" : "block");
    print_median(&loop, name, blocks, verify(poll, reference));
  }
}

static void time_route(const char *api, Route chosen, size_t size, Arrays reference, bool frames) {
  time_waits(api, chosen, size, reference, frames);
  chosen.graph = true;
  if (strcmp(api, "cuda") == 0 && chosen.input != PAGEABLE) time_waits(api, chosen, size, reference, frames);
}

// Raises the GPU's clock, which under Vulkan falls after a few seconds of light work.
static void load_device(size_t size, Arrays reference, double ns) {
  CHECK(!begin_case(RESIDENT_ROUTE, size, reference));
  for (double end = now_ns() + ns; now_ns() < end; recycle()) execute(true);
}

int main(int argc, char **argv) {
  Request request = parse_request(argc, argv);
  Arrays reference = reference_batch(request.largest);
  const char *api = open_device(&request);
  for (int i = 0; i < request.count; i++) {
    if (!request.frames) load_device(request.largest, reference, strcmp(api, "vulkan") != 0 ? 2e7 : i == 0 ? 5e8 : 2e8);
    time_route(api, RESIDENT_ROUTE, request.sizes[i], reference, request.frames);
    time_route(api, MAPPED_ROUTE, request.sizes[i], reference, request.frames);
    for (size_t r = 0; !request.frames && r < sizeof COPYING_ROUTES / sizeof *COPYING_ROUTES; r++)
      if (is_worth_timing(COPYING_ROUTES[r], request.sizes[i])) time_route(api, COPYING_ROUTES[r], request.sizes[i], reference, false);
  }
  return exit_status;
}
