#include "recipe/sections.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "base/fail.hpp"
#include "base/hash.hpp"
#include "ecotone/limits.hpp"
#include "recipe/data.hpp"
#include "recipe/palette.hpp"

namespace ecotone::detail::recipe {
namespace {

constexpr Bounds rate{0, 1};
constexpr Bounds length{0, 1e6};

constexpr Bounds up_to_limit(double low, double limit) { return {low, limit, ErrorKind::limit}; }

std::uint64_t as_seed(const TomlNode& node) {
  constexpr double exact_doubles = 0x1p53;
  const auto* real = std::get_if<double>(&node.value);
  const bool exact = real != nullptr && *real <= exact_doubles;
  const std::string digits = node.text() ? *node.text()
                             : exact     ? fmt::format("{}", *real)
                                         : toml_value(node);
  std::uint64_t seed = 0;
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, seed);
  if (error != std::errc() || stop != end) {
    refuse_type(node, "seed", fmt::format("a whole number from 0 to {}", UINT64_MAX));
  }
  return seed;
}

Grid as_grid(const TomlNode& world, GridShape shape, Wrap wrap) {
  const TomlNode* size = world.find("size");
  if (size == nullptr) {
    refuse_key(world, R"(a recipe needs [world] with size = [width, height] or size = "infinite")");
  }
  if (size->text() != nullptr && *size->text() == "infinite") {
    if (wrap == Wrap::none) return Grid(shape);
    refuse_value(*size, R"(an infinite world cannot wrap; set wrap = "none" too)");
  }
  if (!size->is_array() || size->children.size() != 2) {
    refuse_type(*size, "size", R"([width, height] or "infinite")");
  }
  const auto side = [&](std::size_t axis) {
    return static_cast<std::int32_t>(
        as_whole(size->children[axis], "size", up_to_limit(1, limits::map_side)));
  };
  const Size sides{side(0), side(1)};
  try {
    return {shape, sides, wrap};
  } catch (const Error& error) {
    const ErrorKind kind = error.kind() == ErrorKind::limit ? ErrorKind::limit : ErrorKind::text;
    throw Error(kind, error.cause(), size->where());
  }
}

/// A table of names and numbers, such as `tiles`.
std::span<const TomlNode> as_amounts(const TomlNode* table, std::string_view what) {
  if (table == nullptr) return {};
  if (!table->is_table()) refuse_type(*table, table->key, "a table like { name = 1 }");
  for (const TomlNode& entry : table->children) {
    if (entry.key.empty()) refuse_key(entry, "a name cannot be empty");
    if (entry.is_false()) refuse_removal(entry, what, *table);
  }
  return table->children;
}

/// Adds an entry under the section's name, in a colour that those before it do not have.
template <class Info>
Info& add_colored(std::vector<Info>& entries, Section& section) {
  std::vector<Color> taken;
  taken.reserve(entries.size());
  for (const Info& entry : entries) taken.push_back(entry.color);
  Info& entry = entries.emplace_back(Info{.name = section.table().key});
  entry.color = default_color(entry.name, taken);
  section.color("color", entry.color);
  return entry;
}

void read_world(Section& section, Spec& spec) {
  GridShape shape = GridShape::hex;
  Wrap wrap = Wrap::none;
  section.choice("grid", shape, {"hex", "hex-flat", "square"});
  section.take("size");
  section.choice("wrap", wrap, {"none", "x", "xy"});
  if (const TomlNode* seed = section.take("seed")) spec.seed = as_seed(*seed);
  section.whole("settle", spec.settle, up_to_limit(0, limits::settle));
  section.whole("max_live_chunks", spec.max_live_chunks, {1, 1e6});
  section.refuse_unknown_keys();
  spec.grid = as_grid(section.table(), shape, wrap);
  section.note("size", hash_of(spec.grid.size().width, spec.grid.size().height));
}

void read_param(Section& section, Spec& spec) {
  const TomlNode& node = section.table();
  spec.params.push_back({node.key, as_number(node, node.key)});
  section.note("value", hash_number(spec.params.back().value));
}

void read_noise(Section& section, Spec& spec) {
  noise::NoiseSettings& noise =
      spec.noises.emplace_back(noise::NoiseSettings{.name = section.table().key});
  section.choice("kind", noise.kind, {"gradient", "simplex", "cellular"});
  section.choice("fractal", noise.fractal, {"fbm", "ridged"});
  section.number("wavelength", noise.wavelength, {0.01, 1e9});
  section.whole("octaves", noise.octaves, up_to_limit(1, limits::octaves));
  section.number("gain", noise.gain, {0, 4});
  section.number("lacunarity", noise.lacunarity, {1, 16});
  section.number("warp", noise.warp, length);
}

void read_input(Section& section, Spec& spec) {
  if (!spec.grid.finite()) refuse_key(section.table(), "an infinite world cannot have inputs");
  spec.inputs.push_back(section.table().key);
  read_input_keys(section, spec);
}

void read_field(Section& section, Spec& spec) {
  spec.fields.push_back({section.table().key, as_formula(section.table())});
  section.note("value", hash_formula(spec.fields.back().formula));
}

void read_influence(Section& section, Spec& spec) {
  constexpr double most_spread = 0.9;
  LayerInfo& layer = spec.layers.emplace_back(LayerInfo{.name = section.table().key});
  section.formula("base", layer.base);
  section.interval("range", layer.min, layer.max);
  section.number("rise", layer.rise, rate);
  section.number("fade", layer.fade, rate);
  section.number("spread", layer.spread, rate);
  section.formula("resistance", layer.resistance);
  section.formula("blocked", layer.blocked);
  section.formula("feed", layer.feed);
  section.whole("owners", layer.owners, up_to_limit(0, limits::owners));
  section.number("claim", layer.claim, {0, std::ldexp(64.0, most_push_shift(layer))});
  section.whole("every", layer.every, {1, 1e6});

  const TomlNode& table = section.table();
  if (layer.min == layer.max) {
    refuse_type(*table.find("range"), "range", "two different numbers, as [lowest, highest]");
  }
  if (layer.spread > most_spread) {
    refuse_value(*table.find("spread"), "a layer with 'spread' above 0.9 would never come to rest");
  }
  if (layer.fade == 0 && layer.spread > 0) {
    refuse_value(*table.find("fade"),
                 "a layer with fade = 0 and any 'spread' would never come to rest");
  }
}

void read_source(Section& section, Spec& spec) {
  SourceInfo& source = spec.sources.emplace_back(SourceInfo{.name = section.table().key});
  section.number("radius", source.radius, up_to_limit(0, limits::radius));
  section.choice("falloff", source.falloff, falloff_names());
  const std::vector<std::string> layers = names_of(spec.layers);
  for (const TomlNode& entry : as_amounts(section.take("emits"), "emitted influence")) {
    const auto layer = std::ranges::find(layers, entry.key);
    if (layer == layers.end()) refuse_key(entry, unknown("influence", entry.key, layers));
    const auto index = static_cast<std::size_t>(layer - layers.begin());
    const double most = largest_emission(spec.layers[index]);
    const double amount = as_number(entry, entry.key, up_to_limit(-most, most));
    source.emits.push_back({index, amount});
    section.note("emits", hash_text(entry.key, hash_number(amount)));
  }
}

void read_tiles(Section& section, std::vector<TileInfo>& tiles) {
  const TomlNode* table = section.take("tiles");
  for (const TomlNode& entry : as_amounts(table, "tile")) {
    tiles.push_back({entry.key, as_number(entry, entry.key, {0, 1e9})});
    section.note("tiles", hash_text(entry.key, hash_number(tiles.back().weight) + tiles.size()));
  }
  const auto can_appear = [](const TileInfo& tile) { return tile.weight > 0; };
  if (!tiles.empty() && std::ranges::none_of(tiles, can_appear)) {
    refuse_value(*table, "at least one of the 'tiles' needs a weight above 0");
  }
}

void read_biome(Section& section, Spec& spec) {
  BiomeInfo& biome = add_colored(spec.biomes, section);
  section.number("priority", biome.priority);
  section.formula("when", biome.when);
  section.boolean("cliff", biome.cliff);
  read_tiles(section, biome.tiles);
  if (const TomlNode* data = section.take("data")) {
    if (!data->is_table()) refuse_type(*data, "data", "a table like { food = 3 }");
    biome.data = as_data(*data);
    if (!data->children.empty()) section.note("data", hash_data(*data));
  }
}

void read_material(Section& section, Spec& spec) {
  MaterialInfo& material = add_colored(spec.materials, section);
  section.formula("weight", material.weight);
  section.choice(
      "pattern", material.pattern,
      {"plain", "grass", "sand", "dirt", "mud", "rock", "snow", "ice", "forest", "field"});
}

void read_scatter(Section& section, Spec& spec) {
  ScatterInfo& scatter = add_colored(spec.scatters, section);
  section.formula("density", scatter.density);
  section.choice(
      "shape", scatter.shape,
      {"tree", "conifer", "palm", "dead_tree", "bush", "cactus", "rock", "mountain", "house"});
  section.interval("scale", scatter.min_scale, scatter.max_scale, {0.001, 1000});
}

void read_surface(Section& section, Spec& spec) {
  SurfaceInfo& surface = spec.surface;
  section.formula("height", surface.height);
  section.formula("water_level", surface.water_level);
  section.color("shallow_color", surface.shallow_color);
  section.color("deep_color", surface.deep_color);
  if (const TomlNode* height = section.take("cliff_height")) {
    surface.cliff_height = static_cast<float>(as_number(*height, "cliff_height", length));
    section.note("cliff_height", hash_number(*surface.cliff_height));
  }
  if (const TomlNode* material = section.take("cliff_material")) {
    surface.cliff_material = as_choice(*material, "material", names_of(spec.materials));
    section.note("cliff_material", *surface.cliff_material);
  }
  section.number("terrace", surface.terrace, length);
  section.formula("river", surface.river);
  section.formula("downstream_x", surface.downstream_x);
  section.formula("downstream_y", surface.downstream_y);
}

void read_movement(Section& section, Spec& spec) {
  MovementInfo& movement = spec.movements.emplace_back(MovementInfo{.name = section.table().key});
  section.formula("cost", movement.cost);
  section.formula("blocked", movement.blocked);
  section.boolean("blocked_by_cliffs", movement.blocked_by_cliffs);
  section.formula("road", movement.road);
  section.formula("road_cost", movement.road_cost);
  section.formula("river", movement.river);
  section.formula("river_cost", movement.river_cost);
}

void read_sight(Section& section, Spec& spec) {
  section.formula("obstacle", spec.sight.obstacle);
  section.number("eye_height", spec.sight.eye_height, length);
}

void read_resource(Section& section, Spec& spec) {
  ResourceInfo& resource = add_colored(spec.resources, section);
  section.formula("weight", resource.weight);
  section.whole("count", resource.count, up_to_limit(0, limits::resource_count));
  section.number("spacing", resource.spacing, length);
  if (const TomlNode* source = section.take("source")) {
    resource.source = as_choice(*source, "source", names_of(spec.sources));
    section.note("source", *resource.source);
  }
}

void read_starts(Section& section, Spec& spec) {
  StartsInfo& starts = spec.starts;
  section.formula("where", starts.where);
  section.formula("score", starts.score);
  section.whole("radius", starts.radius, up_to_limit(0, limits::radius));
  section.number("fairness", starts.fairness, rate);
  if (const TomlNode* spacing = section.take("spacing")) {
    starts.spacing = as_number(*spacing, "spacing", length);
    section.note("spacing", hash_number(*starts.spacing));
  }
  if (const TomlNode* margin = section.take("margin")) {
    starts.margin = static_cast<int>(as_whole(*margin, "margin", length));
    section.note("margin", hash_number(*starts.margin));
  }
  if (const TomlNode* movement = section.take("connected_by")) {
    starts.connected_by = as_choice(*movement, "movement", names_of(spec.movements));
    section.note("connected_by", *starts.connected_by);
  }
}

}  // namespace

std::span<const SectionKind> section_kinds() {
  using enum SectionKind::Shape;
  static constexpr auto kinds = std::to_array<SectionKind>({
      {"world", "world", single, read_world},
      {"params", "param", values, read_param, limits::values, true},
      {"noise", "noise", tables, read_noise, limits::values, true},
      {"input", "input", tables, read_input, limits::values, true},
      {"fields", "field", values, read_field, limits::values, true},
      {"influence", "influence", tables, read_influence, limits::layers, true},
      {"source", "source", tables, read_source},
      {"biome", "biome", tables, read_biome, limits::biomes},
      {"material", "material", tables, read_material, limits::materials},
      {"scatter", "scatter", tables, read_scatter, limits::scatters},
      {"surface", "surface", single, read_surface},
      {"movement", "movement", tables, read_movement},
      {"sight", "sight", single, read_sight},
      {"resource", "resource", tables, read_resource, limits::resources},
      {"starts", "starts", single, read_starts},
  });
  return kinds;
}

std::vector<std::string> falloff_names() { return {"constant", "linear", "quadratic", "smooth"}; }

}  // namespace ecotone::detail::recipe
