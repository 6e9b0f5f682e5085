// vp9-mc on CUDA's first device. vp9_routes.h has the routes and main.
#include <initializer_list>

#include "cuda_wait.h"
#include "vp9_routes.h"

#define GROUP_SIZE 256u
#include "../../shaders/src/prelude.cu"
#include "../../shaders/src/vp9_mc.kernel"

static Arrays pageable, pinned, on_device; // with unified addressing, pinned memory is mapped too
static cudaStream_t uploads, kernels, downloads;
static cudaEvent_t uploaded[MOST_CHUNKS], computed[MOST_CHUNKS], forked, joined;
static cudaGraphExec_t replay;

static const char *open_device(const Request *request) {
  cudaDeviceProp device;
  CHECK(cudaGetDeviceProperties(&device, 0));
  printf("# cuda: %s\n", device.name);
  for (cudaStream_t *stream : {&uploads, &kernels, &downloads}) CHECK(cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking));
  for (int chunk = 0; chunk < MOST_CHUNKS; chunk++) {
    CHECK(cudaEventCreateWithFlags(&uploaded[chunk], cudaEventDisableTiming));
    CHECK(cudaEventCreateWithFlags(&computed[chunk], cudaEventDisableTiming));
  }
  CHECK(cudaEventCreateWithFlags(&forked, cudaEventDisableTiming) || cudaEventCreateWithFlags(&joined, cudaEventDisableTiming));
  pageable = pageable_arrays(request->largest);
  for (int b = 0; b < BUFFERS; b++) {
    CHECK(cudaHostAlloc(&pinned.of[b], request->largest * BLOCK_BYTES[b], cudaHostAllocMapped));
    CHECK(cudaMalloc(&on_device.of[b], request->largest * BLOCK_BYTES[b]));
  }
  return "cuda";
}

static void copy(int buffer, size_t first, size_t count, cudaStream_t stream) {
  size_t at = first * BLOCK_BYTES[buffer], bytes = count * BLOCK_BYTES[buffer];
  uint8_t *here = host.of[buffer] + at, *there = on_device.of[buffer] + at;
  if (buffer == OUTPUT) {
    CHECK(cudaMemcpyAsync(here, there, bytes, cudaMemcpyDeviceToHost, stream));
  } else {
    CHECK(cudaMemcpyAsync(there, here, bytes, cudaMemcpyHostToDevice, stream));
  }
}

static void upload() {
  copy(RECORDS, 0, blocks, kernels);
  copy(SOURCE, 0, blocks, kernels);
  wait_for(kernels, false);
}

static void download() {
  copy(OUTPUT, 0, blocks, kernels);
  wait_for(kernels, false);
}

static void launch(size_t first, size_t count) {
  auto at = [=](int b) { return (memory_of(b) == MAPPED ? pinned : on_device).of[b] + first * BLOCK_BYTES[b]; };
  run<<<groups_for(count), GROUP_SIZE, 0, kernels>>>((uint4 *)at(RECORDS), (uint2 *)at(OUTPUT), (uint4 *)at(SOURCE), count, OUTPUT_STRIDE, SOURCE_STRIDE, 0);
}

// Makes later wait for what is in earlier so far.
static void order(cudaStream_t earlier, cudaEvent_t event, cudaStream_t later) {
  if (earlier != later) CHECK(cudaEventRecord(event, earlier) || cudaStreamWaitEvent(later, event));
}

// Puts one batch on the streams, and returns the one that ends last.
static cudaStream_t enqueue() {
  cudaStream_t up = route.chunks > 1 ? uploads : kernels, down = route.chunks > 1 ? downloads : kernels;
  if (is_copied(RECORDS)) copy(RECORDS, 0, blocks, up);
  for (int chunk = 0; chunk < route.chunks; chunk++) {
    size_t first = chunk_start(chunk), count = chunk_blocks(chunk);
    if (is_copied(SOURCE)) {
      copy(SOURCE, first, count, up);
      order(up, uploaded[chunk], kernels);
    }
    launch(first, count);
    if (is_copied(OUTPUT)) {
      order(kernels, computed[chunk], down);
      copy(OUTPUT, first, count, down);
    }
  }
  return is_copied(OUTPUT) ? down : kernels;
}

static void capture() {
  cudaGraph_t graph;
  if (replay != nullptr) CHECK(cudaGraphExecDestroy(replay));
  CHECK(cudaStreamBeginCapture(kernels, cudaStreamCaptureModeGlobal));
  if (route.chunks > 1 && is_copied(SOURCE)) order(kernels, forked, uploads);
  order(enqueue(), joined, kernels);
  CHECK(cudaStreamEndCapture(kernels, &graph) || cudaGraphInstantiate(&replay, graph) || cudaGraphDestroy(graph));
}

static bool prepare() {
  for (int b = 0; b < BUFFERS; b++)
    if (memory_of(b) != MAPPED) CHECK(cudaMemsetAsync(on_device.of[b], 0, blocks * BLOCK_BYTES[b], kernels));
  wait_for(kernels, false);
  host = route.input == PAGEABLE ? pageable : pinned;
  if (route.graph) capture();
  return true;
}

static void execute(bool poll) {
  if (route.graph) CHECK(cudaGraphLaunch(replay, kernels));
  wait_for(route.graph ? kernels : enqueue(), poll);
}

static void recycle() {
  cudaError_t launched = cudaGetLastError();
  if (launched != cudaErrorNotReady) CHECK(launched);
}
