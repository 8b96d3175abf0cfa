#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "ecotone/paths.hpp"
#include "objects.hpp"

namespace ecotone::godot {

struct FlowFieldObject : Object {
  static constexpr const char* godot_name = "EcotoneFlowField";

  [[nodiscard]] const FlowField& get() const {
    if (!field) refuse("this flow field is empty: get one from make_flow_field()");
    return *field;
  }

  std::optional<FlowField> field;
};

class PathfinderObject : public Object {
 public:
  static constexpr const char* godot_name = "EcotonePathfinder";

  PathfinderObject() = default;
  explicit PathfinderObject(Pathfinder finder) : finder_(std::move(finder)) {}

  /// Threads that share one take turns.
  template <class Search>
  auto use(Search search) {
    const std::scoped_lock lock(*mutex_);
    if (!finder_) refuse("this pathfinder has no movement: get one from create() or from_rules()");
    return search(*finder_);
  }

 private:
  std::optional<Pathfinder> finder_;
  std::unique_ptr<std::mutex> mutex_ = std::make_unique<std::mutex>();
};

}  // namespace ecotone::godot
