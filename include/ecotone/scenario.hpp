#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "ecotone/error.hpp"
#include "ecotone/world.hpp"

namespace ecotone {

/// A scripted run: events by tick, from a TOML file.
class Scenario {
 public:
  [[nodiscard]] static Scenario load(const std::filesystem::path& file);
  [[nodiscard]] static Scenario parse(std::string_view text, const std::string& file = "scenario");

  /// By tick, then in file order.
  [[nodiscard]] const std::vector<TimedEvent>& events() const { return events_; }

  /// Queues the events of the world's next `ticks` ticks. Skips events before the current tick, and
  /// returns their number. If any later event is invalid for this world, throws with its line and
  /// queues nothing.
  std::size_t queue(World& world, std::uint64_t ticks) const;

 private:
  std::vector<TimedEvent> events_;
  std::vector<Location> locations_;
};

}  // namespace ecotone
