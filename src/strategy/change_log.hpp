#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace ecotone::detail::strategy {

/// The latest nodes of a graph whose incoming steps have changed, in order and with repeats.
class ChangeLog {
 public:
  /// A moment in one log.
  struct Mark {
    /// Tells the log from every other, also after it is destroyed.
    std::shared_ptr<const char> log{};
    std::uint64_t count = 0;
  };

  /// It remembers at least the last `most` changes, and at most twice as many.
  explicit ChangeLog(std::size_t most) : most_(most) {}

  void add(std::int32_t node) {
    if (!identity_) return;
    if (nodes_.size() >= 2 * most_) {
      nodes_.erase(nodes_.begin(), nodes_.begin() + static_cast<std::ptrdiff_t>(most_));
      forgotten_ += most_;
    }
    nodes_.push_back(node);
  }

  /// Nothing is logged before the first call.
  [[nodiscard]] Mark mark() {
    if (!identity_) identity_ = std::make_shared<const char>();
    return {identity_, forgotten_ + nodes_.size()};
  }

  /// Nothing if the mark is of another log, or too old.
  [[nodiscard]] std::optional<std::span<const std::int32_t>> since(const Mark& mark) const {
    if (!identity_ || mark.log != identity_ || mark.count < forgotten_) return std::nullopt;
    return std::span(nodes_).subspan(static_cast<std::size_t>(mark.count - forgotten_));
  }

 private:
  std::size_t most_;
  std::shared_ptr<const char> identity_;
  std::vector<std::int32_t> nodes_;
  std::uint64_t forgotten_ = 0;
};

}  // namespace ecotone::detail::strategy
