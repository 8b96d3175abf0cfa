#pragma once

#include "ecotone.h"
#include "ecotone/event.hpp"

/// Between the library's events and the one C struct that holds any of them.
namespace ecotone::c {

/// `theirs` is what `read_struct` returned.
[[nodiscard]] Event event_of(const ecotone_event& theirs);

/// Fills the caller's struct. Its text and cells point into the event.
void write_event(const TimedEvent& timed, bool has_tick, ecotone_event* theirs);

}  // namespace ecotone::c
