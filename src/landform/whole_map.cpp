#include "landform/whole_map.hpp"

#include "base/float_mode.hpp"
#include "landform/rank.hpp"

namespace ecotone::detail {
namespace {

std::vector<MapValues> rank(const WholeMapCall& call) {
  const StandardFloats floats;
  return {ranks_of(call.inputs[0])};
}

}  // namespace

std::span<const WholeMapFunction> whole_map_functions() {
  static const std::vector<WholeMapFunction> functions{{"rank", "rank", rank, 0, {"value"}}};
  return functions;
}

}  // namespace ecotone::detail
