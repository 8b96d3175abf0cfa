#pragma once

#include <optional>
#include <vector>

#include "ecotone/export.hpp"

namespace ecotone::detail::exporting {

/// What a file may hold: the world, or what `ExportOptions::fog_player` knows of it.
class KnownLand {
 public:
  KnownLand(const WorldView& world, const ExportOptions& options)
      : player_(options.fog_player),
        view_(player_ && !options.show_live_land ? world.known_view(*player_) : world.snapshot()) {}

  [[nodiscard]] const Snapshot& view() const { return view_; }

  [[nodiscard]] Visibility at(Cell cell) const {
    return player_ ? view_.visibility(*player_, cell) : Visibility::visible;
  }
  [[nodiscard]] std::vector<Visibility> read(Region region) const {
    return player_ ? view_.read_fog(*player_, region)
                   : std::vector(region.area(), Visibility::visible);
  }
  [[nodiscard]] bool knows(Cell cell) const { return at(cell) != Visibility::unseen; }
  [[nodiscard]] bool knows(Edge edge) const { return knows(edge.a) || knows(edge.b); }

 private:
  std::optional<int> player_;
  Snapshot view_;
};

}  // namespace ecotone::detail::exporting
