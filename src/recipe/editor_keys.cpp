#include "recipe/editor_keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "base/fail.hpp"
#include "recipe/graph.hpp"
#include "recipe/key_rows.hpp"

// These keys change no world, so they add nothing to the section's fingerprint.
namespace ecotone::detail::recipe::key_rows {
namespace {

void read_ground(const KeyInput& input, EditorSpec& editor) {
  const std::vector<std::string> fields = names_of(input.spec.fields);
  editor.ground = fields[as_choice(input.node, "field", fields)];
}

Data get_ground(const EditorSpec& editor, const Spec& /*spec*/) { return {editor.ground}; }

void read_paint(const KeyInput& input, EditorSpec& editor) {
  const TomlNode& list = input.node;
  constexpr std::string_view wanted = R"(a list of fields and layers, like ["moisture"])";
  if (!list.is_array()) refuse_type(list, list.key, wanted);
  const std::vector<std::string> editable = editable_names(input.spec);
  std::vector<std::string>& paint = editor.paint.emplace();
  for (const TomlNode& item : list.children) {
    if (item.text() == nullptr) refuse_type(item, list.key, wanted);
    const std::string& name = editable[as_choice(item, "field or layer", editable)];
    if (std::ranges::count(paint, name) != 0)
      refuse_value(item, fmt::format("'{}' lists '{}' twice", list.key, name));
    paint.push_back(name);
  }
}

Data get_paint(const EditorSpec& editor, const Spec& /*spec*/) {
  Data::Array names;
  if (editor.paint) {
    for (const std::string& name : *editor.paint) names.push_back({name});
  }
  return {std::move(names)};
}

constexpr Key<EditorSpec> editor_keys[] = {
    {"ground",
     custom<read_ground, get_ground>(R"("type": ["string", "boolean"], "minLength": 1)", {},
                                     "fields"),
     "The field that the height tools edit. The default is the one that the surface's 'height' is "
     "made from."},
    {"paint",
     custom<read_paint, get_paint>(R"("type": ["array", "boolean"], "uniqueItems": true, )"
                                   R"("items": {"type": "string", "minLength": 1})",
                                   {}, "fields"),
     "Further fields and layers that the brush offers. The default is all layers."},
};

}  // namespace

SectionLayout editor_layout() { return single<&Spec::editor>(editor_keys); }

}  // namespace ecotone::detail::recipe::key_rows
