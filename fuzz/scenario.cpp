// An input is a scenario. It is played on the sample world, or on `living`.
#include "ecotone/scenario.hpp"

#include "base/file.hpp"
#include "ecotone/limits.hpp"
#include "oracles.hpp"
#include "samples.hpp"
#include "targets.hpp"

namespace ecotone::fuzz {
namespace {

void run_scenario(std::string_view text) {
  std::optional<Scenario> scenario;
  if (refusal([&] { scenario = Scenario::parse(text); })) return;
  require(decode_events(encode_events(scenario->events())) == scenario->events(),
          "events read back exactly");

  static const World sample(Recipe::parse(sample_recipe).with({"world.wrap=x"}),
                            {.runtime = one_thread()});
  static const World living(Recipe::preset("living"), {.runtime = one_thread()});
  for (const World* fresh : {&sample, &living}) {
    World world(fresh->snapshot());
    if (refusal([&] { scenario->queue(world, UINT64_MAX); })) {
      require(world.state_hash() == fresh->state_hash(), "a refused scenario queues nothing");
    } else if (fresh == &sample && !scenario->events().empty()) {
      return check_ticks(world, 4);
    }
  }
}

std::vector<std::string> scenario_seeds() {
  return {std::string(sample_scenario),
          "format = 1\n[[event]]\ntick = 0\nadd = 'fort'\nat = [-1, 2]\n",
          detail::read_file(ECOTONE_SOURCE_DIR "/examples/living.toml", limits::scenario_bytes)};
}

}  // namespace

const Target scenario_target{"scenario", run_scenario, scenario_seeds};

}  // namespace ecotone::fuzz
