#pragma once

#include <span>
#include <vector>

#include "ecotone/event.hpp"
#include "save/bytes.hpp"

namespace ecotone::detail {

void write_source(ByteWriter& out, const AddSource& source);
[[nodiscard]] AddSource read_source(ByteReader& in);

void write_events(ByteWriter& out, std::span<const TimedEvent> events);
/// Whether they fit a world is for that world to say.
[[nodiscard]] std::vector<TimedEvent> read_events(ByteReader& in);

}  // namespace ecotone::detail
