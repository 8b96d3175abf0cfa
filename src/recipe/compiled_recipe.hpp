#pragma once

#include <string>
#include <vector>

#include "recipe/graph.hpp"
#include "recipe/spec.hpp"
#include "recipe/variables.hpp"

namespace ecotone::detail::recipe {

struct CompiledRecipe {
  explicit CompiledRecipe(Spec read);

  Spec spec;
  Variables variables;
  Graph graph;
  std::vector<std::string> values;
  std::vector<std::string> editable;
};

}  // namespace ecotone::detail::recipe
