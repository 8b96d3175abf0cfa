#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <exception>

#include "harness.hpp"

namespace ecotone::bench {
namespace {

int run(int argc, char** argv) {
  std::vector<std::string> names;
  for (const Benchmark* benchmark : benchmarks()) names.push_back(benchmark->name);

  Options options;
  std::vector<std::string> chosen;
  CLI::App app("Times Ecotone against its peers and itself, and prints a Markdown table.");
  app.add_option("benchmarks", chosen, "Run only these")->check(CLI::IsMember(names));
  app.add_option("--fastnoise2", options.fastnoise2, "A FastNoise2 shared library to compare with")
      ->check(CLI::ExistingFile);
  app.add_option("--movingai", options.movingai, "A folder of Moving AI .map and .map.scen files")
      ->check(CLI::ExistingDirectory);
  CLI11_PARSE(app, argc, argv);

  print_header();
  for (const Benchmark* benchmark : benchmarks()) {
    if (chosen.empty() || std::ranges::count(chosen, benchmark->name) > 0) benchmark->run(options);
  }
  return 0;
}

}  // namespace
}  // namespace ecotone::bench

int main(int argc, char** argv) {
  try {
    return ecotone::bench::run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "ecotone_bench: %s\n", error.what());
    return 1;
  }
}
