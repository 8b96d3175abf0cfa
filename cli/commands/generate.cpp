#include "command.hpp"
#include "outputs.hpp"
#include "summary.hpp"
#include "world_arguments.hpp"

namespace ecotone::cli {
namespace {

class GenerateCommand final : public Command {
 public:
  Syntax syntax() override {
    return {.name = "generate",
            .summary = "Make a world, and write it out or count its biomes",
            .examples = {"continents --seed 7 -o map.png",
                         "classic --set params.sea_level=0.2 --layer moisture -o wet.png",
                         "endless --region=-64,-40,128x80 -o part.png -o part.csv",
                         "mine.toml --size 512x320 --json"},
            .options = joined({outputs_.options(), world_.options()})};
  }

  void run(Console& console) override {
    const World world = outputs_.open(world_, summary_reads(world_, outputs_), console);
    outputs_.write(world);
    print_summary(world, world_, outputs_, console);
  }

 private:
  WorldArguments world_;
  Outputs outputs_;
};

[[maybe_unused]] const bool generate_registered = register_command<GenerateCommand>();

}  // namespace
}  // namespace ecotone::cli
