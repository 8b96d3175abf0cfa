#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "ecotone/patch.hpp"

namespace ecotone::detail::world {

/// Adds up what a patch has no place for.
class Losses {
 public:
  void add(LossKind kind, const std::string& name, std::uint64_t count = 1);
  void forget(LossKind kind);
  /// By kind, then by name.
  [[nodiscard]] std::vector<Loss> list() const;

 private:
  std::map<std::pair<LossKind, std::string>, std::uint64_t> counts_;
};

[[noreturn]] void refuse_losses(std::span<const Loss> losses);

}  // namespace ecotone::detail::world
