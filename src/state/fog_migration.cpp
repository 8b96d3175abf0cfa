#include "state/fog_migration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "influence/fixed_point.hpp"
#include "state/channels.hpp"

namespace ecotone::detail::state {
namespace {

using recipe::MemoryId;
using recipe::MemoryKind;
using recipe::Names;

/// The same for two calls that differ only in spaces, comments and brackets, once renamed.
std::string call_signature(const std::string& text, const recipe::Renaming* renamed) {
  const formula::Formula parsed = formula::standalone_formula(text);
  const std::vector<formula::AstNode>& ast = parsed.ast();
  std::vector<std::string> words;
  words.reserve(ast.size());
  for (const formula::AstNode& node : ast) {
    const bool is_number = node.syntax == formula::Syntax::number;
    words.push_back(is_number ? fmt::format("{}", node.number) : node.word);
    if (renamed == nullptr) continue;
    const auto rename = [&](std::size_t operand, Names names) {
      words[node.operands[operand]] = (*renamed)(names, ast[node.operands[operand]].word);
    };
    if (node.syntax == formula::Syntax::name) words.back() = (*renamed)(Names::value, node.word);
    if (node.syntax != formula::Syntax::call) continue;
    if (node.word == "edge_count") rename(0, Names::edge);
    if (node.word != "is" && node.word != "original") continue;
    rename(0, node.operands.size() == 1 ? Names::biome : Names::cell_class);
    if (node.operands.size() == 1) continue;
    words[node.operands[1]] =
        renamed->member(ast[node.operands[0]].word, ast[node.operands[1]].word);
  }
  std::string signature;
  for (std::size_t i = 0; i < ast.size(); ++i)
    signature += fmt::format("{}\n{}\n", words[i], ast[i].operands.size());
  return signature;
}

Names namespace_of(MemoryKind kind) {
  switch (kind) {
    case MemoryKind::choice: return Names::cell_class;
    case MemoryKind::edges:
    case MemoryKind::edge_flow: return Names::edge;
    case MemoryKind::removed_low:
    case MemoryKind::removed_high: return Names::scatter;
    default: return Names::value;
  }
}

/// Gives a cell's bits in the new recipe, or nothing to forget the cell.
using Conversion = std::function<std::optional<std::uint32_t>(std::uint32_t)>;

class FogMigration {
 public:
  FogMigration(const State& from, const State& to, const recipe::Renaming& renamed)
      : before_(from.generator->compiled), after_(to.generator->compiled), renamed_(renamed) {
    const recipe::RememberedValues& wanted = *to.graph().remembered;
    for (const recipe::RememberedValue& old : from.graph().remembered->list) {
      const std::optional<std::size_t> index = renumbering(old.id.kind)[old.id.index];
      if (!index) continue;
      MemoryId id{old.id.kind, *index};
      // A layer's pushes are in fixed point only while it has no owners and a narrow range.
      if (id.kind <= MemoryKind::total_push && wanted.find(id) == nullptr)
        id.kind = id.kind == MemoryKind::push ? MemoryKind::total_push : MemoryKind::push;
      const recipe::RememberedValue* found = wanted.find(id);
      if (found == nullptr) continue;
      // The patch may spell a call in a second way, and read it from that one's memory.
      for (const recipe::RememberedValue& value : wanted.list) {
        const bool twin = id.kind == MemoryKind::call && value.id.kind == id.kind &&
                          value.term.live == found->term.live;
        if (twin || value.id == id)
          routes_[old.id].emplace_back(value.id, conversion(old.id, value.id));
      }
    }
  }

  [[nodiscard]] FogChunk carried(const FogChunk& old) const {
    FogChunk chunk{old.chunk, old.seen, old.visible};
    for (const Memory& memory : old.memories) {
      const auto route = routes_.find(memory.id);
      if (route == routes_.end()) continue;
      for (const auto& [id, convert] : route->second) {
        std::shared_ptr<const RememberedPlane> plane = memory.plane;
        if (convert || chunk.memory(id) != nullptr)
          plane = converted(*plane, convert, chunk.memory(id));
        chunk.set_memory(id, std::move(plane));
      }
    }
    return chunk;
  }

 private:
  /// Where two items are renamed to one, the cells of the `earlier` one stay.
  static std::shared_ptr<const RememberedPlane> converted(const RememberedPlane& old,
                                                          const Conversion& convert,
                                                          const RememberedPlane* earlier) {
    CellValues values{};
    old.unpack(values.data());
    CellMask kept;
    old.cells().for_each([&](std::size_t cell) {
      const std::uint32_t bits = bits_at(values.data(), cell);
      const std::optional<std::uint32_t> now = convert ? convert(bits) : bits;
      if (!now) return;
      set_bits_at(values.data(), cell, *now);
      kept.set(cell);
    });
    if (earlier != nullptr) {
      earlier->unpack(values.data());
      kept |= earlier->cells();
    }
    return kept.any() ? std::make_shared<const RememberedPlane>(kept, values.data()) : nullptr;
  }

  const Renumbering& renumbering(MemoryKind kind) {
    const auto [entry, is_new] = renumberings_.try_emplace(kind);
    if (!is_new) return entry->second;
    std::vector<std::string> was = recipe::memory_names(before_, kind);
    std::vector<std::string> now = recipe::memory_names(after_, kind);
    if (kind == MemoryKind::call) {
      for (std::string& text : was) text = call_signature(text, &renamed_);
      for (std::string& text : now) text = call_signature(text, nullptr);
    }
    entry->second = renumber(was, now, namespace_of(kind), renamed_);
    return entry->second;
  }

  [[nodiscard]] Conversion conversion(MemoryId old, MemoryId id) const {
    if (old.kind == MemoryKind::choice) return member_conversion(old.index, id.index);
    if (old.kind == MemoryKind::owner || old.kind == MemoryKind::claim) {
      const int end =
          after_.spec.layers[id.index].owners + (old.kind == MemoryKind::claim ? claim_offset : 0);
      return [end](std::uint32_t bits) {
        return std::bit_cast<float>(bits) < static_cast<float>(end) ? std::optional(bits)
                                                                    : std::nullopt;
      };
    }
    if (old.kind == id.kind) return nullptr;
    if (old.kind == MemoryKind::push) {
      return [](std::uint32_t bits) {
        const double push = std::bit_cast<std::int32_t>(bits) / influence::push_unit;
        return std::bit_cast<std::uint32_t>(formula::canonical(push));
      };
    }
    return [](std::uint32_t bits) {
      const double push = std::clamp<double>(std::bit_cast<float>(bits) * influence::push_unit,
                                             -influence::largest_push, influence::largest_push);
      return std::bit_cast<std::uint32_t>(static_cast<std::int32_t>(push));
    };
  }

  [[nodiscard]] Conversion member_conversion(std::size_t old_set, std::size_t set) const {
    const std::vector<BiomeInfo>& members = members_of(after_.spec, set);
    std::vector<std::optional<std::uint32_t>> indices;
    for (const BiomeInfo& old : members_of(before_.spec, old_set)) {
      const std::string name =
          old_set == recipe::biome_set
              ? renamed_(Names::biome, old.name)
              : renamed_.member(before_.spec.classes[old_set - 1].name, old.name);
      const auto found = std::ranges::find(members, name, &BiomeInfo::name);
      std::optional<std::uint32_t>& index = indices.emplace_back();
      if (found != members.end())
        index = std::bit_cast<std::uint32_t>(static_cast<float>(found - members.begin()));
    }
    return [indices](std::uint32_t bits) {
      return indices[static_cast<std::size_t>(std::bit_cast<float>(bits))];
    };
  }

  const recipe::CompiledRecipe& before_;
  const recipe::CompiledRecipe& after_;
  const recipe::Renaming& renamed_;
  std::map<MemoryKind, Renumbering> renumberings_;
  /// By old id.
  std::map<MemoryId, std::vector<std::pair<MemoryId, Conversion>>> routes_;
};

}  // namespace

std::set<std::size_t> edits_for_fog(const State& from, const State& to,
                                    const recipe::Renaming& renamed) {
  std::set<std::size_t> edited = to.plan->edited();
  const std::vector<std::string>& names = to.generator->compiled.editable;
  for (const std::size_t old : from.plan->edited()) {
    const auto found =
        std::ranges::find(names, renamed(Names::value, from.generator->compiled.editable[old]));
    if (found != names.end()) edited.insert(static_cast<std::size_t>(found - names.begin()));
  }
  return edited;
}

Fog carry_fog(const Fog& fog, const State& from, const State& to, const recipe::Renaming& renamed) {
  Fog carried;
  if (fog.players().empty()) return carried;
  const FogMigration migration(from, to, renamed);
  for (const auto& [player, old] : fog.players()) {
    auto own = std::make_shared<PlayerFog>();
    old->chunks().for_each([&](const FogChunk& chunk) { own->put(migration.carried(chunk)); });
    carried.set(player, std::move(own));
  }
  return carried;
}

}  // namespace ecotone::detail::state
