#pragma once

#include <string_view>

#include "save/archive.hpp"
#include "world/restore_fog.hpp"

/// The sections of a save that hold the fog of war.
namespace ecotone::detail::save {

void add_fog_sections(ArchiveWriter& archive, const state::State& state, const state::Fog& fog);

/// Returns false if the tag is not one of theirs.
[[nodiscard]] bool read_fog_section(std::string_view tag, ByteReader& in, world::SavedFog& fog);

}  // namespace ecotone::detail::save
