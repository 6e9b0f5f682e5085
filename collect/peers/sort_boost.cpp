// Boost.Compute's sort on the default OpenCL device, by the host's clock. Usage: sort_boost KEYS...
#define CL_TARGET_OPENCL_VERSION 120
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/container/vector.hpp>

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "peer.h"

namespace compute = boost::compute;

template <typename Key> void sort(const char *workload, size_t count, compute::command_queue &queue) {
  std::vector<Key> keys(count);
  std::generate(keys.begin(), keys.end(), std::mt19937_64(count));
  compute::vector<Key> unsorted(keys.begin(), keys.end(), queue), work(count, queue.get_context());
  for (int i = -3; i < 10; i++) {
    compute::copy(unsorted.begin(), unsorted.end(), work.begin(), queue);
    queue.finish();
    double begin = now_ns();
    compute::sort(work.begin(), work.end(), queue);
    queue.finish();
    double took = now_ns() - begin;
    if (i >= 0) row("opencl", queue.get_device().name().c_str(), workload, "layout=linear order=random", "resident", count, took, -1);
  }
}

int main(int argc, char **argv) {
  compute::command_queue queue = compute::system::default_queue();
  header();
  for (int i = 1; i < argc; i++) {
    sort<cl_uint>("sort-u32", std::stoull(argv[i]), queue);
    sort<cl_ulong>("sort-u64", std::stoull(argv[i]), queue);
  }
}
