#pragma once

#include <cstdint>
#include <initializer_list>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "ecotone/event.hpp"

namespace ecotone::fuzz {

/// Turns bytes into arguments: mostly sound ones, and sometimes the worst of their type. None is
/// valid and yet so large that its call is slow. Once the bytes run out, all count as 0.
class Choices {
 public:
  explicit Choices(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] bool any_left() const { return !rest_.empty(); }

  int below(int end) {
    if (rest_.empty()) return 0;
    const int byte = static_cast<unsigned char>(rest_.front());
    rest_.remove_prefix(1);
    return byte % end;
  }
  bool flag() { return below(2) == 1; }

  template <class T>
  T one_of(std::initializer_list<T> items) {
    return items.begin()[below(static_cast<int>(items.size()))];
  }
  std::string word(std::initializer_list<const char*> words) { return one_of(words); }

  /// From 0 and below `end`, as a rule.
  int whole(int end) {
    const int byte = below(256);
    if (byte < 240) return byte % end;
    return one_of(
        {-1, -2, -65, lowest, lowest + 1, lowest + 70, highest - 70, highest - 1, highest});
  }

  /// From 0 to `most`, as a rule.
  double number(double most) {
    using Double = std::numeric_limits<double>;
    const int byte = below(256);
    if (byte < 240) return most * (byte % 17) / 16;
    return one_of({-0.0, -1.0, -0.5, 1e-42, Double::denorm_min(), 1e6, -1e6, 2147483647.0,
                   -2147483648.5, 3.4e38, -3.4e38, 1e300, Double::infinity(), -Double::infinity(),
                   Double::quiet_NaN()});
  }
  float single(double most) { return static_cast<float>(number(most)); }

  /// Calls tend to meet, since most cells lie close to the last far one.
  Cell cell() {
    if (below(8) == 7) focus_ = {whole(70), whole(14)};
    const auto near = [&](std::int64_t focus) {
      return static_cast<std::int32_t>(std::min<std::int64_t>(focus + below(8), highest));
    };
    return {near(focus_.x), near(focus_.y)};
  }

  std::vector<Cell> cells() {
    std::vector<Cell> list(static_cast<std::size_t>(one_of({1, 1, 1, 2, 3, 0})));
    for (Cell& item : list) item = cell();
    return list;
  }

  Region region() {
    const Cell corner = cell();
    return {corner.x, corner.y, whole(9), whole(6)};
  }

  Point point() {
    const Cell near = cell();
    return {near.x + number(1), near.y * 0.8660254 + number(1)};
  }

  template <class Make>
  auto maybe(Make make) -> std::optional<decltype(make())> {
    if (flag()) return make();
    return std::nullopt;
  }

 private:
  static constexpr int lowest = std::numeric_limits<int>::min();
  static constexpr int highest = std::numeric_limits<int>::max();

  std::string_view rest_;
  Cell focus_{};
};

}  // namespace ecotone::fuzz
