#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "grid/plane.hpp"
#include "save/archive.hpp"
#include "save/bytes.hpp"

/// What the sections of a save share.
namespace ecotone::detail::save {

template <class T>
void write_plane(ByteWriter& out, const SharedPlane<T>& plane) {
  out.flag(plane != nullptr);
  if (plane) write_cells<T>(out, plane->cells());
}

template <class T>
void read_plane(ByteReader& in, SharedPlane<T>& plane) {
  if (!in.flag()) return;
  auto cells = new_plane<T>();
  read_cells<T>(in, cells->cells());
  plane = std::move(cells);
}

inline void write_place(ByteWriter& out, Chunk chunk) {
  out.integer(chunk.x);
  out.integer(chunk.y);
}

inline Chunk read_place(ByteReader& in) {
  constexpr std::int64_t furthest = INT32_MAX / chunk_side;
  Chunk chunk;
  chunk.x = static_cast<std::int32_t>(in.integer(-furthest - 1, furthest));
  chunk.y = static_cast<std::int32_t>(in.integer(-furthest - 1, furthest));
  return chunk;
}

/// Cuts a list into sections, so that little of a large world is unpacked at once.
template <class Items, class Write>
void add_list(ArchiveWriter& archive, std::string_view tag, const Items& items, Write write) {
  constexpr std::size_t full_section = std::size_t{4} << 20;
  ByteWriter out;
  for (const auto& item : items) {
    write(out, item);
    if (out.bytes().size() < full_section) continue;
    archive.add(tag, out.bytes());
    out.bytes().clear();
  }
  if (!out.bytes().empty()) archive.add(tag, out.bytes());
}

}  // namespace ecotone::detail::save
