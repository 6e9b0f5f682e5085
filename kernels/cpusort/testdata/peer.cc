// Times a C++ sort on vkperf's keys.
//
//   peer std|vqsort KEY_BYTES COUNT REPS
//
// reads the keys, and writes the nanoseconds that REPS sorts took, then the
// sorted keys. These sorts work in place; restoring their input is not timed.
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>
#ifdef VQSORT
#include <hwy/contrib/sort/vqsort.h>
#endif

template <class Key, class Sort>
int measure(size_t count, size_t reps, Sort sort) {
  std::vector<Key> input(count);
  if (fread(input.data(), sizeof(Key), count, stdin) != count) return 1;

  // Short inputs are timed many copies at a time, so that the clock's own cost is lost.
  size_t copies = std::clamp<size_t>(4096 / count, 1, reps);
  std::vector<Key> keys(copies * count);
  std::chrono::nanoseconds took{};
  for (size_t done = 0; done < reps; done += copies) {
    size_t batch = std::min(copies, reps - done);
    for (size_t i = 0; i < batch; i++) std::copy(input.begin(), input.end(), &keys[i * count]);
    auto began = std::chrono::steady_clock::now();
    for (size_t i = 0; i < batch; i++) sort(&keys[i * count], count);
    took += std::chrono::steady_clock::now() - began;
  }
  int64_t ns = took.count();
  fwrite(&ns, sizeof ns, 1, stdout);
  fwrite(keys.data(), sizeof(Key), count, stdout);
  return 0;
}

int main(int argc, char **argv) {
  if (argc != 5) return 2;
  auto run = [&](auto sort) {
    size_t count = atol(argv[3]), reps = atol(argv[4]);
    return atoi(argv[2]) == 4 ? measure<uint32_t>(count, reps, sort) : measure<uint64_t>(count, reps, sort);
  };
  std::string name = argv[1];
  if (name == "std") return run([](auto *keys, size_t count) { std::sort(keys, keys + count); });
#ifdef VQSORT
  hwy::Sorter sorter;
  if (name == "vqsort") return run([&](auto *keys, size_t count) { sorter(keys, count, hwy::SortAscending()); });
#endif
  return 2;
}
