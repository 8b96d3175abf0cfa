#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ecotone/patch.hpp"

namespace ecotone::detail::state {

/// A kind of loss, and its wording: "edits of 'ground' (3 cells)".
struct LossType {
  LossKind kind;
  std::string_view what;
  /// Empty for a loss that is not counted.
  std::string_view unit = "cell";
};

/// Adds up what a patch would discard.
class Losses {
 public:
  void add(const LossType& type, const std::string& name, std::uint64_t count = 1);
  void forget(LossKind kind);
  /// By kind, then by name.
  [[nodiscard]] std::vector<Loss> list() const;

 private:
  std::map<std::pair<LossKind, std::string>, std::pair<LossType, std::uint64_t>> counts_;
};

[[noreturn]] void refuse_losses(std::span<const Loss> losses);

}  // namespace ecotone::detail::state
