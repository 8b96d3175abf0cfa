#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "ecotone/names.hpp"
#include "recipe/keys.hpp"

/// The notation in which the table of keys is written. It ties each key to a member of a struct,
/// and a key of another section's struct does not compile.
namespace ecotone::detail::recipe::key_rows {

using enum KeySpec::Flag;

template <class Info, class Value>
Info owner_of(Value Info::*);
template <auto Member>
using Owner = decltype(owner_of(Member));

/// A row of the table: `{"gain", number<&NoiseSettings::gain>({0, 4}), "Its help.", flags}`.
template <class Info>
struct Key : KeySpec {
  constexpr explicit Key(const KeySpec& storage) : KeySpec(storage) {}
  constexpr Key(std::string_view key_name, const Key& storage, std::string_view key_help,
                unsigned key_flags = 0)
      : KeySpec(storage) {
    name = key_name;
    help = key_help;
    flags = key_flags;
  }
};

template <class T>
concept Optional = std::is_same_v<T, std::optional<typename T::value_type>>;

/// The alternative of `KeyValue` that holds a member of type `T`.
template <class T>
using Held = std::conditional_t<
    std::is_floating_point_v<T>, double,
    std::conditional_t<std::is_integral_v<T> && !std::is_same_v<T, bool>, std::int64_t, T>>;

template <class T>
KeyValue load(const T& member) {
  if constexpr (Optional<T>) {
    return member ? load(*member) : KeyValue();
  } else if constexpr (std::is_enum_v<T>) {
    return std::string(ecotone::to_string(member));
  } else {
    return static_cast<Held<T>>(member);
  }
}

template <class T>
T stored(const KeyValue& value) {
  if constexpr (Optional<T>) {
    if (std::holds_alternative<std::monostate>(value)) return std::nullopt;
    return stored<typename T::value_type>(value);
  } else if constexpr (std::is_enum_v<T>) {
    return from_string<T>(std::get<std::string>(value));
  } else {
    return static_cast<T>(std::get<Held<T>>(value));
  }
}

/// A member's type without its `std::optional`.
template <class Info, class T>
T plain_type_of(T Info::*);
template <class Info, class T>
T plain_type_of(std::optional<T> Info::*);

template <auto Member>
constexpr Key<Owner<Member>> member(KeySpec key) {
  using Info = Owner<Member>;
  using T = std::remove_reference_t<decltype(Info().*Member)>;
  key.optional = Optional<T>;
  key.get = [](const void* entry, const Spec&) {
    return load(static_cast<const Info*>(entry)->*Member);
  };
  key.set = [](void* entry, const KeyValue& value) {
    static_cast<Info*>(entry)->*Member = stored<T>(value);
  };
  return Key<Info>(key);
}

template <auto Member>
constexpr auto boolean = member<Member>({.type = KeyType::boolean});
template <auto Member>
constexpr auto formula = member<Member>({.type = KeyType::formula});
template <auto Member>
constexpr auto color = member<Member>({.type = KeyType::color});
template <auto Member>
constexpr auto choice = member<Member>(
    {.type = KeyType::choice, .choices = enum_names<decltype(plain_type_of(Member))>});

template <auto Member>
constexpr auto whole(Bounds bounds) {
  return member<Member>({.type = KeyType::whole, .bounds = bounds});
}
template <auto Member>
constexpr auto number(Bounds bounds = {}) {
  return member<Member>({.type = KeyType::number, .bounds = bounds});
}
template <auto Member>
constexpr auto reference(std::string_view section) {
  return member<Member>({.type = KeyType::reference, .refers_to = section});
}

template <auto Low, auto High>
constexpr Key<Owner<Low>> interval(std::array<std::string_view, 2> ends, Bounds bounds = {}) {
  using Info = Owner<Low>;
  KeySpec key{.type = KeyType::interval, .bounds = bounds, .ends = ends};
  key.get = [](const void* entry, const Spec&) -> KeyValue {
    const auto& info = *static_cast<const Info*>(entry);
    return Data{Data::Array{{double{info.*Low}}, {double{info.*High}}}};
  };
  key.set = [](void* entry, const KeyValue& value) {
    auto& info = *static_cast<Info*>(entry);
    info.*Low = static_cast<float>(interval_end(value, 0));
    info.*High = static_cast<float>(interval_end(value, 1));
  };
  return Key<Info>(key);
}

/// Adds `void Read(const KeyInput&, Info&)` as the key's `read`.
template <auto Read, class Info>
constexpr Key<Info> with_read(Key<Info> key) {
  key.read = [](const KeyInput& input, void* entry) { Read(input, *static_cast<Info*>(entry)); };
  return key;
}

template <class Info>
Info read_by(void (*)(const KeyInput&, Info&));

/// A key that `Read` reads. Scripts see it as `Data Get(const Info&, const Spec&)`, if given.
template <auto Read, auto Get = nullptr>
constexpr auto custom(std::string_view schema, Bounds bounds = {}, std::string_view section = {}) {
  using Info = decltype(read_by(Read));
  KeySpec key{.bounds = bounds, .refers_to = section, .schema = schema};
  if constexpr (!std::is_null_pointer_v<decltype(Get)>) {
    key.get = [](const void* entry, const Spec& spec) -> KeyValue {
      return Get(*static_cast<const Info*>(entry), spec);
    };
  }
  return with_read<Read>(Key<Info>(key));
}

template <class Info, std::size_t count>
Info described_by(const Key<Info> (&)[count]);

template <class Info>
const void* defaults_of() {
  static const Info defaults{};
  return &defaults;
}

/// A custom key whose value is a table with the rows `Keys`.
template <auto Read, auto Get, const auto& Keys>
constexpr auto subtable() {
  auto key = custom<Read, Get>({});
  key.inner_keys = [] { return std::vector<KeySpec>(std::begin(Keys), std::end(Keys)); };
  key.inner_defaults = defaults_of<decltype(described_by(Keys))>;
  return key;
}

/// A key that the section's `finish` reads.
template <class Info>
constexpr Key<Info> read_last(std::string_view schema, Bounds bounds = {}) {
  return Key<Info>(KeySpec{.bounds = bounds, .schema = schema});
}

/// A section that is one struct: a member of `Spec`, or by default the spec itself.
template <auto Member = std::identity{}, class Info, std::size_t count>
SectionLayout single(const Key<Info> (&keys)[count]) {
  static_assert(std::is_same_v<std::invoke_result_t<decltype(Member), Spec&>, Info&>);
  const auto add = [](Spec& spec, const std::string&) -> void* {
    return &std::invoke(Member, spec);
  };
  const auto entries = [](const Spec& spec) {
    return std::vector<SectionLayout::Entry>{{"", &std::invoke(Member, spec)}};
  };
  return {SectionShape::single, std::vector<KeySpec>(keys, keys + count), add, entries};
}

/// A section that is a list of named structs in `Spec`.
template <auto List, class Info, std::size_t count>
SectionLayout named(const Key<Info> (&keys)[count], SectionShape shape = SectionShape::tables) {
  static_assert(std::is_same_v<decltype(List), std::vector<Info> Spec::*>);
  const auto add = [](Spec& spec, const std::string& name) -> void* {
    return &(spec.*List).emplace_back(Info{.name = name});
  };
  const auto entries = [](const Spec& spec) {
    std::vector<SectionLayout::Entry> all;
    all.reserve((spec.*List).size());
    for (const Info& info : spec.*List) all.push_back({info.name, &info});
    return all;
  };
  return {shape, std::vector<KeySpec>(keys, keys + count), add, entries};
}

}  // namespace ecotone::detail::recipe::key_rows
