#include "harness.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <utility>

namespace ecotone::bench {
namespace {

std::vector<const Benchmark*>& registered() {
  static std::vector<const Benchmark*> all;
  return all;
}

/// Three figures, or more before the point.
std::string rounded(double value) {
  return fmt::format("{:.{}f}", value, value < 10 ? 2 : (value < 100 ? 1 : 0));
}

std::string duration(double seconds) {
  if (seconds < 1e-6) return rounded(seconds * 1e9) + " ns";
  if (seconds < 1e-3) return rounded(seconds * 1e6) + " µs";
  return rounded(seconds * 1e3) + " ms";
}

}  // namespace

Benchmark::Benchmark(std::string benchmark_name, std::function<void(const Options&)> function)
    : name(std::move(benchmark_name)), run(std::move(function)) {
  registered().push_back(this);
}

std::vector<const Benchmark*> benchmarks() {
  std::vector<const Benchmark*> all = registered();
  std::ranges::sort(all, {}, &Benchmark::name);
  return all;
}

Case timed(std::function<void()> work) {
  return [work = std::move(work)] { return seconds_of(work); };
}

Case mean_of(int runs, Case one) {
  return [runs, one = std::move(one)] {
    double seconds = 0;
    for (int run = 0; run < runs; ++run) seconds += one();
    return seconds / runs;
  };
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

Times compare(const Case& ours, const Case& other, int rounds) {
  ours();
  other();
  std::vector<double> our_times;
  std::vector<double> other_times;
  for (int round = 0; round < rounds; ++round) {
    our_times.push_back(ours());
    other_times.push_back(other());
  }
  return {median(our_times), median(other_times)};
}

void print_faster(const std::string& work, Times times, std::optional<double> target) {
  const double ratio = times.other / times.ours;
  print_row({work, duration(times.ours), duration(times.other), rounded(ratio) + "× as fast",
             target ? fmt::format("at least {}×", *target) : "", target && ratio < *target});
}

void print_cost(const std::string& work, Times times, std::optional<double> target) {
  const double ratio = times.ours / times.other;
  print_row({work, duration(times.ours), duration(times.other), rounded(ratio) + "× the time",
             target ? fmt::format("at most {}×", *target) : "", target && ratio > *target});
}

void print_header() {
  fmt::print("| Work | Measured | Against | Result | Target |\n| --- | --: | --: | --- | --- |\n");
}

void print_row(const Row& row) {
  fmt::print("| {} | {} | {} | {} | {}{} |\n", row.work, row.ours, row.other, row.result,
             row.target, row.missed ? ", **missed**" : "");
  std::fflush(stdout);
}

void skip(const std::string& reason) { fmt::print(stderr, "skipped: {}\n", reason); }

}  // namespace ecotone::bench
