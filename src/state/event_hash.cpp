#include <bit>

#include "base/hash.hpp"
#include "ecotone/event.hpp"
#include "state/state.hpp"

namespace ecotone::detail::state {
namespace {

/// Gives what `hash_of` would for the hashes of the members that it visits.
class MemberHash {
 public:
  void operator()(const Member& /*member*/, const auto& value) { hash_ = result() ^ of(value); }
  [[nodiscard]] std::uint64_t result() const { return scramble(hash_ + 0x9e3779b97f4a7c15U); }

 private:
  static std::uint64_t of(double number) { return std::bit_cast<std::uint64_t>(number); }
  static std::uint64_t of(int number) { return static_cast<std::uint64_t>(number); }
  static std::uint64_t of(NamedEnum auto value) { return of(static_cast<int>(value)); }
  static std::uint64_t of(const std::string& text) { return hash_text(text); }
  static std::uint64_t of(Cell cell) { return hash_of(cell.x, cell.y); }
  static std::uint64_t of(const std::vector<Cell>& cells) {
    return hash_bytes(std::as_bytes(std::span(cells)));
  }
  template <class Item>
  static std::uint64_t of(const std::vector<Item>& items) {
    MemberHash hash;
    for (const Item& item : items) hash({}, item);
    return hash.result();
  }
  template <class Value>
  static std::uint64_t of(const std::optional<Value>& value) {
    return value ? hash_of(of(*value)) : 0;
  }

  std::uint64_t hash_ = 0;
};

}  // namespace

std::uint64_t Source::hash() const {
  MemberHash members;
  AddSource::members(added, members);
  return members.result();
}

std::uint64_t hash_event(const Event& event) {
  MemberHash members;
  visit_members(event, members);
  return hash_of(event.index(), members.result());
}

}  // namespace ecotone::detail::state
