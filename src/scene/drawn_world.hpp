#pragma once

#include <mutex>
#include <optional>
#include <utility>

#include "ecotone/scene.hpp"

namespace ecotone::detail::scene {

/// The player whose memory of the land is drawn, or `nobody` for the land as it is.
[[nodiscard]] inline int remembering_player(const SceneOverlays& overlays) {
  return overlays.show_live_land ? nobody : overlays.fog_player;
}

/// One moment of a world, and what a scene draws of it.
class DrawnWorld {
 public:
  DrawnWorld(Snapshot live, const SceneOverlays& overlays)
      : live_(std::move(live)), player_(remembering_player(overlays)) {}

  [[nodiscard]] const Snapshot& live() const { return live_; }

  /// The known view is made by the first worker that needs it, and so never during a frame.
  [[nodiscard]] const Snapshot& drawn() const {
    if (player_ == nobody) return live_;
    const std::scoped_lock lock(mutex_);
    if (!known_) known_ = live_.known_view(player_);
    return *known_;
  }

 private:
  Snapshot live_;
  int player_;
  mutable std::mutex mutex_;
  mutable std::optional<Snapshot> known_;
};

}  // namespace ecotone::detail::scene
