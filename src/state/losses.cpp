#include "state/losses.hpp"

#include "base/fail.hpp"

namespace ecotone::detail::state {

void Losses::add(const LossType& type, const std::string& name, std::uint64_t count) {
  if (count > 0) counts_.try_emplace({type.kind, name}, type, 0).first->second.second += count;
}

void Losses::forget(LossKind kind) {
  std::erase_if(counts_, [&](const auto& entry) { return entry.first.first == kind; });
}

std::vector<Loss> Losses::list() const {
  std::vector<Loss> losses;
  losses.reserve(counts_.size());
  for (const auto& [key, total] : counts_) {
    const std::string& name = key.second;
    const auto& [type, count] = total;
    losses.push_back({type.kind, name, count,
                      type.unit.empty() ? fmt::format("{} {}", type.what, name)
                                        : fmt::format("{} '{}' ({} {}{})", type.what, name, count,
                                                      type.unit, count == 1 ? "" : "s")});
  }
  return losses;
}

void refuse_losses(std::span<const Loss> losses) {
  std::string list;
  for (const Loss& loss : losses) list += (list.empty() ? "" : "; ") + loss.text;
  fail(ErrorKind::argument,
       "the patch would discard {}. Give their new names in 'renames', or set 'allow_loss'", list);
}

}  // namespace ecotone::detail::state
