#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "binding/class.hpp"
#include "ecotone/changes.hpp"
#include "ecotone/world.hpp"
#include "stepper.hpp"

/// The classes that several files use. Each `*_object.cpp` declares the methods of one.
namespace ecotone::godot {

struct GridObject : Object {
  static constexpr const char* godot_name = "EcotoneGrid";

  GridObject() = default;
  explicit GridObject(const Grid& value) : grid(value) {}

  Grid grid;
};

/// A compiled recipe, or why there is none. The editor shows that as a warning, not an error.
struct RecipeObject : Object {
  static constexpr const char* godot_name = "EcotoneNativeRecipe";

  [[nodiscard]] const Recipe& get() const {
    if (!recipe) refuse(error);
    return *recipe;
  }

  std::optional<Recipe> recipe;
  std::string error = "there is no recipe";
};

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

struct ChangesObject : Object {
  static constexpr const char* godot_name = "EcotoneChanges";

  ChangesObject() = default;
  ChangesObject(Changes value, const WorldView& after)
      : changes(std::move(value)), recipe(after.recipe()) {}

  Changes changes;
  /// It names the layers, classes and kinds of edge.
  std::optional<Recipe> recipe;
};

/// A running world, or why there is none.
struct WorldObject : Object {
  static constexpr const char* godot_name = "EcotoneNativeWorld";

  [[nodiscard]] Stepper& stepper() const {
    if (!running) refuse("there is no world: its recipe is missing or has an error");
    return *running;
  }
  [[nodiscard]] World& get() const { return stepper().world(); }

  std::unique_ptr<Stepper> running;
  std::string error;
};

using View = const SnapshotObject&;
using Live = const WorldObject&;

}  // namespace ecotone::godot
