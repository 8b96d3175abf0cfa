#pragma once

#include "ecotone/event.hpp"
#include "save/bytes.hpp"

namespace ecotone::detail::save {

void write_source(ByteWriter& out, const AddSource& source);
[[nodiscard]] AddSource read_source(ByteReader& in);

void write_event(ByteWriter& out, const TimedEvent& timed);
/// Checks only the encoding. The world checks names and ranges when the event is queued.
[[nodiscard]] TimedEvent read_event(ByteReader& in);

}  // namespace ecotone::detail::save
