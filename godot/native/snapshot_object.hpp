#pragma once

#include <optional>

#include "binding/class.hpp"
#include "ecotone/world_view.hpp"

namespace ecotone::godot {

/// One moment of a world. Every read that scripts make goes through one.
class SnapshotObject : public Object {
 public:
  static constexpr const char* godot_name = "EcotoneSnapshot";

  SnapshotObject() = default;
  explicit SnapshotObject(Snapshot snapshot) : snapshot_(std::move(snapshot)) {}

  [[nodiscard]] bool valid() const { return snapshot_.has_value(); }
  [[nodiscard]] const Snapshot& get() const {
    if (!snapshot_) refuse("there is no world: its recipe is missing or has an error");
    return *snapshot_;
  }

 private:
  std::optional<Snapshot> snapshot_;
};

}  // namespace ecotone::godot
