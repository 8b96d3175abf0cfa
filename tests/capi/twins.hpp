#pragma once

#include <gmock/gmock.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "ecotone.h"
#include "ecotone/ecotone.hpp"
#include "ecotone_board.h"

namespace ecotone::test {

inline void ok(ecotone_status status) {
  if (status != ECOTONE_OK) throw std::runtime_error(ecotone_error_message());
}

/// What a call writes through its last argument.
template <class T, class Call, class... Arguments>
T got(Call call, Arguments... arguments) {
  T result{};
  ok(call(arguments..., &result));
  return result;
}

/// The handle that a call makes, freed in time.
template <class T, class Call, class... Arguments>
auto made(void (*free)(const T*), Call call, Arguments... arguments) {
  return std::shared_ptr<T>(got<T*>(call, arguments...), free);
}

/// Asks for a list's count, and then for the list.
template <class T, class Call, class... Arguments>
std::vector<T> listed(Call call, Arguments... arguments) {
  std::vector<T> items(got<std::size_t>(call, arguments..., static_cast<T*>(nullptr), 0U));
  EXPECT_EQ(got<std::size_t>(call, arguments..., items.data(), items.size()), items.size());
  return items;
}

/// What a call writes for each of `count` cells or points.
template <class T, class Call, class... Arguments>
std::vector<T> filled(std::size_t count, Call call, Arguments... arguments) {
  std::vector<T> items(count);
  ok(call(arguments..., items.data(), items.size()));
  return items;
}

template <class T>
T sized() {
  T zeroed{};
  zeroed.struct_size = sizeof zeroed;
  return zeroed;
}

inline ecotone_event event(std::int32_t type, const char* name, ecotone_cell at) {
  auto result = sized<ecotone_event>();
  result.type = type;
  result.name = name;
  result.at = at;
  return result;
}

inline std::vector<ecotone_event> unpacked(const ecotone_events* events) {
  std::vector all(got<std::size_t>(ecotone_events_get_count, events), sized<ecotone_event>());
  for (std::size_t i = 0; i < all.size(); ++i) ok(ecotone_events_get(events, i, &all[i]));
  return all;
}

inline bool same(ecotone_cell c, Cell cpp) { return c.x == cpp.x && c.y == cpp.y; }
inline bool same(ecotone_point c, Point cpp) { return c.x == cpp.x && c.y == cpp.y; }
inline bool same(ecotone_vec3 c, Vec3 cpp) { return Vec3{c.x, c.y, c.z} == cpp; }
inline bool same(ecotone_region c, Region cpp) {
  return Region{c.x, c.y, c.width, c.height} == cpp;
}
inline bool same(const ecotone_material_mix& c, const MaterialMix& cpp) {
  return MaterialMix{std::to_array(c.materials), std::to_array(c.weights)} == cpp;
}
inline bool same(const ecotone_scored_cell& c, const ScoredCell& cpp) {
  return same(c.cell, cpp.cell) && c.score == cpp.score;
}
inline bool same(ecotone_edge c, Edge cpp) { return same(c.a, cpp.a) && same(c.b, cpp.b); }
inline bool same(const ecotone_turn_step& c, const TurnStep& cpp) {
  return TurnStep{{c.cell.x, c.cell.y}, c.turn, c.moves_left, c.cost} == cpp;
}
inline bool same(const ecotone_placed_item& c, const PlacedItem& cpp) {
  return same(c.item.cell, cpp.item.cell) && c.item.slot == cpp.item.slot && same(c.at, cpp.at) &&
         c.height == cpp.height;
}

/// `condition` compares `ours`, from C, with `theirs`. Empty lists would show nothing, so they
/// fail.
#define EXPECT_ALIKE(c_list, cpp_list, condition)                                      \
  [](const auto& c_items, const auto& cpp_items) {                                     \
    EXPECT_FALSE(c_items.empty()) << #c_list;                                          \
    const auto alike = [](const auto& ours, const auto& theirs) { return condition; }; \
    EXPECT_TRUE(std::ranges::equal(c_items, cpp_items, alike)) << #c_list;             \
  }(c_list, cpp_list)
#define EXPECT_SAME(c_list, cpp_list) EXPECT_ALIKE(c_list, cpp_list, same(ours, theirs))

/// One world, made through the C API and through the C++ one.
struct Twins {
  explicit Twins(const std::string& text)
      : recipe(made(ecotone_recipe_free, ecotone_recipe_parse, text.c_str(), nullptr, nullptr)),
        handle(made(ecotone_world_free, ecotone_world_create, recipe.get(), nullptr)),
        c(handle.get()),
        cpp(Recipe::parse(text)) {}

  [[nodiscard]] bool agree() const {
    return got<std::uint64_t>(ecotone_get_state_hash, c) == cpp.state_hash();
  }

  std::shared_ptr<ecotone_recipe> recipe;
  std::shared_ptr<ecotone_world> handle;
  ecotone_world* c;
  World cpp;
};

inline const std::string small_living = "extends = 'living'\nworld.size = [80, 60]\n";
inline const std::string small_continents = "extends = 'continents'\nworld.size = [128, 80]\n";

}  // namespace ecotone::test
