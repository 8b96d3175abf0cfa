// The table of sections and keys. `keys.hpp` describes it, and `key_rows.hpp` its notation.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <iterator>
#include <utility>

#include "base/fail.hpp"
#include "base/hash.hpp"
#include "ecotone/limits.hpp"
#include "recipe/edge_keys.hpp"
#include "recipe/editor_keys.hpp"
#include "recipe/input_keys.hpp"
#include "recipe/shared_keys.hpp"
#include "recipe/strategy_keys.hpp"

namespace ecotone {
template <>
inline constexpr auto enum_names<detail::noise::NoiseKind> =
    name_list("gradient", "simplex", "cellular");
template <>
inline constexpr auto enum_names<detail::noise::Fractal> = name_list("fbm", "ridged");
template <>
inline constexpr auto enum_names<detail::noise::Units> = name_list("cells", "map");
}  // namespace ecotone

namespace ecotone::detail::recipe::key_rows {
namespace {

using noise::NoiseSettings;

// [world]

void read_seed(const KeyInput& input, Spec& spec) {
  constexpr double exact_doubles = 0x1p53;
  const TomlNode& node = input.node;
  const auto* real = std::get_if<double>(&node.value);
  const bool exact = real != nullptr && *real <= exact_doubles;
  const std::string digits = node.text() ? *node.text()
                             : exact     ? fmt::format("{}", *real)
                                         : toml_value(node);
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, spec.seed);
  if (error != std::errc() || stop != end) {
    refuse_type(node, node.key, fmt::format("a whole number from 0 to {}", UINT64_MAX));
  }
}

Grid as_grid(const TomlNode& size, GridShape shape, Wrap wrap) {
  if (size.text() != nullptr && *size.text() == "infinite") {
    if (wrap == Wrap::none) return Grid(shape);
    refuse_value(size, R"(an infinite world cannot wrap; set wrap = "none" too)");
  }
  const Size sides = as_size(size, R"([width, height] or "infinite")");
  try {
    return {shape, sides, wrap};
  } catch (const Error& error) {
    const ErrorKind kind = error.kind() == ErrorKind::limit ? ErrorKind::limit : ErrorKind::text;
    throw Error(kind, error.cause(), size.where());
  }
}

void finish_world(Section& section, Spec& spec) {
  const TomlNode* size = section.table().find("size");
  if (size == nullptr) {
    refuse_key(section.table(),
               R"(a recipe needs [world] with size = [width, height] or size = "infinite")");
  }
  spec.grid = as_grid(*size, spec.grid_shape, spec.grid_wrap);
  section.note("size", hash_of(spec.grid.size().width, spec.grid.size().height));
  try {
    spec.symmetry = MapSymmetry(spec.grid, spec.symmetry_kind);
  } catch (const Error& error) {
    refuse_value(*section.table().find("symmetry"), error.cause());
  }
}

constexpr std::string_view size_schema =
    R"("type": ["array", "string", "boolean"], "pattern": "^infinite$", "minItems": 2, )"
    R"("maxItems": 2, "items": {"type": "number", "multipleOf": 1$bounds})";
constexpr std::string_view seed_schema =
    R"("default": 0, "type": ["number", "string", "boolean"], "minimum": 0, "multipleOf": 1, )"
    R"("pattern": "^[0-9]+$")";

constexpr Key<Spec> world_keys[] = {
    {"grid", choice<&Spec::grid_shape>, "The cells: pointy-top hexes, flat-top hexes or squares."},
    {"size", read_last<Spec>(size_schema, side_bounds),
     R"([width, height] in cells, or "infinite".)"},
    {"wrap", choice<&Spec::grid_wrap>, "The directions in which a finite map wraps."},
    {"symmetry", choice<&Spec::symmetry_kind>, "Which cells of the generated map are equal."},
    {"tries", whole<&Spec::tries>(up_to_limit(1, limits::tries)),
     "The most maps that one seed may make to meet [require]."},
    {"seed", custom<read_seed>(seed_schema),
     "A whole number below 2^64. From 2^63 up, write it as text."},
    {"settle", whole<&Spec::settle>(up_to_limit(0, limits::settle)),
     "Ticks that a new biome must keep winning before a cell changes to it."},
    {"max_live_chunks", whole<&Spec::max_live_chunks>({1, 1e6}),
     "The most 64 x 64 chunks of an infinite world that a feed may spread to by itself."},
};

// [params], [fields] and [noise.NAME]

constexpr Key<ParamInfo> param_keys[] = {
    {"value", number<&ParamInfo::value>(), "A param.", required}};
constexpr Key<FieldSpec> field_keys[] = {
    {"value", formula<&FieldSpec::formula>, "A field.", required | compiled}};

constexpr Key<NoiseSettings> noise_keys[] = {
    {"kind", choice<&NoiseSettings::kind>, "The basic pattern."},
    {"fractal", choice<&NoiseSettings::fractal>, "How octaves combine."},
    {"wavelength", number<&NoiseSettings::wavelength>({0.01, 1e9}),
     "The size of its features, in cells.", defining},
    {"octaves", whole<&NoiseSettings::octaves>(up_to_limit(1, limits::octaves)),
     "Layers of finer detail."},
    {"gain", number<&NoiseSettings::gain>({0, 4}),
     "Each octave's amplitude relative to the one before."},
    {"lacunarity", number<&NoiseSettings::lacunarity>({1, 16}),
     "Each octave's frequency relative to the one before."},
    {"warp", number<&NoiseSettings::warp>(length),
     "Roughly the furthest that a sample is displaced, in cells."},
    {"units", choice<&NoiseSettings::units>,
     "With \"map\", 'wavelength' and 'warp' are fractions of the map's side."},
};

void finish_noise(Section& section, Spec& spec) {
  if (spec.grid.finite() || spec.noises.back().units == noise::Units::cells) return;
  refuse_value(*section.table().find("units"), "an infinite world has no size to measure noise by");
}

constexpr Key<FieldSpec> requirement_keys[] = {
    {"value", formula<&FieldSpec::formula>, "A requirement.", required | compiled}};

// [influence.NAME]

void check_spread(const KeyInput& input, const LayerInfo& layer) {
  const double spread = as_number(input.node, input.node.key, fraction);
  if (spread > input.key.bounds.high) {
    refuse_value(input.node, "a layer with 'spread' above 0.9 would never come to rest");
  }
  if (layer.fade == 0 && spread > 0) {
    refuse_value(*input.section.table().find("fade"),
                 "a layer with fade = 0 and any 'spread' would never come to rest");
  }
}

/// Its upper bound depends on `range`.
void check_claim(const KeyInput& input, const LayerInfo& layer) {
  (void)as_number(input.node, input.node.key, {0, std::ldexp(64.0, most_push_shift(layer))});
}

constexpr Key<LayerInfo> layer_keys[] = {
    {"base", formula<&LayerInfo::base>, "The value with no push.", defining | compiled},
    {"range", interval<&LayerInfo::min, &LayerInfo::max>({"min", "max"}),
     "The lowest and highest value.", distinct_ends},
    {"rise", number<&LayerInfo::rise>(fraction),
     "The fraction of the gap to its target that a growing push closes each tick."},
    {"fade", number<&LayerInfo::fade>(fraction),
     "The same as 'rise' for a shrinking push. With 0, the push is permanent."},
    {"spread", with_read<check_spread>(number<&LayerInfo::spread>({0, 0.9})),
     "The fraction of the gap to its neighbours' mean that the push closes each tick."},
    {"resistance", formula<&LayerInfo::resistance>,
     "How much of a source's radius it costs to enter the cell.", compiled},
    {"blocked", formula<&LayerInfo::blocked>, "Cells that influence cannot enter.", compiled},
    {"feed", formula<&LayerInfo::feed>,
     "A push from the land itself, where it differs from its value at generation.", compiled},
    {"owners", whole<&LayerInfo::owners>(up_to_limit(0, limits::owners)),
     "How many factions compete for the layer."},
    {"claim", with_read<check_claim>(number<&LayerInfo::claim>({0})),
     "The push at which a faction owns a cell: up to 64, or 64 times a range beyond 16."},
    {"every", whole<&LayerInfo::every>({1, 1e6}),
     "The layer updates on ticks that are a multiple of this."},
    {"barriers", barrier_list<LayerInfo>(), R"(The kinds of edge that it cannot cross: ["wall"].)"},
};

// [variables]

void finish_variable(Section& section, Spec& /*spec*/) {
  const TomlNode& table = section.table();
  if (table.find("value") != nullptr) return;
  refuse_key(table, fmt::format("the variable '{}' needs a 'value'", table.key));
}

constexpr Key<VariableInfo> variable_keys[] = {
    {"value", formula<&VariableInfo::value>,
     "The value at the start. If it reads 'tick' or another variable, the value at every tick.",
     required | compiled},
    {"every", whole<&VariableInfo::every>({1, 1e6}),
     "'tick' is rounded down to a multiple of this, so that the value changes less often."},
};

// [source.NAME], [biome.NAME] and [class.CLASS.MEMBER]

constexpr std::string_view amounts_schema =
    R"("type": ["object", "boolean"], "additionalProperties": )"
    R"({"type": ["number", "boolean"], "not": {"enum": [true]}$bounds})";

/// A table of names and numbers, such as `tiles`.
std::span<const TomlNode> as_amounts(const TomlNode& table, std::string_view what) {
  if (!table.is_table()) refuse_type(table, table.key, "a table like { name = 1 }");
  for (const TomlNode& entry : table.children) {
    if (entry.key.empty()) refuse_key(entry, "a name cannot be empty");
    if (entry.is_false()) refuse_removal(entry, what, table);
  }
  return table.children;
}

void read_emits(const KeyInput& input, SourceInfo& source) {
  const std::vector<std::string> layers = names_of(input.spec.layers);
  for (const TomlNode& entry : as_amounts(input.node, "emitted influence")) {
    const auto layer = std::ranges::find(layers, entry.key);
    if (layer == layers.end()) refuse_key(entry, unknown("influence", entry.key, layers));
    const auto index = static_cast<std::size_t>(layer - layers.begin());
    const double most = largest_emission(input.spec.layers[index]);
    const double amount = as_number(entry, entry.key, up_to_limit(-most, most));
    source.emits.push_back({index, amount});
    input.section.note(input.key.name, hash_text(entry.key, hash_number(amount)));
  }
}

Data get_emits(const SourceInfo& source, const Spec& spec) {
  Data::Table amounts;
  for (const auto& [layer, amount] : source.emits)
    amounts.emplace_back(spec.layers[layer].name, Data{amount});
  return {std::move(amounts)};
}

constexpr Key<SourceInfo> source_keys[] = {
    {"radius", number<&SourceInfo::radius>(up_to_limit(0, limits::radius)),
     "Its reach, in cells of resistance 1."},
    {"falloff", choice<&SourceInfo::falloff>, "How it weakens towards the edge of its reach."},
    {"emits", custom<read_emits, get_emits>(amounts_schema, {}, "influence"),
     "An amount for each influence: { civilization = 1 }.", defining},
    {"clears", number<&SourceInfo::clears>(up_to_limit(0, limits::radius)),
     "While it stands, no scatter does within this distance of its cells."},
};

void read_tiles(const KeyInput& input, BiomeInfo& biome) {
  std::vector<TileInfo>& tiles = biome.tiles;
  for (const TomlNode& entry : as_amounts(input.node, "tile")) {
    tiles.push_back({entry.key, as_number(entry, entry.key, input.key.bounds)});
    input.section.note(input.key.name,
                       hash_text(entry.key, hash_number(tiles.back().weight) + tiles.size()));
  }
  const auto can_appear = [](const TileInfo& tile) { return tile.weight > 0; };
  if (!tiles.empty() && std::ranges::none_of(tiles, can_appear)) {
    refuse_value(input.node, "at least one of the 'tiles' needs a weight above 0");
  }
}

Data get_tiles(const BiomeInfo& biome, const Spec& /*spec*/) {
  Data::Table weights;
  for (const TileInfo& tile : biome.tiles) weights.emplace_back(tile.name, Data{tile.weight});
  return {std::move(weights)};
}

constexpr Key<BiomeInfo> biome_keys[] = {
    entry_color<BiomeInfo>,
    {"priority", number<&BiomeInfo::priority>(),
     "Of the rules that are true, the highest wins. Ties go to the one written first."},
    {"when", formula<&BiomeInfo::when>, "Where it can be.", defining | compiled | keeps_false},
    {"cliff", boolean<&BiomeInfo::cliff>,
     "Any height difference along its border is drawn as a cliff."},
    {"tiles", custom<read_tiles, get_tiles>(amounts_schema, {0, 1e9}),
     "Tiles to choose from, with weights: { wheat = 3, barley = 1 }."},
    entry_data<BiomeInfo>,
};

SectionLayout class_layout() {
  const auto add_class = [](Spec& spec, const std::string& name) {
    spec.classes.push_back({name});
  };
  const auto add = [](Spec& spec, const std::string& name) -> void* {
    return &spec.classes.back().members.emplace_back(BiomeInfo{.name = name});
  };
  const auto entries = [](const Spec& spec) {
    std::vector<SectionLayout::Entry> all;
    for (const ClassInfo& group : spec.classes) {
      for (const BiomeInfo& info : group.members) all.push_back({info.name, &info, group.name});
    }
    return all;
  };
  std::vector<KeySpec> keys(std::begin(biome_keys), std::end(biome_keys));
  std::erase_if(keys, [](const KeySpec& key) { return key.name == "cliff"; });
  return {SectionShape::groups, std::move(keys), add, entries, add_class};
}

// What is drawn

constexpr Key<MaterialInfo> material_keys[] = {
    entry_color<MaterialInfo>,
    {"weight", formula<&MaterialInfo::weight>, "Its strength in a cell.", defining | compiled},
    {"pattern", choice<&MaterialInfo::pattern>, "Its built-in texture."},
};

constexpr Key<ScatterInfo> scatter_keys[] = {
    entry_color<ScatterInfo>,
    {"density", formula<&ScatterInfo::density>, "The expected number of items in a cell.",
     defining | compiled},
    {"shape", choice<&ScatterInfo::shape>, "Its built-in model."},
    {"scale",
     interval<&ScatterInfo::min_scale, &ScatterInfo::max_scale>({"min_scale", "max_scale"},
                                                                {0.001, 1000}),
     "The scale of the smallest and largest item, or one number."},
    {"centered", boolean<&ScatterInfo::centered>,
     "A cell's first item stands at its centre, and is not turned."},
};

constexpr Key<SurfaceInfo> surface_keys[] = {
    {"height", formula<&SurfaceInfo::height>, "The height of the ground.", compiled},
    {"water_level", formula<&SurfaceInfo::water_level>,
     "Water covers the ground wherever this is above 'height'.", compiled},
    {"shallow_color", color<&SurfaceInfo::shallow_color>, "The colour of shallow water."},
    {"deep_color", color<&SurfaceInfo::deep_color>, "The colour of deep water."},
    {"cliff_height", number<&SurfaceInfo::cliff_height>(length),
     "Neighbours whose heights differ by more than this meet in a cliff."},
    {"cliff_material", reference<&SurfaceInfo::cliff_material>("material"),
     "The material that cliffs show."},
    {"terrace", number<&SurfaceInfo::terrace>(length),
     "The height of one terrace; 0 for smooth slopes."},
    {"river", formula<&SurfaceInfo::river>,
     "The width, in cells up to 1, of a river from this cell to the cell downstream."},
    {"downstream_x", formula<&SurfaceInfo::downstream_x>, "The column of the cell downstream."},
    {"downstream_y", formula<&SurfaceInfo::downstream_y>, "The row of the cell downstream."},
    {"clear_scatter", formula<&SurfaceInfo::clear_scatter>,
     "Cells that have no scatter of any kind.", compiled},
    {"style", choice<&SurfaceInfo::style>, "How cells are drawn."},
    {"drawn_height", formula<&SurfaceInfo::drawn_height>,
     "Where dry ground is drawn, if not at 'height'.", compiled},
    {"hills", formula<&SurfaceInfo::hills>, "The height of the hill that is drawn on the cell.",
     compiled},
    {"mountains", formula<&SurfaceInfo::mountains>,
     "The height of the mountain that is drawn on the cell.", compiled},
    {"ford", formula<&SurfaceInfo::ford>, "Where a river is drawn shallow and stony.", compiled},
};

}  // namespace
}  // namespace ecotone::detail::recipe::key_rows

std::span<const ecotone::detail::recipe::SectionKind> ecotone::detail::recipe::section_kinds() {
  using namespace key_rows;
  static const SectionKind kinds[] = {
      {single(world_keys), "world", "world", "The map.", std::nullopt, 1, finish_world},
      {named<&Spec::params>(param_keys, SectionShape::values), "params", "param",
       "Named numbers, for formulas.", Names::value, limits::values},
      {named<&Spec::noises>(noise_keys), "noise", "noise",
       "Noise from -1 to 1, which depends on the seed and its name.", Names::value, limits::values,
       finish_noise},
      {input_layout(), "input", "input", "A number for each cell, from an image or from the game.",
       Names::value, limits::values, finish_input},
      {named<&Spec::fields>(field_keys, SectionShape::values), "fields", "field",
       "Named formulas, in any order.", Names::value, limits::values},
      {edge_layout(), "edge", "edge",
       "A kind of edge between neighbouring cells, such as a road, a wall or a river.", Names::edge,
       limits::edge_kinds, finish_edge},
      {named<&Spec::layers>(layer_keys), "influence", "influence",
       "A layer that sources push on: base + push, clamped to its range.", Names::value,
       limits::layers},
      {named<&Spec::variables>(variable_keys, SectionShape::either), "variables", "variable",
       "One number for the whole world, which events set or the tick drives.", Names::value,
       limits::variables, finish_variable},
      {named<&Spec::sources>(source_keys), "source", "source",
       "A kind of thing that a game or a scenario places on the map.", Names::source},
      {named<&Spec::biomes>(biome_keys), "biome", "biome",
       "A kind of land. Exactly one has no 'when', and is the fallback.", Names::biome,
       limits::biomes},
      {class_layout(), "class", "class",
       "A further named choice for each cell. Exactly one member has no 'when', and is the "
       "fallback.",
       Names::cell_class, limits::classes},
      {named<&Spec::materials>(material_keys), "material", "material",
       "What the ground is made of. A cell blends its three strongest materials.", Names::material,
       limits::materials},
      {named<&Spec::scatters>(scatter_keys), "scatter", "scatter", "Trees, rocks and the like.",
       Names::scatter, limits::scatters},
      {single<&Spec::surface>(surface_keys), "surface", "surface",
       "Ground and water. Heights are in cells."},
      {movement_layout(), "movement", "movement", "How one kind of unit moves.", Names::movement},
      {sight_layout(), "sight", "sight", "What blocks a line of sight."},
      {resource_layout(), "resource", "resource", "Something placed on a number of cells.",
       Names::resource, limits::resources, finish_resource},
      {starts_layout(), "starts", "starts", "What makes start positions good and fair.",
       std::nullopt, 1, finish_starts},
      {named<&Spec::requirements>(requirement_keys, SectionShape::values), "require", "requirement",
       "What a new map must be, as formulas such as count(land) > 1200. A map that fails one is "
       "made again.",
       std::nullopt, limits::requirements},
      {editor_layout(), "editor", "editor", "What level editors work on. It changes no world."},
  };
  return kinds;
}
