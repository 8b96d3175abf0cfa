#include "recipe/renaming.hpp"

#include <algorithm>
#include <vector>

#include "base/fail.hpp"

namespace ecotone::detail::recipe {
namespace {

/// The sections of one namespace, or all that have named entries, in the order of `Names`.
std::vector<const SectionKind*> sections_of(std::optional<Names> names) {
  std::vector<const SectionKind*> found;
  for (const SectionKind& kind : section_kinds()) {
    if (!kind.names || (names && kind.names != names)) continue;
    const auto later = [&](const SectionKind* other) { return *other->names > *kind.names; };
    found.insert(std::ranges::find_if(found, later), &kind);
  }
  return found;
}

std::vector<std::string> all_names(const Spec& spec, std::optional<Names> names) {
  std::vector<std::string> found;
  for (const SectionKind* section : sections_of(names)) {
    for (std::string& name : section->names_in(spec)) found.push_back(std::move(name));
  }
  return found;
}

bool has_name(const Spec& spec, std::optional<Names> names, const std::string& name) {
  const std::vector<std::string> known = all_names(spec, names);
  return std::ranges::find(known, name) != known.end();
}

/// A rename such as `biome.bog`, split into its namespace and plain names.
struct ScopedRename {
  ScopedRename(const Rename& rename, const Spec& before) : from(rename.from), to(rename.to) {
    const std::size_t dot = from.find('.');
    if (dot == std::string::npos || has_name(before, {}, from)) return;
    names = names_in_section(from.substr(0, dot));
    if (!names) return;
    if (to.starts_with(from.substr(0, dot + 1))) to.erase(0, dot + 1);
    from.erase(0, dot + 1);
  }

  std::string from;
  std::string to;
  std::optional<Names> names;
  /// Other renames lead from `to` back to `from`.
  bool swaps = false;
};

/// Follows chains of renames, such as a to b and b to c, until a name that the patch has.
std::vector<ScopedRename> follow_chains(const std::vector<ScopedRename>& written,
                                        const Spec& after) {
  const auto next = [&](const ScopedRename& rename, const std::string& name) {
    return std::ranges::find_if(written, [&](const ScopedRename& other) {
      return other.from == name && (!rename.names || !other.names || rename.names == other.names);
    });
  };
  std::vector<ScopedRename> renames = written;
  for (ScopedRename& rename : renames) {
    std::string name = rename.to;
    bool arrived = has_name(after, rename.names, name);
    for (std::size_t step = 0; step < written.size() && !rename.swaps; ++step) {
      const auto later = next(rename, name);
      if (later == written.end()) break;
      name = later->to;
      rename.swaps = name == rename.from;
      if (arrived) continue;
      rename.to = name;
      arrived = has_name(after, rename.names, name);
    }
  }
  return renames;
}

/// A biome and a source may share a name. The rename applies to the sections in which the patch no
/// longer has the old name.
std::vector<const SectionKind*> sections_meant(const ScopedRename& rename, const Spec& before,
                                               const Spec& after) {
  std::vector<const SectionKind*> losing;
  std::vector<const SectionKind*> keeping;
  for (const SectionKind* section : sections_of(rename.names)) {
    const std::vector<std::string> entries = section->names_in(before);
    if (std::ranges::find(entries, rename.from) == entries.end()) continue;
    if (!has_name(after, section->names, rename.to)) continue;
    if (!has_name(after, section->names, rename.from)) {
      losing.push_back(section);
    } else if (rename.names || rename.swaps || !has_name(before, section->names, rename.to)) {
      // If the world has both names, it may have had this rename already, and reused the old name.
      keeping.push_back(section);
    }
  }
  if (losing.empty() && keeping.size() > 1) {
    fail(ErrorKind::argument,
         "cannot rename '{0}' to '{1}': say which is meant, {2}.{0} or {3}.{0}", rename.from,
         rename.to, keeping[0]->name, keeping[1]->name);
  }
  return losing.empty() ? keeping : losing;
}

[[noreturn]] void refuse_rename(const ScopedRename& rename, const Spec& before, const Spec& after) {
  std::string cause =
      "in the world's recipe, " + unknown("name", rename.from, all_names(before, rename.names));
  for (const SectionKind* section : sections_of(rename.names)) {
    if (!has_name(before, section->names, rename.from)) continue;
    cause = "in the patch, " + unknown(section->names == Names::value ? "value" : section->name,
                                       rename.to, all_names(after, section->names));
    break;
  }
  fail(ErrorKind::argument, "cannot rename '{}' to '{}': {}", rename.from, rename.to, cause);
}

}  // namespace

std::optional<Names> names_in_section(std::string_view section) {
  const SectionKind* kind = find_section(section);
  return kind != nullptr ? kind->names : std::nullopt;
}

Renaming::Renaming(const Spec& before, const Spec& after, std::span<const Rename> renames) {
  std::vector<ScopedRename> written;
  written.reserve(renames.size());
  for (const Rename& rename : renames) written.emplace_back(rename, before);
  std::vector<ScopedRename> unused;
  for (const ScopedRename& rename : follow_chains(written, after)) {
    const std::vector<const SectionKind*> sections = sections_meant(rename, before, after);
    if (sections.empty()) unused.push_back(rename);
    for (const SectionKind* section : sections) {
      const auto entry = new_names_.try_emplace({*section->names, rename.from}, rename.to).first;
      if (entry->second == rename.to) continue;
      fail(ErrorKind::argument, "cannot rename '{}' to both '{}' and '{}'", rename.from,
           entry->second, rename.to);
    }
  }
  // A game gives one list of renames to saves of every age, so only a likely mistake is refused.
  for (const ScopedRename& rename : unused) {
    std::vector<std::string> lost;
    for (const SectionKind* section : sections_of(rename.names)) {
      for (std::string& name : section->names_in(before)) {
        if (!has_name(after, section->names, (*this)(*section->names, name)))
          lost.push_back(std::move(name));
      }
    }
    const bool leads_nowhere =
        has_name(before, rename.names, rename.from) && !has_name(after, rename.names, rename.to);
    if (leads_nowhere || nearest_name(rename.from, lost) != nullptr)
      refuse_rename(rename, before, after);
  }
}

std::string Renaming::operator()(Names names, const std::string& name) const {
  const auto found = new_names_.find({names, name});
  return found != new_names_.end() ? found->second : name;
}

std::vector<std::string> Renaming::key_path(std::vector<std::string> path) const {
  if (const std::optional<Names> names = names_in_section(path[0]); names && path.size() > 1) {
    path[1] = (*this)(*names, path[1]);
  }
  const auto [key, depth] = key_on_path(path);
  if (key != nullptr && key->lists_entries() && depth + 1 < path.size()) {
    path[depth + 1] = (*this)(*names_in_section(key->refers_to), path[depth + 1]);
  }
  return path;
}

}  // namespace ecotone::detail::recipe
