#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

/// To add rows, put a file in this folder with a function that calls `print_row`, and register it:
///
///     const Benchmark paths("paths", run_paths);
namespace ecotone::bench {

struct Options {
  /// The path of a FastNoise2 shared library, or empty.
  std::string fastnoise2;
  /// A folder of Moving AI maps and their scenarios, or empty.
  std::string movingai;
};

struct Benchmark {
  Benchmark(std::string benchmark_name, std::function<void(const Options&)> function);

  std::string name;
  std::function<void(const Options&)> run;
};

/// By name.
[[nodiscard]] std::vector<const Benchmark*> benchmarks();

/// Does some work once, and returns the seconds that the part which counts took.
using Case = std::function<double()>;

template <class Work>
[[nodiscard]] double seconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// A case in which all the work counts.
[[nodiscard]] Case timed(std::function<void()> work);

/// The mean of several runs. A short case needs it beside a long one, which would otherwise take
/// all the interruptions of a busy machine.
[[nodiscard]] Case mean_of(int runs, Case one);

[[nodiscard]] double median(std::vector<double> values);

/// Median seconds.
struct Times {
  double ours = 0;
  double other = 0;
};

/// Runs the cases by turns, so that a busy moment slows both, after one round that does not count.
[[nodiscard]] Times compare(const Case& ours, const Case& other, int rounds = 21);

/// Prints how many times faster ours is, which should be at least `target`.
void print_faster(const std::string& work, Times times, std::optional<double> target = {});
/// Prints how many times as long ours takes, which should be at most `target`.
void print_cost(const std::string& work, Times times, std::optional<double> target = {});

struct Row {
  std::string work{};
  std::string ours{};
  std::string other{};
  std::string result{};
  std::string target{};
  bool missed = false;
};

void print_header();
void print_row(const Row& row);
/// Says, outside the table, why some rows are not in it.
void skip(const std::string& reason);

}  // namespace ecotone::bench
