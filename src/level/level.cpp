#include <fmt/format.h>
#include <zstd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "ecotone/level_tools.hpp"
#include "level/cells.hpp"

// A level's bytes are a mark, then those of `encode_events` as one zstd frame. The version and the
// checksum are the events' own.
namespace ecotone {
namespace {

using namespace detail;

constexpr std::array level_mark{std::byte{'E'}, std::byte{'L'}, std::byte{'V'}, std::byte{'L'}};
constexpr std::size_t most_unpacked_bytes = std::size_t{1} << 28;

/// Whether it adds whole steps to a plain list of cells. Sums of those are exact, in any order.
bool is_summable(const Edit& edit) {
  constexpr double largest = 1024;
  return edit.mode == EditMode::add && edit.cells && !edit.cells->empty() && edit.radius == 0 &&
         !edit.along && !edit.end_amount && std::abs(edit.amount) <= largest &&
         std::fmod(edit.amount, ground_step) == 0;
}

std::vector<Event> summed(std::span<const Event> events) {
  std::vector<Event> result;
  std::map<std::string, level::CellMap<double>> sums;
  const auto write_all = [&] {
    for (const auto& [name, amounts] : sums) level::append_additions(result, name, amounts);
    sums.clear();
  };
  for (const Event& event : events) {
    const Edit* edit = std::get_if<Edit>(&event);
    if (edit != nullptr && is_summable(*edit)) {
      // A cell that is listed twice changes once.
      level::CellMap<double> once;
      for (const Cell cell : *edit->cells) once.emplace(cell, edit->amount);
      for (const auto& [cell, amount] : once) sums[edit->name][cell] += amount;
      continue;
    }
    if (edit != nullptr && edit->mode == EditMode::erase && edit->cells && edit->radius == 0) {
      for (const Cell cell : *edit->cells) sums[edit->name].erase(cell);
    } else if (edit != nullptr) {
      level::append_additions(result, edit->name, std::exchange(sums[edit->name], {}));
    }
    // A pulse spreads over the land as the events before it have left it.
    if (std::holds_alternative<Pulse>(event)) write_all();
    result.push_back(event);
  }
  write_all();
  return result;
}

/// Takes what is off the map out of an event's lists, and notes the first such cell.
struct Clipper {
  const Grid& grid;
  std::optional<Cell> outside{};
  /// False once nothing is left, or a cell is off the map that the event cannot do without.
  bool usable = true;

  bool is_outside(Cell cell) {
    if (!grid.finite() || grid.bounds().contains(cell)) return false;
    if (!outside) outside = cell;
    return true;
  }
  bool is_outside(Edge edge) { return is_outside(edge.a) || is_outside(edge.b); }

  void operator()(const Member& /*member*/, const auto& /*value*/) const {}
  void operator()(const Member& /*member*/, Cell& cell) { usable = !is_outside(cell) && usable; }
  template <class Item>
  void operator()(const Member& member, std::vector<Item>& items) {
    if (std::erase_if(items, [&](Item item) { return is_outside(item); }) == 0) return;
    if (items.empty() || member.refers == Refers::route) usable = false;
  }
  void operator()(const Member& member, std::optional<std::vector<Cell>>& cells) {
    if (cells) (*this)(member, *cells);
  }
};

}  // namespace

std::vector<std::byte> encode_level(std::span<const Event> events) {
  const StandardFloats floats;
  std::vector<TimedEvent> timed;
  for (Event& event : summed(events)) timed.push_back({0, std::move(event)});
  if (timed.empty()) return {};
  const std::vector<std::byte> plain = encode_events(timed);
  if (plain.size() > most_unpacked_bytes)
    fail(ErrorKind::limit, "the level is past the limit of {} bytes", most_unpacked_bytes);
  std::vector<std::byte> bytes(level_mark.size() + ZSTD_compressBound(plain.size()));
  std::ranges::copy(level_mark, bytes.begin());
  constexpr int effort = 12;
  const std::size_t size =
      ZSTD_compress(bytes.data() + level_mark.size(), bytes.size() - level_mark.size(),
                    plain.data(), plain.size(), effort);
  if (ZSTD_isError(size) != 0)
    fail(ErrorKind::limit, "cannot compress the level: {}", ZSTD_getErrorName(size));
  bytes.resize(level_mark.size() + size);
  return bytes;
}

std::vector<Event> decode_level(std::span<const std::byte> bytes) {
  if (bytes.empty()) return {};
  if (bytes.size() < level_mark.size() ||
      !std::ranges::equal(bytes.first(level_mark.size()), level_mark)) {
    fail(ErrorKind::data, "these bytes are not a level");
  }
  const std::span<const std::byte> frame = bytes.subspan(level_mark.size());
  // The codes for an error and for an unknown size are past the limit too.
  const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > most_unpacked_bytes) fail(ErrorKind::data, "the level is damaged");
  std::vector<std::byte> plain(static_cast<std::size_t>(size));
  if (ZSTD_decompress(plain.data(), plain.size(), frame.data(), frame.size()) != size)
    fail(ErrorKind::data, "the level is damaged");
  std::vector<Event> events;
  for (TimedEvent& timed : decode_events(plain)) events.push_back(std::move(timed.event));
  return events;
}

std::vector<std::string> queue_level(World& world, std::span<const Event> events) {
  const Grid grid = world.grid();
  std::vector<std::string> causes;
  Clipper clipper{grid};
  for (Event event : events) {
    clipper.usable = true;
    visit_members(event, clipper);
    try {
      if (clipper.usable) world.queue(std::move(event));
    } catch (const Error& error) {
      if (std::ranges::count(causes, error.cause()) == 0) causes.push_back(error.cause());
    }
  }
  if (const std::optional<Cell> cell = clipper.outside) {
    causes.push_back(fmt::format("the cell {},{} is off the {} x {} map", cell->x, cell->y,
                                 grid.size().width, grid.size().height));
  }
  return causes;
}

}  // namespace ecotone
