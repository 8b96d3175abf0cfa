#include "recipe/renaming.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "base/fail.hpp"

namespace ecotone::detail::recipe {
namespace {

struct NamedSection {
  std::string_view key;
  Names names;
  std::vector<std::string> (*entries)(const Spec&);
};

template <auto List>
std::vector<std::string> entries_in(const Spec& spec) {
  return names_of(spec.*List);
}

constexpr auto named_sections = std::to_array<NamedSection>({
    {"params", Names::value, entries_in<&Spec::params>},
    {"noise", Names::value, entries_in<&Spec::noises>},
    {"input", Names::value, [](const Spec& spec) { return spec.inputs; }},
    {"fields", Names::value, entries_in<&Spec::fields>},
    {"influence", Names::value, entries_in<&Spec::layers>},
    {"biome", Names::biome, entries_in<&Spec::biomes>},
    {"source", Names::source, entries_in<&Spec::sources>},
    {"resource", Names::resource, entries_in<&Spec::resources>},
    {"material", Names::material, entries_in<&Spec::materials>},
    {"scatter", Names::scatter, entries_in<&Spec::scatters>},
    {"movement", Names::movement, entries_in<&Spec::movements>},
});

/// Of one namespace, or of all.
std::vector<std::string> all_names(const Spec& spec, std::optional<Names> names) {
  std::vector<std::string> found;
  for (const NamedSection& section : named_sections) {
    if (names && section.names != *names) continue;
    for (std::string& name : section.entries(spec)) found.push_back(std::move(name));
  }
  return found;
}

bool has_name(const Spec& spec, std::optional<Names> names, const std::string& name) {
  const std::vector<std::string> known = all_names(spec, names);
  return std::ranges::find(known, name) != known.end();
}

/// A rename, with the section taken off its old name.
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

/// A list may hold a name's whole history. Each rename then leads to the name that the patch has.
std::vector<ScopedRename> followed(const std::vector<ScopedRename>& written, const Spec& after) {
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

/// A biome and a source may share a name, so those that lose the old name are the ones meant.
std::vector<const NamedSection*> sections_meant(const ScopedRename& rename, const Spec& before,
                                                const Spec& after) {
  std::vector<const NamedSection*> losing;
  std::vector<const NamedSection*> keeping;
  for (const NamedSection& section : named_sections) {
    if (rename.names && section.names != *rename.names) continue;
    const std::vector<std::string> entries = section.entries(before);
    if (std::ranges::find(entries, rename.from) == entries.end()) continue;
    if (!has_name(after, section.names, rename.to)) continue;
    if (!has_name(after, section.names, rename.from)) {
      losing.push_back(&section);
    } else if (rename.names || rename.swaps || !has_name(before, section.names, rename.to)) {
      // Otherwise the world may have had this rename, and a new entry of the old name since.
      keeping.push_back(&section);
    }
  }
  if (losing.empty() && keeping.size() > 1) {
    fail(ErrorKind::argument,
         "cannot rename '{0}' to '{1}': say which is meant, {2}.{0} or {3}.{0}", rename.from,
         rename.to, keeping[0]->key, keeping[1]->key);
  }
  return losing.empty() ? keeping : losing;
}

[[noreturn]] void refuse_rename(const ScopedRename& rename, const Spec& before, const Spec& after) {
  std::string cause =
      "in the world's recipe, " + unknown("name", rename.from, all_names(before, rename.names));
  for (const NamedSection& section : named_sections) {
    if (rename.names && section.names != *rename.names) continue;
    if (!has_name(before, section.names, rename.from)) continue;
    cause = "in the patch, " + unknown(section.names == Names::value ? "value" : section.key,
                                       rename.to, all_names(after, section.names));
    break;
  }
  fail(ErrorKind::argument, "cannot rename '{}' to '{}': {}", rename.from, rename.to, cause);
}

}  // namespace

std::optional<Names> names_in_section(std::string_view section) {
  const auto found = std::ranges::find(named_sections, section, &NamedSection::key);
  return found != named_sections.end() ? std::optional(found->names) : std::nullopt;
}

Renaming::Renaming(const Spec& before, const Spec& after, std::span<const Rename> renames) {
  std::vector<ScopedRename> written;
  written.reserve(renames.size());
  for (const Rename& rename : renames) written.emplace_back(rename, before);
  std::vector<ScopedRename> unused;
  for (const ScopedRename& rename : followed(written, after)) {
    const std::vector<const NamedSection*> sections = sections_meant(rename, before, after);
    if (sections.empty()) unused.push_back(rename);
    for (const NamedSection* section : sections) {
      const auto entry = new_names_.try_emplace({section->names, rename.from}, rename.to).first;
      if (entry->second == rename.to) continue;
      fail(ErrorKind::argument, "cannot rename '{}' to both '{}' and '{}'", rename.from,
           entry->second, rename.to);
    }
  }
  // A game gives one list of renames to saves of every age, so only a likely mistake is refused.
  for (const ScopedRename& rename : unused) {
    std::vector<std::string> lost;
    for (const NamedSection& section : named_sections) {
      if (rename.names && section.names != *rename.names) continue;
      for (std::string& name : section.entries(before)) {
        if (!has_name(after, section.names, (*this)(section.names, name)))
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

}  // namespace ecotone::detail::recipe
