#include <string>
#include <string_view>

#include "base/fail.hpp"
#include "ecotone/world.hpp"
#include "state/state.hpp"

namespace ecotone {

float WorldView::variable(std::string_view name) const {
  const auto now = state();
  return now->variable(detail::index_of(now->spec().variables, "variable", name));
}

void World::set_variable(const std::string& name, float amount) {
  queue(SetVariable{name, amount});
}

}  // namespace ecotone
