#include "level/ground.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <string_view>

#include "formula/syntax.hpp"

namespace ecotone::detail::level {
namespace {

using formula::AstNode;
using formula::Syntax;
using NameList = std::vector<std::string>;

bool lists(const NameList& names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

/// The names in a formula, by the part that they play. A name is listed each time it occurs.
struct Roles {
  explicit Roles(std::string_view text) {
    if (text.empty()) return;
    const formula::Formula parsed = formula::standalone_formula(text);
    const std::vector<AstNode>& ast = parsed.ast();
    const Syntax root = ast.back().syntax;
    is_truth = root == Syntax::comparison || root == Syntax::logical_not ||
               root == Syntax::logical_and || root == Syntax::logical_or;

    enum class Role : std::uint8_t { result, term, condition };
    std::vector<Role> roles(ast.size(), Role::result);
    for (std::size_t i = ast.size(); i-- > 0;) {
      const AstNode& node = ast[i];
      const bool is_if = node.syntax == Syntax::call && node.word == "if";
      for (const std::size_t operand : node.operands) {
        roles[operand] = std::max(roles[i], is_if ? Role::result : Role::term);
        if (is_if && operand == node.operands.front()) roles[operand] = Role::condition;
      }
    }
    for (std::size_t i = 0; i < ast.size(); ++i) {
      if (ast[i].syntax != Syntax::name) continue;
      all.push_back(ast[i].word);
      (roles[i] == Role::condition ? conditions : numbers).push_back(ast[i].word);
      if (roles[i] == Role::result) results.push_back(ast[i].word);
    }
  }

  NameList all;
  /// In the first argument of an `if`, and anywhere else.
  NameList conditions;
  NameList numbers;
  /// The whole formula, or a whole branch of it.
  NameList results;
  bool is_truth = false;
};

class Fields {
 public:
  explicit Fields(const recipe::Spec& spec) {
    for (const recipe::FieldSpec& field : spec.fields)
      roles_.try_emplace(field.name, field.formula);
  }

  /// Null if the name is not a field's.
  [[nodiscard]] const Roles* find(const std::string& name) const {
    const auto found = roles_.find(name);
    return found == roles_.end() ? nullptr : &found->second;
  }

  /// Directly, or through other fields.
  [[nodiscard]] bool reads(const std::string& reader, const std::string& name) const {
    std::set<std::string> seen;
    for (NameList open{reader}; !open.empty();) {
      const Roles* field = find(open.back());
      open.pop_back();
      if (field == nullptr) continue;
      for (const std::string& read : field->all) {
        if (seen.insert(read).second) open.push_back(read);
      }
    }
    return seen.contains(name);
  }

 private:
  std::map<std::string, Roles> roles_;
};

/// A water level may be a branch of the height too, but it is made from the ground.
std::string default_ground(const Fields& fields, const Roles& height) {
  NameList named = height.results;
  const auto is_no_ground = [&](const std::string& name) {
    return fields.find(name) == nullptr || fields.find(name)->is_truth;
  };
  if (std::ranges::all_of(named, is_no_ground)) named = height.numbers;
  std::erase_if(named, is_no_ground);
  std::string best;
  for (const std::string& name : named) {
    const auto is_read = [&](const std::string& other) { return fields.reads(name, other); };
    if (std::ranges::any_of(named, is_read)) continue;
    if (std::ranges::count(named, name) > std::ranges::count(named, best)) best = name;
  }
  return best;
}

}  // namespace

Ground ground_of(const recipe::Spec& spec) {
  const Fields fields(spec);
  const Roles height(spec.surface.height);
  Ground ground{.field = spec.editor.ground};
  if (ground.field.empty()) ground.field = default_ground(fields, height);
  const auto follows = [&](const std::string& name) {
    return name == ground.field || fields.reads(name, ground.field);
  };
  ground.is_height =
      lists(height.results, ground.field) || std::ranges::none_of(height.all, follows);

  const auto sort_in = [&](const NameList& names, bool may_be_mask) {
    for (const std::string& name : names) {
      const Roles* field = fields.find(name);
      if (field == nullptr || !field->is_truth) continue;
      if (lists(ground.masks, name) || lists(ground.switches, name)) continue;
      if (fields.reads(name, ground.field)) {
        ground.switches.push_back(name);
      } else if (may_be_mask) {
        ground.masks.push_back(name);
      }
    }
  };
  sort_in(height.conditions, true);
  sort_in(Roles(spec.surface.water_level).conditions, false);
  // The list grows on the way.
  for (std::size_t done = 0; done < ground.switches.size();)
    sort_in(fields.find(ground.switches[done++])->all, false);
  return ground;
}

}  // namespace ecotone::detail::level
