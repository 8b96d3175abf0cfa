#include "recipe/edge_keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>

#include "base/fail.hpp"
#include "base/hash.hpp"
#include "ecotone/edges.hpp"

namespace ecotone::detail::recipe::key_rows {
namespace {

constexpr Key<DrainageInfo> drainage_keys[] = {
    {"height", formula<&DrainageInfo::height>, "The height of the ground.", required},
    {"sea", formula<&DrainageInfo::sea>, "The cells at which rivers end."},
    {"rain", formula<&DrainageInfo::rain>, "The water that a cell gives."},
    {"flow", number<&DrainageInfo::flow>({0.001, 1e9}),
     "The rain that must gather upstream to make a river."},
};

void read_drainage(const KeyInput& input, EdgeInfo& edge) {
  const TomlNode& table = input.node;
  if (!table.is_table()) {
    refuse_type(table, table.key, R"(a table like { height = "ground", sea = "not land" })");
  }
  if (!input.spec.grid.finite()) {
    refuse_key(table,
               "'drainage' reads the whole map, so an infinite world cannot have it; give "
               "the world a size, or remove this kind of edge");
  }
  Section section(table, "drainage");
  DrainageInfo& drainage = edge.drainage.emplace();
  for (const KeySpec& key : drainage_keys) {
    if (const TomlNode* node = section.take(key.name))
      read_key({key, *node, section, input.spec}, &drainage);
  }
  section.refuse_unknown_keys();
  if (drainage.height.empty())
    refuse_key(table, "'drainage' needs a 'height', down which the rivers run");
  input.section.note(input.key.name, section.fingerprint());
}

KeyValue get_drainage(const EdgeInfo& edge, const Spec& /*spec*/) {
  if (!edge.drainage) return {};
  const auto& [height, sea, rain, flow] = *edge.drainage;
  return Data{
      Data::Table{{"height", {height}}, {"sea", {sea}}, {"rain", {rain}}, {"flow", {flow}}}};
}

constexpr Key<EdgeInfo> edge_keys[] = {
    {"shape", choice<&EdgeInfo::shape>,
     "A border lies along the side that two cells share. A link joins their centres.", defining},
    {"look", choice<&EdgeInfo::look>,
     "How it is drawn. The default is a line, or a river with 'drainage'.", derived},
    {"color", color<&EdgeInfo::color>, "Its colour. The default suits its look.", derived},
    {"when", formula<&EdgeInfo::when>,
     "The edge exists where this is true for a step in either direction. It may use from() and "
     "has_edge().",
     compiled},
    {"drainage", subtable<read_drainage, get_drainage, drainage_keys>(),
     "Makes rivers that run along the sides of cells, from corner to corner."},
    {"height", number<&EdgeInfo::height>({0, 1e6}),
     "As a barrier to sight, its height above the higher of its cells. Without it, nobody sees "
     "over it."},
};

}  // namespace

SectionLayout edge_layout() { return named<&Spec::edges>(edge_keys); }

void finish_edge(Section& section, Spec& spec) {
  const TomlNode& table = section.table();
  EdgeInfo& edge = spec.edges.back();
  if (const TomlNode* drainage = table.find("drainage")) {
    if (const TomlNode* when = table.find("when"))
      refuse_key(*when, "an edge has one rule: give 'when' or 'drainage', not both");
    if (edge.shape == EdgeShape::link) {
      refuse_key(
          *drainage,
          R"('drainage' makes rivers along the sides of cells, so it needs shape = "border"; for rivers from centre to centre, use 'river' in [surface])");
    }
    if (table.find("look") == nullptr) edge.look = EdgeLook::river;
  }
  if (table.find("color") == nullptr) edge.color = edge_style(edge.look).color;
  section.note("look", hash_text(to_string(edge.look)));
  // The default is left out, so that a later release can improve it.
  if (edge.color != edge_style(edge.look).color)
    section.note("color", hash_of(edge.color.r, edge.color.g, edge.color.b));
}

std::vector<std::size_t> as_barriers(const KeyInput& input) {
  const TomlNode& list = input.node;
  constexpr std::string_view wanted = R"(a list of edges, like ["wall"])";
  if (!list.is_array()) refuse_type(list, list.key, wanted);
  const std::vector<std::string> names = names_of(input.spec.edges);
  std::vector<std::size_t> kinds;
  for (const TomlNode& item : list.children) {
    if (item.text() == nullptr) refuse_type(item, list.key, wanted);
    const std::size_t kind = as_choice(item, "edge", names);
    if (input.spec.edges[kind].shape != EdgeShape::border) {
      refuse_value(
          item,
          fmt::format(R"('{}' is a link, which joins two cells; a barrier needs shape = "border")",
                      names[kind]));
    }
    if (std::ranges::count(kinds, kind) != 0)
      refuse_value(item, fmt::format("'{}' lists '{}' twice", list.key, names[kind]));
    kinds.push_back(kind);
    input.section.note(input.key.name, hash_text(names[kind]));
  }
  return kinds;
}

Data edge_names(const std::vector<std::size_t>& kinds, const Spec& spec) {
  Data::Array names;
  names.reserve(kinds.size());
  for (const std::size_t kind : kinds) names.push_back({spec.edges[kind].name});
  return {std::move(names)};
}

}  // namespace ecotone::detail::recipe::key_rows
