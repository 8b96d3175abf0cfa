#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "ecotone/names.hpp"
#include "recipe/sections.hpp"

/// The notation in which the table of keys is written. It ties each key to a member of a struct,
/// and a key of another section's struct does not compile.
namespace ecotone::detail::recipe::key_rows {

using enum KeySpec::Flag;

template <class Info, class Value>
Info owner_of(Value Info::*);
template <auto Member>
using Owner = decltype(owner_of(Member));

template <class Info>
struct Storage : KeySpec {};

template <class Info>
struct Row {
  std::string_view name;
  Storage<Info> storage;
  std::string_view help;
  unsigned flags = 0;
};

template <class Info, std::size_t count>
struct KeyList : std::array<KeySpec, count> {};

template <class Info, std::size_t count>
constexpr KeyList<Info, count> keys_of(const Row<Info> (&rows)[count]) {
  KeyList<Info, count> keys{};
  for (std::size_t i = 0; i < count; ++i) {
    keys[i] = static_cast<const KeySpec&>(rows[i].storage);
    keys[i].name = rows[i].name;
    keys[i].help = rows[i].help;
    keys[i].flags = rows[i].flags;
  }
  return keys;
}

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

template <class Info, class T>
T type_of(T Info::*);
template <class Info, class T>
T plain_type_of(T Info::*);
template <class Info, class T>
T plain_type_of(std::optional<T> Info::*);

template <auto Member>
constexpr Storage<Owner<Member>> member(KeySpec key) {
  using Info = Owner<Member>;
  using T = decltype(type_of(Member));
  key.optional = Optional<T>;
  key.get = [](const void* entry, const Spec&) {
    return load(static_cast<const Info*>(entry)->*Member);
  };
  key.set = [](void* entry, const KeyValue& value) {
    static_cast<Info*>(entry)->*Member = stored<T>(value);
  };
  return {key};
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
constexpr Storage<Owner<Low>> interval(std::array<std::string_view, 2> ends, Bounds bounds = {}) {
  KeySpec key{.type = KeyType::interval, .bounds = bounds, .ends = ends};
  key.get = [](const void* entry, const Spec&) -> KeyValue {
    const auto& info = *static_cast<const Owner<Low>*>(entry);
    return Data{Data::Array{{double{info.*Low}}, {double{info.*High}}}};
  };
  key.set = [](void* entry, const KeyValue& value) {
    auto& info = *static_cast<Owner<Low>*>(entry);
    info.*Low = static_cast<float>(interval_end(value, 0));
    info.*High = static_cast<float>(interval_end(value, 1));
  };
  return {key};
}

/// Adds `void Read(const KeyInput&, Info&)` as the key's `read`.
template <auto Read, class Info>
constexpr Storage<Info> with_read(Storage<Info> key) {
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
  return with_read<Read>(Storage<Info>{key});
}

/// A key that the section's `finish` reads.
template <class Info>
constexpr Storage<Info> read_last(std::string_view schema, Bounds bounds = {}) {
  return {{.bounds = bounds, .schema = schema}};
}

/// A section that is one struct: a member of `Spec`, or by default the spec itself.
template <auto Member = nullptr, class Info, std::size_t count>
constexpr SectionLayout single(const KeyList<Info, count>& keys) {
  using Entries = std::vector<SectionLayout::Entry>;
  if constexpr (std::is_null_pointer_v<decltype(Member)>) {
    static_assert(std::is_same_v<Info, Spec>);
    return {SectionLayout::Shape::single, keys,
            [](Spec& spec, const std::string&) -> void* { return &spec; },
            [](const Spec& spec) { return Entries{{"", &spec}}; }};
  } else {
    static_assert(std::is_same_v<decltype(Member), Info Spec::*>);
    return {SectionLayout::Shape::single, keys,
            [](Spec& spec, const std::string&) -> void* { return &(spec.*Member); },
            [](const Spec& spec) { return Entries{{"", &(spec.*Member)}}; }};
  }
}

/// A section that is a list of named structs in `Spec`.
template <auto List, class Info, std::size_t count>
constexpr SectionLayout named(const KeyList<Info, count>& keys,
                              SectionLayout::Shape shape = SectionLayout::Shape::tables) {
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
  return {shape, keys, add, entries};
}

}  // namespace ecotone::detail::recipe::key_rows
