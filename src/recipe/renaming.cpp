#include "recipe/renaming.hpp"

#include <algorithm>
#include <vector>

#include "base/fail.hpp"
#include "recipe/override.hpp"

namespace ecotone::detail::recipe {
namespace {

using NameList = std::vector<std::string>;
using NewNames = std::map<std::pair<Namespace, std::string>, std::string>;

bool is_listed(const NameList& list, const std::string& name) {
  return std::ranges::find(list, name) != list.end();
}

/// The names of one section, or of one class's members, in both recipes.
struct NameSection {
  Namespace space;
  /// What a rename may start with, such as `biome` or `class.feature`.
  std::string path;
  std::string new_path;
  NameList before;
  NameList after;
};

/// Nothing stands for all namespaces.
using RenameScope = std::optional<Namespace>;

/// Every name that a rename can refer to, in the order of `Names`.
class NameTable {
 public:
  NameTable(const Spec& before, const Spec& after) {
    for (const SectionKind& kind : section_kinds()) {
      if (!kind.names) continue;
      const std::string path(kind.name);
      const auto later = [&](const NameSection& other) { return other.space.names > kind.names; };
      sections_.insert(std::ranges::find_if(sections_, later),
                       {{*kind.names}, path, path, kind.names_in(before), kind.names_in(after)});
    }
  }

  void add_members(const ClassInfo& old, const std::string& new_name, const Spec& after) {
    const auto found = std::ranges::find(after.classes, new_name, &ClassInfo::name);
    const Namespace space{Names::class_member, old.name};
    sections_.push_back({space, "class." + old.name, "class." + new_name, names_of(old.members),
                         found == after.classes.end() ? NameList() : names_of(found->members)});
  }

  [[nodiscard]] std::vector<const NameSection*> sections(const RenameScope& scope) const {
    std::vector<const NameSection*> found;
    for (const NameSection& section : sections_) {
      if (!scope || section.space == *scope) found.push_back(&section);
    }
    return found;
  }

  [[nodiscard]] NameList all(NameList NameSection::* recipe, const RenameScope& scope) const {
    NameList found;
    for (const NameSection* section : sections(scope))
      found.insert(found.end(), (section->*recipe).begin(), (section->*recipe).end());
    return found;
  }

  [[nodiscard]] bool had(const RenameScope& scope, const std::string& name) const {
    return is_listed(all(&NameSection::before, scope), name);
  }
  [[nodiscard]] bool has(const RenameScope& scope, const std::string& name) const {
    return is_listed(all(&NameSection::after, scope), name);
  }

 private:
  std::vector<NameSection> sections_;
};

/// A rename such as `biome.bog` or `class.feature.forest`, split into its namespace and plain
/// names.
struct ScopedRename {
  ScopedRename(const Rename& rename, const NameTable& table) : from(rename.from), to(rename.to) {
    if (table.had({}, from)) return;
    // Members come after the section `class`, and replace it as the longer match.
    const NameSection* named = nullptr;
    for (const NameSection* section : table.sections({})) {
      const bool by_new_name = named == nullptr || named->space.members_of.empty();
      if (from.starts_with(section->path + '.') ||
          (by_new_name && from.starts_with(section->new_path + '.')))
        named = section;
    }
    if (named == nullptr) return;
    scope = named->space;
    for (std::string* name : {&from, &to}) {
      const std::string& path =
          name->starts_with(named->path + '.') ? named->path : named->new_path;
      if (name->starts_with(path + '.')) name->erase(0, path.size() + 1);
    }
  }

  std::string from;
  std::string to;
  RenameScope scope;
  /// Other renames lead from `to` back to `from`.
  bool swaps = false;
};

/// Follows chains of renames, such as a to b and b to c, until a name that the patch has.
std::vector<ScopedRename> follow_chains(const std::vector<ScopedRename>& written,
                                        const NameTable& table) {
  const auto next = [&](const ScopedRename& rename, const std::string& name) {
    return std::ranges::find_if(written, [&](const ScopedRename& other) {
      return other.from == name && (!rename.scope || !other.scope || rename.scope == other.scope);
    });
  };
  std::vector<ScopedRename> renames = written;
  for (ScopedRename& rename : renames) {
    std::string name = rename.to;
    bool arrived = table.has(rename.scope, name);
    for (std::size_t step = 0; step < written.size() && !rename.swaps; ++step) {
      const auto later = next(rename, name);
      if (later == written.end()) break;
      name = later->to;
      rename.swaps = name == rename.from;
      if (arrived) continue;
      rename.to = name;
      arrived = table.has(rename.scope, name);
    }
  }
  return renames;
}

/// A biome and a source may share a name. The rename applies to the sections in which the patch no
/// longer has the old name.
std::vector<const NameSection*> sections_meant(const ScopedRename& rename, const NameTable& table) {
  std::vector<const NameSection*> losing;
  std::vector<const NameSection*> keeping;
  for (const NameSection* section : table.sections(rename.scope)) {
    if (!is_listed(section->before, rename.from) || !table.has(section->space, rename.to)) continue;
    if (!table.has(section->space, rename.from)) {
      losing.push_back(section);
    } else if (rename.scope || rename.swaps || !table.had(section->space, rename.to)) {
      // If the world has both names, it may have had this rename already, and reused the old name.
      keeping.push_back(section);
    }
  }
  if (losing.empty() && keeping.size() > 1) {
    fail(ErrorKind::argument,
         "cannot rename '{0}' to '{1}': say which is meant, {2}.{0} or {3}.{0}", rename.from,
         rename.to, keeping[0]->path, keeping[1]->path);
  }
  return losing.empty() ? keeping : losing;
}

[[noreturn]] void refuse_rename(const ScopedRename& rename, const NameTable& table) {
  std::string cause = "in the world's recipe, " +
                      unknown("name", rename.from, table.all(&NameSection::before, rename.scope));
  for (const NameSection* section : table.sections(rename.scope)) {
    if (!is_listed(section->before, rename.from)) continue;
    const std::string noun = section->space.names == Names::value ? "value"
                             : section->space.members_of.empty()  ? section->path
                                                                 : "member of " + section->new_path;
    cause =
        "in the patch, " + unknown(noun, rename.to, table.all(&NameSection::after, section->space));
    break;
  }
  fail(ErrorKind::argument, "cannot rename '{}' to '{}': {}", rename.from, rename.to, cause);
}

std::string new_name(const NewNames& new_names, Namespace space, const std::string& name) {
  const auto found = new_names.find({std::move(space), name});
  return found != new_names.end() ? found->second : name;
}

struct ResolvedRenames {
  ResolvedRenames(std::span<const Rename> renames, const NameTable& table) {
    std::vector<ScopedRename> written;
    written.reserve(renames.size());
    for (const Rename& rename : renames) written.emplace_back(rename, table);
    for (const ScopedRename& rename : follow_chains(written, table)) {
      const std::vector<const NameSection*> sections = sections_meant(rename, table);
      if (sections.empty()) unused.push_back(rename);
      for (const NameSection* section : sections) {
        const auto entry = new_names.try_emplace({section->space, rename.from}, rename.to).first;
        if (entry->second == rename.to) continue;
        fail(ErrorKind::argument, "cannot rename '{}' to both '{}' and '{}'", rename.from,
             entry->second, rename.to);
      }
    }
  }

  /// A game gives one list of renames to saves of every age, so only a likely mistake is refused.
  void refuse_mistakes(const NameTable& table) const {
    for (const ScopedRename& rename : unused) {
      NameList lost;
      for (const NameSection* section : table.sections(rename.scope)) {
        const NameList kept = table.all(&NameSection::after, section->space);
        for (const std::string& name : section->before) {
          if (!is_listed(kept, new_name(new_names, section->space, name))) lost.push_back(name);
        }
      }
      const bool leads_nowhere =
          table.had(rename.scope, rename.from) && !table.has(rename.scope, rename.to);
      if (leads_nowhere || nearest_name(rename.from, lost) != nullptr) refuse_rename(rename, table);
    }
  }

  NewNames new_names;
  std::vector<ScopedRename> unused;
};

/// A member may have been renamed while its class had a name that neither recipe has. This spells
/// such a rename with the class's name in the patch.
std::string under_final_class(const std::string& name, std::span<const Rename> renames,
                              const Spec& before, const Spec& after) {
  constexpr std::string_view section = "class.";
  const std::size_t dot = name.find('.', section.size());
  if (!name.starts_with(section) || dot == std::string::npos) return name;
  const auto plain = [&](const std::string& text) {
    return text.substr(text.starts_with(section) ? section.size() : 0);
  };
  std::string cell_class = plain(name.substr(0, dot));
  if (is_listed(names_of(before.classes), cell_class)) return name;
  for (std::size_t step = 0; step < renames.size(); ++step) {
    if (is_listed(names_of(after.classes), cell_class))
      return fmt::format("{}{}{}", section, cell_class, name.substr(dot));
    const auto next = std::ranges::find_if(
        renames, [&](const Rename& rename) { return plain(rename.from) == cell_class; });
    if (next == renames.end()) break;
    cell_class = plain(next->to);
  }
  return name;
}

}  // namespace

std::optional<Names> names_in_section(std::string_view section) {
  const SectionKind* kind = find_section(section);
  return kind != nullptr ? kind->names : std::nullopt;
}

Renaming::Renaming(const Spec& before, const Spec& after, std::span<const Rename> written) {
  if (written.empty()) return;
  std::vector<Rename> renames;
  renames.reserve(written.size());
  for (const auto& [from, to] : written) {
    renames.push_back({under_final_class(from, written, before, after),
                       under_final_class(to, written, before, after)});
  }
  NameTable table(before, after);
  if (!before.classes.empty()) {
    // Which members a class has in the patch depends on what the class is called there.
    const ResolvedRenames classes(renames, table);
    for (const ClassInfo& old : before.classes)
      table.add_members(old, new_name(classes.new_names, {Names::cell_class}, old.name), after);
  }
  ResolvedRenames resolved(renames, table);
  resolved.refuse_mistakes(table);
  new_names_ = std::move(resolved.new_names);
}

std::string Renaming::operator()(Names names, const std::string& name) const {
  if (names != Names::class_member) return new_name(new_names_, {names}, name);
  const std::size_t dot = name.find('.');
  const std::string cell_class = name.substr(0, dot);
  return (*this)(Names::cell_class, cell_class) + '.' + member(cell_class, name.substr(dot + 1));
}

std::string Renaming::member(const std::string& cell_class, const std::string& name) const {
  return new_name(new_names_, {Names::class_member, cell_class}, name);
}

std::vector<std::string> Renaming::key_path(std::vector<std::string> path) const {
  if (const std::optional<Names> names = names_in_section(path[0]); names && path.size() > 1) {
    if (names == Names::cell_class && path.size() > 2) path[2] = member(path[1], path[2]);
    path[1] = (*this)(*names, path[1]);
  }
  const auto [key, depth] = key_on_path(path);
  if (key != nullptr && key->lists_entries() && depth + 1 < path.size()) {
    path[depth + 1] = (*this)(*names_in_section(key->refers_to), path[depth + 1]);
  }
  return path;
}

std::string Renaming::key_value(std::span<const std::string> path, const std::string& value) const {
  const auto [key, depth] = key_on_path(path);
  if (empty() || key == nullptr || key->refers_to.empty() || depth + 1 != path.size()) return value;
  TomlNode node = parse_override("value=" + value).children.front();
  const auto rename = [&, names = *names_in_section(key->refers_to)](TomlNode& item) {
    if (item.text() != nullptr) item.characters = (*this)(names, item.characters);
  };
  rename(node);
  if (node.is_array()) std::ranges::for_each(node.children, rename);
  return toml_value(node);
}

}  // namespace ecotone::detail::recipe
