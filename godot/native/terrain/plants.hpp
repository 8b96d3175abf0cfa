#pragma once

#include <optional>
#include <vector>

#include "binding/convert.hpp"
#include "ecotone/world_view.hpp"
#include "terrain/river_field.hpp"

namespace ecotone::godot {

/// One scatter's items in one piece.
struct PlantBatch {
  /// A `MultiMesh` buffer with colours and custom data. `growth.gdshaderinc` reads the latter.
  std::vector<float> instances{};
  /// Of the items' feet.
  Aabb bounds{};
  float largest = 0;
  /// Some item is growing or shrinking.
  bool moving = false;
};

/// The scattered items of a piece, and when each appeared or began to go.
class Plants {
 public:
  struct Conditions {
    const RiverField& rivers;
    int viewer;
    double now;
    double fade_seconds;
  };

  /// Returns a batch for each of the recipe's scatters.
  [[nodiscard]] std::vector<PlantBatch> update(const WorldView& world, Region piece,
                                               const Conditions& conditions);
  [[nodiscard]] bool any_dying() const;

 private:
  struct Plant {
    ScatterItem item{};
    double since = 0;
    /// 1 for one that grew in, -1 for one that is shrinking, 0 for one that was always there.
    int growth = 0;
  };

  void follow(const std::vector<ScatterItem>& items, const Conditions& conditions);

  /// Nothing until the first update, whose items do not grow in.
  std::optional<std::vector<Plant>> plants_;
};

}  // namespace ecotone::godot
