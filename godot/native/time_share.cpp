#include "time_share.hpp"

#include <algorithm>
#include <atomic>
#include <cstdint>

#include "binding/class.hpp"

namespace ecotone::godot {
namespace {

using std::chrono::microseconds;

/// A turn lasts a quarter as long as the game's own part of the frame, so that slow frames do not
/// starve the work.
constexpr int frame_per_turn = 4;
constexpr microseconds shortest_turn(2'000);
constexpr microseconds longest_turn(50'000);

/// The time that all shares have taken. If it counted as the game's, each would make the others'
/// turns longer.
std::atomic<microseconds::rep> shared_time = 0;

microseconds steady_time() {
  return std::chrono::duration_cast<microseconds>(
      std::chrono::steady_clock::now().time_since_epoch());
}

bool threads_allowed() {
  if (!singleton("OS").call("has_feature", {"threads"}).as<bool>()) return false;
  constexpr const char* setting = "ecotone/use_threads";
  const Variant settings = singleton("ProjectSettings");
  return !settings.call("has_setting", {setting}).as<bool>() ||
         settings.call("get_setting_with_override", {setting}).as<bool>();
}

struct TimeShareObject : Object {
  static constexpr const char* godot_name = "EcotoneNativeTimeShare";

  TimeShare share;
};

const Declaration time_share_declaration([] {
  Class<TimeShareObject> share("Internal: does background work where there are no threads.");
  share.static_method("has_threads()", "", [] { return has_threads(); });
  share.method("run(piece)",
               "Calls the callable until it returns false, or this frame's turn is over.",
               [](TimeShareObject& self, const Variant& piece) {
                 self.share.run([&](microseconds) { return piece.call("call").as<bool>(); });
               });
});

}  // namespace

bool has_threads() {
  static const bool answer = threads_allowed();
  return answer;
}

void TimeShare::run(const Piece& piece) {
  const microseconds start = steady_time();
  const microseconds game_time = start - microseconds(shared_time);
  const microseconds frame = game_time - last_turn_.value_or(game_time);
  last_turn_ = game_time;
  const microseconds end = start + std::clamp(frame / frame_per_turn, shortest_turn, longest_turn);
  microseconds now = start;
  for (bool more = true; more && now < end; now = steady_time()) more = piece(end - now);
  shared_time += (now - start).count();
}

}  // namespace ecotone::godot
