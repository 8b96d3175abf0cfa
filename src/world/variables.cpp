#include <string>
#include <string_view>

#include "base/fail.hpp"
#include "ecotone/world.hpp"
#include "state/state.hpp"

namespace ecotone {

float WorldView::variable(std::string_view name) const {
  static_cast<void>(detail::index_of(state()->spec().variables, "variable", name));
  return value(name, {});
}

void World::set_variable(const std::string& name, float amount) {
  queue(SetVariable{name, amount});
}

}  // namespace ecotone
