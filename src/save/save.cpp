#include "ecotone/save.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <optional>

#include "base/fail.hpp"
#include "base/file.hpp"
#include "ecotone/limits.hpp"
#include "save/archive.hpp"
#include "save/event_bytes.hpp"
#include "save/fog_bytes.hpp"
#include "save/planes.hpp"
#include "state/access.hpp"
#include "state/channels.hpp"
#include "world/known_view.hpp"
#include "world/restore.hpp"

namespace ecotone {
namespace detail::save {
namespace {

constexpr std::string_view world_tag = "WRLD";
constexpr std::string_view input_tag = "INPT";
constexpr std::string_view sources_tag = "SRCS";
constexpr std::string_view events_tag = "EVNT";
constexpr std::string_view overrides_tag = "OVER";
constexpr std::string_view given_inputs_tag = "GIVN";
constexpr std::string_view shifts_tag = "SHFT";
constexpr std::string_view resources_tag = "RSRC";
constexpr std::string_view causes_tag = "CAUS";
constexpr std::string_view variables_tag = "VARS";
constexpr std::string_view tries_tag = "TRYS";

/// The tags of the sections that hold channels, each once.
std::vector<std::string_view> channel_sections() {
  std::vector<std::string_view> tags;
  state::for_each_channel([&](const auto& channel) {
    if (channel.section == state::no_section) return;
    if (std::ranges::count(tags, channel.section) == 0) tags.push_back(channel.section);
  });
  return tags;
}

bool has_state_for(std::string_view section, const state::ChunkState& chunk) {
  bool any = false;
  state::for_each_channel([&](const auto& channel) {
    any = any || (channel.section == section && !channel.entries(chunk).empty());
  });
  return any;
}

void write_chunk(ByteWriter& out, std::string_view section, const state::ChunkState& chunk) {
  if (!has_state_for(section, chunk)) return;
  write_place(out, chunk.chunk);
  state::for_each_channel([&]<class Entry>(const state::Channel<Entry>& channel) {
    if (channel.section != section) return;
    if constexpr (state::Indexed<Entry>) {
      out.natural(channel.entries(chunk).size());
      for (const Entry& entry : channel.entries(chunk)) {
        out.natural(entry.index);
        if constexpr (state::Owned<Entry>) out.integer(entry.owner);
        for (const auto plane : Entry::planes) write_plane(out, entry.*plane);
      }
    } else {
      write_plane(out, chunk.*channel.store);
    }
  });
}

void read_chunk(ByteReader& in, std::string_view section,
                std::map<Chunk, state::ChunkState>& chunks) {
  const Chunk place = read_place(in);
  state::ChunkState& chunk = chunks.try_emplace(place, state::ChunkState{place}).first->second;
  if (has_state_for(section, chunk)) in.refuse("it has a chunk twice");
  state::for_each_channel([&]<class Entry>(const state::Channel<Entry>& channel) {
    if (channel.section != section) return;
    if constexpr (state::Indexed<Entry>) {
      // An entry has at least one plane, of at least a byte for each cell.
      (chunk.*channel.store).resize(in.count(chunk_cells));
      for (Entry& entry : chunk.*channel.store) {
        entry.index = static_cast<std::size_t>(in.natural(UINT32_MAX));
        if constexpr (state::Owned<Entry>) entry.owner = in.integer32();
        for (const auto plane : Entry::planes) read_plane(in, entry.*plane);
      }
    } else {
      read_plane(in, chunk.*channel.store);
    }
  });
  if (!has_state_for(section, chunk)) in.refuse("a chunk holds nothing");
}

void write_input(ByteWriter& out, const Inputs::value_type& input) {
  out.text(input.first);
  out.natural(input.second.size());
  write_cells<float>(out, input.second);
}

void read_input(ByteReader& in, Inputs& inputs) {
  const auto [input, is_new] = inputs.try_emplace(in.text());
  if (!is_new) in.refuse("it has an input twice");
  input->second.resize(in.count(sizeof(float)));
  read_cells<float>(in, input->second);
}

void write_resources(ByteWriter& out, const std::vector<Resource>& resources) {
  out.natural(resources.size());
  for (const auto& [cell, kind] : resources) {
    out.integer(cell.x);
    out.integer(cell.y);
    out.natural(kind);
  }
}

std::vector<Resource> read_resources(ByteReader& in) {
  std::vector<Resource> resources(in.count(3));
  for (Resource& resource : resources) {
    resource.cell.x = in.integer32();
    resource.cell.y = in.integer32();
    resource.kind = static_cast<std::size_t>(in.natural(limits::resources));
  }
  return resources;
}

void write_cause(ByteWriter& out, const state::ChunkState& chunk) {
  if (chunk.cause == state::PushCause::neighbour) return;
  write_place(out, chunk.chunk);
  out.natural(static_cast<std::uint64_t>(chunk.cause));
}

void read_cause(ByteReader& in, std::map<Chunk, state::ChunkState>& chunks) {
  const auto found = chunks.find(read_place(in));
  if (found == chunks.end()) in.refuse("a cause has no chunk");
  constexpr auto last = static_cast<std::uint64_t>(state::PushCause::feedback);
  found->second.cause = static_cast<state::PushCause>(in.natural(last));
}

/// A driven variable follows from the tick and the others, so it is not saved.
void write_variable(ByteWriter& out, const recipe::Variables& variables, std::size_t index,
                    float value) {
  if (variables.driven(index)) return;
  out.natural(index);
  out.fixed(value);
}

void read_variable(ByteReader& in, state::VariableValues& variables) {
  const auto index = static_cast<std::size_t>(in.natural(limits::variables - 1));
  if (!variables.emplace(index, in.fixed<float>()).second) in.refuse("it has a variable twice");
}

void write_override(ByteWriter& out, const recipe::Override& set) {
  out.text(set.text());
  out.flag(set.adds);
}

recipe::Override read_override(ByteReader& in) {
  const std::string text = in.text();
  std::vector<recipe::Override> keys;
  try {
    recipe::record_override(recipe::parse_override(text), {}, keys);
  } catch (const Error& error) {
    in.refuse(error.what());
  }
  if (keys.size() != 1) in.refuse("an override has several keys");
  keys.front().adds = in.flag();
  return keys.front();
}

template <class T, class Key>
std::vector<T> sorted_by(const SharedMap<T>& map, Key key) {
  std::vector<T> items;
  items.reserve(map.size());
  map.for_each([&](const T& item) { items.push_back(item); });
  std::ranges::sort(items, std::less(), key);
  return items;
}

world::WorldParts read_world(ByteReader& in) {
  const std::uint64_t seed = in.natural();
  const std::uint64_t tick = in.natural();
  const std::string text = in.text();
  const auto no_file = [](const std::string& /*path*/) -> std::string {
    fail(ErrorKind::data, "a save needs no other file");
  };
  try {
    return {
        .recipe = Access::recipe(recipe::read_spec(text, "saved recipe", {.read_file = no_file})),
        .seed = seed,
        .tick = tick};
  } catch (const Error& error) {
    fail(ErrorKind::data, "the save's recipe is damaged, or from a newer release of Ecotone: {}",
         error.cause());
  }
}

/// Format 1 does not record which settings and inputs the game chose, so assume that it chose all
/// that it could have: the inputs, the grid, the params, and the usual overrides that agree.
void migrate_format_1(world::WorldParts& parts, std::span<const std::string> usual_overrides) {
  for (const auto& input : parts.inputs) parts.given_inputs.insert(input.first);
  const recipe::TomlNode root = recipe::parse_toml({.text = parts.recipe.text()});
  std::vector<recipe::Override>& overrides = parts.overrides;
  overrides.clear();
  for (const recipe::TomlNode& section : root.children) {
    for (const recipe::TomlNode& entry : section.children) {
      const bool of_grid = entry.key == "size" || entry.key == "grid" || entry.key == "wrap";
      if (section.key == "params" || (section.key == "world" && of_grid))
        overrides.push_back({{section.key, entry.key}, recipe::toml_value(entry)});
    }
  }
  std::vector<recipe::Override> candidates;
  for (const std::string& text : usual_overrides) {
    try {
      // Parsed against an empty recipe, so that each may add its entry, as it could in 0.1.
      recipe::record_override(recipe::parse_override(text), {}, candidates);
    } catch (const Error&) {
      // One that does not parse cannot have made this world.
      continue;
    }
  }
  for (const recipe::Override& set : candidates) {
    const recipe::TomlNode* node = root.find_path(set.path);
    const bool agrees =
        node != nullptr ? recipe::toml_value(*node) == set.value : set.value == "false";
    if (agrees && std::ranges::count(overrides, set.path, &recipe::Override::path) == 0)
      overrides.push_back(set);
  }
}

/// Gives the recipe its overrides and its images. A save holds an image as its decoded cells.
void complete_recipe(world::WorldParts& parts) {
  recipe::Spec spec = Access::compiled(parts.recipe).spec;
  if (spec.images.empty() && parts.overrides.empty()) return;
  spec.overrides = parts.overrides;
  for (recipe::ImageInput& image : spec.images) {
    image.cells = std::make_shared<std::vector<float>>(parts.inputs[image.name]);
    if (!parts.given_inputs.contains(image.name)) parts.inputs.erase(image.name);
  }
  parts.recipe = Access::recipe(std::move(spec));
}

bool read_list(std::string_view tag, ByteReader& in, world::WorldParts& parts) {
  if (tag == input_tag) {
    while (in.left() > 0) read_input(in, parts.inputs);
  } else if (tag == sources_tag) {
    while (in.left() > 0) {
      if (parts.sources.size() == limits::sources) in.refuse("it has too many sources");
      parts.sources.push_back(read_source(in));
    }
  } else if (std::ranges::count(channel_sections(), tag) > 0) {
    while (in.left() > 0) read_chunk(in, tag, parts.chunks);
  } else if (tag == events_tag) {
    while (in.left() > 0) {
      if (parts.queued.size() == limits::queued_events) in.refuse("it has too many events");
      parts.queued.push_back(read_event(in));
    }
  } else if (tag == overrides_tag) {
    while (in.left() > 0) parts.overrides.push_back(read_override(in));
  } else if (tag == given_inputs_tag) {
    while (in.left() > 0) {
      if (!parts.given_inputs.insert(in.text()).second) in.refuse("it names an input twice");
    }
  } else if (tag == shifts_tag) {
    for (std::uint8_t& shift : parts.push_shifts) shift = in.fixed<std::uint8_t>();
  } else if (tag == resources_tag) {
    parts.resources = read_resources(in);
  } else if (tag == tries_tag) {
    const std::uint64_t tries = in.natural();
    if (tries < 1 || tries > limits::tries) in.refuse("its number of tries is impossible");
    parts.tries = static_cast<int>(tries);
  } else if (tag == causes_tag) {
    while (in.left() > 0) read_cause(in, parts.chunks);
  } else if (tag == variables_tag) {
    while (in.left() > 0) read_variable(in, parts.variables);
  } else {
    return read_fog_section(tag, in, parts.fog);
  }
  return true;
}

}  // namespace
}  // namespace detail::save

std::vector<std::byte> save_to_bytes(const WorldView& world) {
  using namespace detail;
  using namespace detail::save;
  const Snapshot moment = world.snapshot();
  const auto now = Access::state(moment);
  detail::world::require_true_world(*now, "be saved");
  const state::Generator& generator = *now->generator;
  const auto chunks = sorted_by(now->chunks, &state::ChunkState::chunk);
  ByteWriter head;
  head.natural(generator.given_seed);
  head.natural(now->tick);
  head.text(generator.recipe.text());

  ArchiveWriter archive;
  archive.add(world_tag, head.bytes());
  add_list(archive, input_tag, generator.inputs, write_input);
  add_list(archive, sources_tag, moment.sources(), write_source);
  for (const std::string_view tag : channel_sections()) {
    add_list(archive, tag, chunks,
             [&](ByteWriter& out, const auto& chunk) { write_chunk(out, tag, chunk); });
  }
  add_list(archive, events_tag, moment.queued_events(), write_event);
  add_fog_sections(archive, *now, *Access::fog(moment));
  add_list(archive, overrides_tag, generator.spec.overrides, write_override);
  add_list(archive, given_inputs_tag, generator.given_inputs,
           [](ByteWriter& out, const std::string& name) { out.text(name); });
  add_list(archive, causes_tag, chunks, write_cause);
  add_list(archive, variables_tag, now->variables, [&](ByteWriter& out, const auto& variable) {
    write_variable(out, generator.compiled.variables, variable.first, variable.second);
  });
  if (now->push_shifts != state::PushShifts{})
    archive.add(shifts_tag, std::as_bytes(std::span(now->push_shifts)));
  if (now->resources) {
    ByteWriter out;
    write_resources(out, now->resources->list);
    archive.add(resources_tag, out.bytes());
  }
  if (generator.tries > 1) {
    ByteWriter out;
    out.natural(static_cast<std::uint64_t>(generator.tries));
    archive.add(tries_tag, out.bytes());
  }
  return archive.finish();
}

StagedSave::StagedSave(const WorldView& world, const std::filesystem::path& file) {
  const std::vector<std::byte> bytes = save_to_bytes(world);
  file_ = std::make_unique<detail::AtomicFile>(file);
  file_->write(bytes);
  file_->finish();
}
StagedSave::StagedSave(StagedSave&&) noexcept = default;
StagedSave& StagedSave::operator=(StagedSave&&) noexcept = default;
StagedSave::~StagedSave() = default;

void StagedSave::commit() {
  if (!file_) detail::fail(ErrorKind::argument, "the save is already committed");
  file_->commit();
  file_.reset();
}

void save(const WorldView& world, const std::filesystem::path& file) {
  StagedSave(world, file).commit();
}

World load_from_bytes(std::span<const std::byte> bytes, const Runtime& runtime,
                      const std::vector<std::string>& usual_overrides) {
  using namespace detail;
  using namespace detail::save;
  std::optional<world::WorldParts> parts;
  const std::uint32_t format = read_archive(bytes, [&](std::string_view tag, ByteReader& in) {
    if ((tag == world_tag) == parts.has_value()) in.refuse("its parts are out of order");
    if (parts) return read_list(tag, in, *parts);
    parts = read_world(in);
    return true;
  });
  if (!parts) fail(ErrorKind::data, "the save is damaged: it holds no world");
  if (format < 2) migrate_format_1(*parts, usual_overrides);
  complete_recipe(*parts);
  return world::world_from(std::move(*parts), runtime);
}

World load(const std::filesystem::path& file, const Runtime& runtime) {
  const std::string bytes = detail::read_file(file, limits::save_bytes);
  try {
    return load_from_bytes(std::as_bytes(std::span(bytes)), runtime);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::data) throw;
    throw Error(error.kind(), error.cause(), {detail::path_to_utf8(file)});
  }
}

}  // namespace ecotone
