// An input is a formula. It is read from a live world, and as a field of a recipe.
#include "ecotone/scenario.hpp"
#include "oracles.hpp"
#include "samples.hpp"
#include "targets.hpp"

namespace ecotone::fuzz {
namespace {

World played_sample(Simd simd, const std::vector<std::string>& set) {
  Runtime runtime = one_thread();
  runtime.simd = simd;
  World world(Recipe::parse(sample_recipe, "sample", {.set = set}), {.runtime = runtime});
  Scenario::parse(sample_scenario).queue(world, 3);
  world.step(3);
  return world;
}

void run_formula(std::string_view formula) {
  static const World widest = played_sample(Simd::avx512, {});
  static const World narrow = played_sample(Simd::sse4, {});
  static const World squares = played_sample(Simd::avx2, {"world.grid=square", "world.wrap=xy"});
  const Region map = widest.grid().bounds();

  std::vector<float> values;
  const auto refused = refusal([&] { values = widest.read_values(formula, map); });
  if (!refused) {
    check_values(values);
    require(narrow.read_values(formula, map) == values, "instruction sets agree");
    require(widest.value(formula, map.cell(33)) == values[33], "a cell agrees with its region");
    // `edge` has no meaning there.
    refusal([&] { check_values(squares.read_values(formula, map)); });
  }

  StepValues steps;
  const auto refused_steps = refusal([&] { steps = widest.read_steps(formula, map); });
  require(refused || !refused_steps, "any formula is a step formula");
  if (!refused_steps) {
    const Cell cell = map.cell(33);
    const float value = steps.into(33, 0);
    check_values({&value, 1});
    require(narrow.step_value(formula, {cell.x + 1, cell.y}, cell) == value,
            "a step agrees with its region");
    refusal([&] { (void)squares.read_steps(formula, map); });
  }

  // In a recipe, whole-map functions run as the world is generated.
  const std::string text =
      "world.size = [9, 6]\nparams.sea = -0.3\nnoise.hills.wavelength = 7\nbiome.plain = {}\n"
      "fields.land = 'hills > sea'\nfields.f = '''" +
      std::string(formula) + "'''";
  std::optional<Recipe> recipe;
  if (formula.find("''") != std::string_view::npos) return;
  if (refusal([&] { recipe = Recipe::parse(text); })) return;
  check_values(World(*recipe, {.runtime = one_thread()}).read_values("f", recipe->grid().bounds()));
}

std::vector<std::string> formula_seeds() {
  return {
      "0.5 + 0.5 * hills / (x - 3) - -y",
      "not land or 0.2 < realm <= 0.6 and true != false  # a comment\n",
      "if(is(bog), min(1, 2, rot), max(abs(hills), floor(1e3 * edge), sqrt(latitude)))",
      "mix(pow(hills, 2.5), smoothstep(1, 0, ground), clamp(random(sea + 1), 0.1, .9))",
      "original('plain') + owner(realm) + share(realm, 1)",
      "slope(blur(ground, 2)) + distance_to(not land, 3)",
      "sin(1e9 * hills) * cos(x) + exp(90 * hills) - log(ground) + mod(3e38 * hills, y - 2)",
      "round(9 * hills) + ceil(realm) * sign(x - 4)",
      "upwind(ground, 2 * hills, 0.8660254) + upwind(upwind(realm, 1, 1), -3e38, rot)",
      "Math.sin(x) % 2 && !land ? lerp(0, 1, 0.5f) : PI // 2",
      "area_sum(realm, land) + generated(ground) - lake_depth(ground + realm, not land)",
      "edge_count(road) + blur(edge_count(brook), 1) * is(feature, thicket)",
      "if(has_edge(road), 0.5, max(0, ground - from(ground))) + original(relief, hill)",
      "has_edge(ledge) * from(slope(realm))",
      "rank(hills) + area_id(land) + area_size(land)",
      "erode(8 * hills, not land, softness = 0.2) - erosion_depth(hills, not land, 2, 1)",
      "water_flow(hills, not land, rainfall(hills, not land, latitude, reach = 9, shadow = 2))",
      "water_surface(hills, 0) + lake_depth(hills, 0) + drain_x(3e38 * hills, 0) - drain_y(x, y)",
  };
}

}  // namespace

const Target formula_target{"formula", run_formula, formula_seeds};

}  // namespace ecotone::fuzz
