// Benchmarks of every kind that Google Benchmark reports. The manual times are set, so tests know them.
#include <benchmark/benchmark.h>

#include <cmath>

template <class T> static void BM_scale_gpu(benchmark::State &state) {
  for (auto _ : state) state.SetIterationTime((2000 + state.range(0) * sizeof(T)) * 1e-9);
  state.counters["ratio"] = NAN;
  state.SetComplexityN(state.range(0));
}
BENCHMARK_TEMPLATE(BM_scale_gpu, float)->Arg(1000)->Arg(2000)->UseManualTime()->Iterations(7)->Complexity();
BENCHMARK_TEMPLATE(BM_scale_gpu, double)->Arg(1000)->Arg(2000)->UseManualTime()->Iterations(7)->Unit(benchmark::kMicrosecond)
    ->ComputeStatistics("least", [](const std::vector<double> &) { return 1e-9; });

template <class T> static void BM_scale_cpu(benchmark::State &state) {
  if (state.range(0) > 2000) state.SkipWithError("too large, by \"NaN\"");
  for (auto _ : state)
    for (int i = 0; i < state.range(0); i++) benchmark::DoNotOptimize(i);
  state.counters["ratio"] = INFINITY;
}
BENCHMARK_TEMPLATE(BM_scale_cpu, float)->ArgName("n")->Arg(1000)->Arg(3000)->Iterations(5);

BENCHMARK_MAIN();
