#pragma once

#include <string>
#include <vector>

#include "recipe/graph.hpp"
#include "recipe/spec.hpp"

namespace ecotone::detail::recipe {

struct CompiledRecipe {
  explicit CompiledRecipe(Spec read);

  Spec spec;
  Graph graph;
  std::vector<std::string> values;
  std::vector<std::string> editable;
};

}  // namespace ecotone::detail::recipe
