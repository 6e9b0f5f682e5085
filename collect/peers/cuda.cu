// CUDA's own figures. Usage: cuda floor | cuda memory BYTES... | cuda sort KEYS...
#include <cub/cub.cuh>

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "peer.h"

static cudaDeviceProp device;
static cudaStream_t stream;

__global__ void noop() {}

template <typename Work> void measure(const char *workload, const char *params, size_t size, Work work) {
  cudaEvent_t begin, end;
  CHECK(cudaEventCreate(&begin) || cudaEventCreate(&end));
  for (int i = -10; i < 30; i++) {
    double started = now_ns();
    CHECK(cudaEventRecord(begin, stream) || work() || cudaEventRecord(end, stream) || cudaStreamSynchronize(stream));
    double host_ns = now_ns() - started;
    float ms;
    CHECK(cudaEventElapsedTime(&ms, begin, end));
    if (i >= 0) row("cuda", device.name, workload, params, "resident", size, host_ns, ms * 1e6);
  }
}

template <typename Key> Key *random_keys(size_t count) {
  std::vector<Key> keys(count);
  std::generate(keys.begin(), keys.end(), std::mt19937_64(count));
  Key *on_device;
  CHECK(cudaMalloc(&on_device, count * sizeof(Key)) || cudaMemcpy(on_device, keys.data(), count * sizeof(Key), cudaMemcpyDefault));
  return on_device;
}

static void memory(size_t bytes) {
  void *src = random_keys<uint64_t>(bytes / 8), *dst;
  CHECK(cudaMalloc(&dst, bytes));
  measure("fill", "method=kernel", bytes, [&] { return cudaMemsetAsync(dst, 0x37, bytes, stream); });
  measure("copy", "method=kernel", bytes, [&] { return cudaMemcpyAsync(dst, src, bytes, cudaMemcpyDeviceToDevice, stream); });
  CHECK(cudaFree(src) || cudaFree(dst));
}

template <typename Key> void sort(const char *workload, int count) {
  Key *src = random_keys<Key>(count), *dst;
  void *scratch;
  size_t scratch_bytes;
  CHECK(cudaMalloc(&dst, count * sizeof(Key)));
  CHECK(cub::DeviceRadixSort::SortKeys(nullptr, scratch_bytes, src, dst, count) || cudaMalloc(&scratch, scratch_bytes));
  measure(workload, "layout=linear order=random", count,
          [&] { return cub::DeviceRadixSort::SortKeys(scratch, scratch_bytes, src, dst, count, 0, 8 * sizeof(Key), stream); });
  CHECK(cudaFree(src) || cudaFree(dst) || cudaFree(scratch));
}

int main(int argc, char **argv) {
  CHECK(argc < 2);
  CHECK(cudaGetDeviceProperties(&device, 0) || cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  std::string what = argv[1];
  header();
  if (what == "floor") FLOOR("cuda", device.name, "wait=idle", (noop<<<1, 1, 0, stream>>>()); CHECK(cudaStreamSynchronize(stream)), CHECK(cudaGetLastError()));
  for (int i = 2; i < argc; i++) {
    size_t size = std::stoull(argv[i]);
    if (what == "memory") {
      memory(size);
    } else {
      sort<uint32_t>("sort-u32", size);
      sort<uint64_t>("sort-u64", size);
    }
  }
}
