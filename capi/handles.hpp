#pragma once

#include <memory>
#include <variant>

#include "boundary.hpp"
#include "ecotone/ecotone.hpp"

namespace ecotone::c {

/// Begins every handle, because most foreign callers hold them all as one type of pointer.
enum class Tag : std::uint32_t {
  recipe = 0xec070001,
  world,
  events,
  changes,
  mesh,
  pathfinder,
  flow_field,
  patch_preview,
  scene,
  scene_update,
  cell_data,
  provinces,
};

template <Tag Kind, class Value>
struct Handle {
  static constexpr Tag own_tag = Kind;
  Tag tag = Kind;
  /// Filled after the handle is allocated, so that a step never succeeds and then loses its result.
  std::optional<Value> value{};
};

struct EventList {
  std::vector<TimedEvent> events{};
  bool timed = true;
};

struct AnyMesh {
  /// Water and navigation meshes keep their origin, positions and indices here too.
  GroundMesh ground{};
  std::vector<float> depths{};
  std::vector<NavigationLink> links{};
};

}  // namespace ecotone::c

struct ecotone_recipe : ecotone::c::Handle<ecotone::c::Tag::recipe, ecotone::Recipe> {};
struct ecotone_world
    : ecotone::c::Handle<ecotone::c::Tag::world, std::variant<ecotone::World, ecotone::Snapshot>> {
};
struct ecotone_events : ecotone::c::Handle<ecotone::c::Tag::events, ecotone::c::EventList> {};
struct ecotone_changes : ecotone::c::Handle<ecotone::c::Tag::changes, ecotone::Changes> {};
struct ecotone_mesh : ecotone::c::Handle<ecotone::c::Tag::mesh, ecotone::c::AnyMesh> {};
struct ecotone_pathfinder : ecotone::c::Handle<ecotone::c::Tag::pathfinder, ecotone::Pathfinder> {};
struct ecotone_flow_field : ecotone::c::Handle<ecotone::c::Tag::flow_field, ecotone::FlowField> {};
struct ecotone_cell_data : ecotone::c::Handle<ecotone::c::Tag::cell_data, ecotone::Data> {};
struct ecotone_provinces
    : ecotone::c::Handle<ecotone::c::Tag::provinces, std::vector<ecotone::Province>> {};
struct ecotone_patch_preview
    : ecotone::c::Handle<ecotone::c::Tag::patch_preview, ecotone::PatchPreview> {};

namespace ecotone::c {

template <class H>
bool is_own_kind(const H* handle) {
  Tag tag{};
  std::memcpy(&tag, static_cast<const void*>(handle), sizeof tag);
  return tag == H::own_tag;
}

template <class H>
auto& held(H* handle, const char* name) {
  if (!is_own_kind(&required(handle, name)))
    refuse(std::string(name) + " is the wrong kind of handle");
  return *handle->value;
}

inline const WorldView& view_of(const ecotone_world* world, const char* name = "world") {
  return *std::visit([](const WorldView& view) { return &view; }, held(world, name));
}

template <class H>
auto& living(H* world) {
  auto* live = std::get_if<World>(&held(world, "world"));
  if (live == nullptr) refuse("this needs a living world, not a snapshot");
  return *live;
}

/// Gives the caller a handle to what `make` returns.
template <class H, class Make>
ecotone_status create(H** out, const char* name, const Make& make) noexcept {
  return guarded([&] {
    required(out, name) = nullptr;
    auto handle = std::make_unique<std::remove_const_t<H>>();
    handle->value.emplace(make());
    *out = handle.release();
  });
}

/// Runs `change`, and hands over the changes that it returns, if any, to a caller who wants them.
template <class Change>
ecotone_status changing(ecotone_world* world, ecotone_changes** out, const Change& change) {
  if (out == nullptr) return guarded([&] { change(living(world)); });
  return guarded([&] {
    *out = nullptr;
    World& live = living(world);
    auto handle = std::make_unique<ecotone_changes>();
    handle->value = change(live);
    if (handle->value) *out = handle.release();
  });
}

template <class H>
void destroy(const H* handle) noexcept {
  if (handle != nullptr && is_own_kind(handle)) delete handle;
}

}  // namespace ecotone::c
