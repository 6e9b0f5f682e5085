// By the host's clock on CUDA's first device: a chain of 256 empty launches, and CUB's radix sort,
// resident and from pinned memory. Each is launched directly and as a graph. Usage: routes_cuda KEYS...
#include <cub/device/device_radix_sort.cuh>

#include <algorithm>
#include <string>
#include <vector>

#include "cuda_wait.h"
#include "loop.h"

static cudaStream_t stream;

// Times what enqueue puts on the stream, with each wait. verify is called after each loop.
template <typename Enqueue, typename Verify> void measure(std::string name, size_t size, Enqueue enqueue, Verify verify) {
  for (bool poll : {false, true}) {
    Loop loop = back_to_back();
    while (next(&loop)) {
      start(&loop);
      enqueue();
      wait_for(stream, poll);
      stop(&loop);
    }
    print_median(&loop, (name + (poll ? "/poll" : "/block")).c_str(), size, verify());
  }
}

// Times it as it is, and then captured once and replayed as a graph.
template <typename Enqueue, typename Verify> void measure_with_graph(std::string name, size_t size, Enqueue enqueue, Verify verify) {
  measure(name, size, enqueue, verify);
  cudaGraph_t graph;
  cudaGraphExec_t replay;
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  enqueue();
  CHECK(cudaStreamEndCapture(stream, &graph) || cudaGraphInstantiate(&replay, graph));
  measure(name + "-graph", size, [=] { CHECK(cudaGraphLaunch(replay, stream)); }, verify);
  CHECK(cudaGraphExecDestroy(replay) || cudaGraphDestroy(graph));
}

__global__ void noop() {}

static void chain(int length) {
  auto launch_all = [=] {
    for (int i = 0; i < length; i++) CHECK(cudaLaunchKernel(noop, 1, 1, nullptr, 0, stream));
  };
  measure_with_graph("cuda/chain", length, launch_all, [] { return true; }); // it has no output
}

// A hash of the keys that does not depend on their order.
template <typename Key> uint64_t fingerprint(const Key *keys, int count) {
  uint64_t sum = 0;
  for (int i = 0; i < count; i++) sum += random_at(keys[i], 0);
  return sum;
}

template <typename Key> void sort(std::string name, const std::vector<int> &counts) {
  int most = *std::max_element(counts.begin(), counts.end());
  Key *keys, *sorted, *keys_on_device, *sorted_on_device;
  CHECK(cudaMallocHost(&keys, most * sizeof(Key)) || cudaMallocHost(&sorted, most * sizeof(Key)));
  CHECK(cudaMalloc(&keys_on_device, most * sizeof(Key)) || cudaMalloc(&sorted_on_device, most * sizeof(Key)));
  for (int i = 0; i < most; i++) keys[i] = (Key)random_at(3, i);

  for (int count : counts) {
    size_t bytes = count * sizeof(Key), scratch_bytes;
    void *scratch = nullptr; // with none, CUB only says how much it needs
    auto sort_keys = [&] { CHECK(cub::DeviceRadixSort::SortKeys(scratch, scratch_bytes, keys_on_device, sorted_on_device, count, 0, 8 * sizeof(Key), stream)); };
    sort_keys();
    CHECK(cudaMalloc(&scratch, scratch_bytes));

    uint64_t expected = fingerprint(keys, count);
    auto download = [&] { CHECK(cudaMemcpyAsync(sorted, sorted_on_device, bytes, cudaMemcpyDeviceToHost, stream)); };
    auto verify_and_wipe = [&] {
      bool right = std::is_sorted(sorted, sorted + count) && fingerprint(sorted, count) == expected;
      CHECK(cudaMemsetAsync(sorted_on_device, 0, bytes, stream));
      download();
      wait_for(stream, false);
      return right;
    };
    auto round_trip = [&] {
      CHECK(cudaMemcpyAsync(keys_on_device, keys, bytes, cudaMemcpyHostToDevice, stream));
      sort_keys();
      download();
    };
    measure_with_graph(name + "/pinned", count, round_trip, verify_and_wipe);
    measure_with_graph(name + "/resident", count, sort_keys, [&] {
      download();
      wait_for(stream, false);
      return verify_and_wipe();
    });
    CHECK(cudaFree(scratch));
  }
  CHECK(cudaFreeHost(keys) || cudaFreeHost(sorted) || cudaFree(keys_on_device) || cudaFree(sorted_on_device));
}

int main(int argc, char **argv) {
  CHECK(argc < 2);
  std::vector<int> counts;
  for (int i = 1; i < argc; i++) counts.push_back(std::stoi(argv[i]));
  CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  chain(256);
  sort<uint32_t>("cub/sort-u32", counts);
  sort<uint64_t>("cub/sort-u64", counts);
  return exit_status;
}
