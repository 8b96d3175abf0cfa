#pragma once

#include <random>
#include <string>
#include <utility>
#include <vector>

#include "ecotone/event.hpp"

namespace ecotone::test {

/// Valid events of every kind for `dense_recipe`, crowded around borders of chunks and the map.
class RandomEvents {
 public:
  /// `variable` names one to set now and then, if the recipe has `dense_variables`.
  RandomEvents(Region area, unsigned seed, std::string variable = {})
      : area_(area), random_(seed), variable_(std::move(variable)) {}

  std::vector<Event> next_tick() {
    std::vector<Event> events(below(4));
    for (Event& event : events) event = next();
    return events;
  }

 private:
  int below(std::size_t end) { return static_cast<int>(random_() % end); }
  double between(double low, double high) { return low + (high - low) * below(1001) / 1000; }

  Cell cell() {
    const auto along = [&](int size) {
      return below(3) == 0 ? below(size) : (below(2) * 64 + below(7) - 3 + 4 * size) % size;
    };
    return {area_.x + along(area_.width), area_.y + along(area_.height)};
  }

  std::vector<Cell> route() {
    return below(5) == 0 ? std::vector{cell(), cell(), cell()} : std::vector{cell()};
  }
  std::string kind() { return std::array{"spring", "town", "crypt", "storm"}[below(4)]; }

  SourceOptions options() {
    SourceOptions options{.owner = below(4) - 1,
                          .strength = below(20) == 0 ? 900 : between(-0.5, 2)};
    if (below(3) == 0) options.radius = between(0, 11);
    return options;
  }

  Event next() {
    if (!variable_.empty() && below(5) == 0)
      return SetVariable{variable_, below(4) == 0 ? 0 : static_cast<float>(between(-0.3, 0.3))};
    const int choice = below(ids_.empty() ? 8 : 12);
    if (choice < 3) {
      AddSource add{kind(), route(), options()};
      add.options.id = ids_.emplace_back("source " + std::to_string(added_++));
      return add;
    }
    if (choice == 3) return Pulse{kind(), route(), options()};
    if (choice <= 5) {
      return Edit{std::array{"ground", "water", "rot"}[below(3)],
                  cell(),
                  between(0, 6),
                  static_cast<EditMode>(below(3)),
                  static_cast<float>(between(-0.3, 1)),
                  static_cast<Falloff>(below(4))};
    }
    if (choice == 6) return Pin{below(2) == 0 ? "lake" : "bog", cell(), between(0, 3)};
    if (choice == 7) return Unpin{cell(), between(0, 9)};
    const auto id = ids_.begin() + below(ids_.size());
    if (choice <= 9) return ChangeSource{.id = *id, .route = route()};
    if (choice == 10) return ChangeSource{*id, {}, below(4) - 1, between(0, 2), between(0, 9)};
    RemoveSource remove{*id};
    ids_.erase(id);
    return remove;
  }

  Region area_;
  std::mt19937 random_;
  std::string variable_;
  std::vector<std::string> ids_;
  int added_ = 0;
};

}  // namespace ecotone::test
