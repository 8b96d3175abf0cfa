#include "world/losses.hpp"

#include "base/fail.hpp"

namespace ecotone::detail::world {
namespace {

std::string loss_text(LossKind kind, const std::string& name, std::uint64_t count) {
  const auto counted = [&](std::string_view what, std::string_view unit) {
    return fmt::format("{} '{}' ({} {}{})", what, name, count, unit, count == 1 ? "" : "s");
  };
  switch (kind) {
    case LossKind::pushes: return counted("pushes on the layer", "cell");
    case LossKind::owners: return counted("owners of the layer", "cell");
    case LossKind::edits: return counted("edits of", "cell");
    case LossKind::pins: return counted("pins of the biome", "cell");
    case LossKind::sources: return counted("sources of the kind", "source");
    case LossKind::events: return counted("queued events for", "event");
    case LossKind::resources: return counted("resources of the kind", "cell");
    case LossKind::input: return counted("the values of the input", "cell");
    case LossKind::override: break;
  }
  return "the override of " + name;
}

}  // namespace

void Losses::add(LossKind kind, const std::string& name, std::uint64_t count) {
  if (count > 0) counts_[{kind, name}] += count;
}

void Losses::forget(LossKind kind) {
  std::erase_if(counts_, [&](const auto& entry) { return entry.first.first == kind; });
}

std::vector<Loss> Losses::list() const {
  std::vector<Loss> losses;
  losses.reserve(counts_.size());
  for (const auto& [what, count] : counts_) {
    const auto& [kind, name] = what;
    losses.push_back({kind, name, count, loss_text(kind, name, count)});
  }
  return losses;
}

void refuse_losses(std::span<const Loss> losses) {
  std::string list;
  for (const Loss& loss : losses) list += (list.empty() ? "" : "; ") + loss.text;
  fail(ErrorKind::argument,
       "the patch would discard {}. Give their new names in 'renames', or set 'allow_loss'", list);
}

}  // namespace ecotone::detail::world
