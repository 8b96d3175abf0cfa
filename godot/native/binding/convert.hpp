#pragma once

#include <concepts>
#include <cstring>
#include <span>
#include <utility>

#include "binding/variant.hpp"
#include "ecotone/grid.hpp"
#include "ecotone/mesh.hpp"
#include "ecotone/names.hpp"
#include "ecotone/recipe_info.hpp"

/// Which C++ type stands for which Godot type.
namespace ecotone::godot {

struct Vector2 {
  float x = 0, y = 0;
};

struct Vector3 {
  float x = 0, y = 0, z = 0;
};

struct Aabb {
  Vector3 position, size;
};

/// Godot's `Color`.
struct Rgba {
  float r = 0, g = 0, b = 0, a = 1;
};

/// For a `T` that is laid out as the engine's type is.
template <class T, GDExtensionVariantType id>
struct Plain {
  static constexpr Type type{id};
  static T from(const Variant& value) {
    T result;
    std::memcpy(static_cast<void*>(&result), value.contents(), sizeof(T));
    return result;
  }
  static Variant to(const T& value) { return Variant::wrap(id, &value); }
};

// clang-format off
template <> struct Convert<bool> : Plain<bool, GDEXTENSION_VARIANT_TYPE_BOOL> {};
template <> struct Convert<double> : Plain<double, GDEXTENSION_VARIANT_TYPE_FLOAT> {};
template <> struct Convert<Cell> : Plain<Cell, GDEXTENSION_VARIANT_TYPE_VECTOR2I> {};
template <> struct Convert<Size> : Plain<Size, GDEXTENSION_VARIANT_TYPE_VECTOR2I> {};
template <> struct Convert<Region> : Plain<Region, GDEXTENSION_VARIANT_TYPE_RECT2I> {};
template <> struct Convert<Vector2> : Plain<Vector2, GDEXTENSION_VARIANT_TYPE_VECTOR2> {};
template <> struct Convert<Vector3> : Plain<Vector3, GDEXTENSION_VARIANT_TYPE_VECTOR3> {};
template <> struct Convert<Aabb> : Plain<Aabb, GDEXTENSION_VARIANT_TYPE_AABB> {};
template <> struct Convert<Rgba> : Plain<Rgba, GDEXTENSION_VARIANT_TYPE_COLOR> {};
// clang-format on

template <>
struct Convert<Variant> {
  static constexpr Type type{};
  static Variant from(const Variant& value) { return value; }
  static Variant to(Variant value) { return value; }
};

/// A number that `T` cannot hold is refused.
template <std::integral T>
struct Convert<T> {
  using Int = Plain<std::int64_t, GDEXTENSION_VARIANT_TYPE_INT>;
  static constexpr Type type = Int::type;
  static T from(const Variant& value) {
    const std::int64_t number = Int::from(value);
    if (!std::in_range<T>(number)) refuse(std::to_string(number) + " is out of range");
    return static_cast<T>(number);
  }
  static Variant to(T value) { return Int::to(static_cast<std::int64_t>(value)); }
};

template <>
struct Convert<float> : Convert<double> {
  static float from(const Variant& value) {
    return static_cast<float>(Convert<double>::from(value));
  }
};

template <>
struct Convert<Point> {
  static constexpr Type type = Convert<Vector2>::type;
  static Point from(const Variant& value) {
    const Vector2 point = Convert<Vector2>::from(value);
    return {point.x, point.y};
  }
  static Variant to(Point point) {
    return Vector2{static_cast<float>(point.x), static_cast<float>(point.y)};
  }
};

template <>
struct Convert<Color> {
  static constexpr Type type = Convert<Rgba>::type;
  static Variant to(Color color) {
    return Rgba{color.r / 255.0F, color.g / 255.0F, color.b / 255.0F};
  }
};

template <>
struct Convert<std::string> {
  static constexpr Type type{GDEXTENSION_VARIANT_TYPE_STRING};
  static std::string from(const Variant& value) { return to_utf8(value.contents()); }
  static Variant to(std::string_view text) { return Variant::text(text); }
};
template <>
struct Convert<std::string_view> : Convert<std::string> {};
template <>
struct Convert<const char*> : Convert<std::string> {};

/// Scripts name an enumerator by its word.
template <NamedEnum Enum>
struct Convert<Enum> {
  static constexpr Type type = Convert<std::string>::type;
  static Enum from(const Variant& value) { return from_string<Enum>(to_utf8(value.contents())); }
  static Variant to(Enum value) { return Variant::text(to_string(value)); }
};

template <>
struct Convert<Dictionary> {
  static constexpr Type type{GDEXTENSION_VARIANT_TYPE_DICTIONARY};
  static Dictionary from(const Variant& value) { return Dictionary::of(value); }
  static Variant to(const Dictionary& dictionary) { return dictionary.variant(); }
};

/// A `T` or null; scripts see a `Variant`.
template <class T>
struct Convert<std::optional<T>> {
  static constexpr Type type{};
  static std::optional<T> from(const Variant& value) {
    return value.is_null() ? std::nullopt : std::optional<T>(value.as<T>());
  }
  static Variant to(const std::optional<T>& value) { return value ? Variant(*value) : Variant(); }
};

/// A parameter borrows the script's object; a result becomes a new one.
template <std::derived_from<Object> T>
struct Convert<T> {
  static constexpr Type type{.id = GDEXTENSION_VARIANT_TYPE_OBJECT, .class_name = T::godot_name};
  static T& from(const Variant& value) {
    T* instance = dynamic_cast<T*>(instance_of(value));
    if (instance == nullptr) refuse(std::string("expected an ") + T::godot_name);
    return *instance;
  }
  static Variant to(T value) { return hold(adopt(T::godot_name, new T(std::move(value)), true)); }
};

template <class T>
inline constexpr GDExtensionVariantType packed = GDEXTENSION_VARIANT_TYPE_NIL;
// clang-format off
template <> inline constexpr auto packed<std::uint8_t> = GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY;
template <> inline constexpr auto packed<std::byte> = GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY;
template <> inline constexpr auto packed<std::int32_t> = GDEXTENSION_VARIANT_TYPE_PACKED_INT32_ARRAY;
template <> inline constexpr auto packed<std::uint32_t> = GDEXTENSION_VARIANT_TYPE_PACKED_INT32_ARRAY;
template <> inline constexpr auto packed<std::int64_t> = GDEXTENSION_VARIANT_TYPE_PACKED_INT64_ARRAY;
template <> inline constexpr auto packed<float> = GDEXTENSION_VARIANT_TYPE_PACKED_FLOAT32_ARRAY;
template <> inline constexpr auto packed<Vector2> = GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR2_ARRAY;
template <> inline constexpr auto packed<Vector3> = GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR3_ARRAY;
template <> inline constexpr auto packed<Vec3> = GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR3_ARRAY;
template <> inline constexpr auto packed<Rgba> = GDEXTENSION_VARIANT_TYPE_PACKED_COLOR_ARRAY;
// clang-format on

template <class T>
concept Packed = packed<T> != GDEXTENSION_VARIANT_TYPE_NIL;

/// A packed array. As a parameter it is not copied.
template <Packed T>
struct Convert<std::span<const T>> {
  static constexpr Type type{packed<T>};
  static std::span<const T> from(const Variant& value) {
    return {static_cast<const T*>(value.elements()), value.size()};
  }
  static Variant to(std::span<const T> items) {
    Variant array = Variant::array(type, items.size());
    if (!items.empty()) std::memcpy(array.writable_elements(), items.data(), items.size_bytes());
    return array;
  }
};

template <Packed T>
struct Convert<std::vector<T>> : Convert<std::span<const T>> {
  static std::vector<T> from(const Variant& value) {
    const auto items = Convert<std::span<const T>>::from(value);
    return {items.begin(), items.end()};
  }
};

/// A typed `Array`, such as `Array[Vector2i]`; a plain one for `Variant`.
template <class T>
struct Convert<std::vector<T>> {
  static constexpr Type type{GDEXTENSION_VARIANT_TYPE_ARRAY, Convert<T>::type.id,
                             Convert<T>::type.class_name};
  static std::vector<T> from(const Variant& value) {
    const std::span given(static_cast<const Variant*>(value.elements()), value.size());
    if constexpr (requires { Convert<T>::from_each(given); }) {
      return Convert<T>::from_each(given);
    } else {
      std::vector<T> items;
      items.reserve(given.size());
      for (const Variant& item : given) items.push_back(item.as<T>());
      return items;
    }
  }
  static Variant to(const std::vector<T>& items) {
    Variant array = Variant::array(type, items.size());
    auto* slot = static_cast<Variant*>(array.writable_elements());
    for (const T& item : items) *slot++ = Variant(item);
    return array;
  }
};

/// An array of two cells.
template <>
struct Convert<Edge> {
  static constexpr Type type{GDEXTENSION_VARIANT_TYPE_ARRAY};
  static Edge from(const Variant& value) {
    const auto cells = value.as<std::vector<Cell>>();
    if (cells.size() != 2) refuse("an edge is an array of two cells");
    return {cells[0], cells[1]};
  }
  static Variant to(Edge edge) { return std::vector{edge.a, edge.b}; }
};

template <>
struct Convert<std::vector<std::string>> {
  static constexpr Type type{GDEXTENSION_VARIANT_TYPE_PACKED_STRING_ARRAY};
  static std::vector<std::string> from(const Variant& value) {
    std::vector<std::string> items(value.size());
    const auto* string = static_cast<const std::uintptr_t*>(value.elements());
    for (std::string& item : items) item = to_utf8(string++);
    return items;
  }
  static Variant to(std::span<const std::string> items) {
    Variant array = Variant::array(type, items.size());
    auto* string = static_cast<std::uintptr_t*>(array.writable_elements());
    for (const std::string& item : items) {
      engine.string_new(string++, item.c_str(), static_cast<GDExtensionInt>(item.size()));
    }
    return array;
  }
};
template <>
struct Convert<std::span<const std::string>> : Convert<std::vector<std::string>> {};

/// A `PackedVector2Array`.
template <>
struct Convert<std::vector<Point>> {
  static constexpr Type type{packed<Vector2>};
  static Variant to(const std::vector<Point>& points) {
    Variant array = Variant::array(type, points.size());
    auto* slot = static_cast<Vector2*>(array.writable_elements());
    for (const Point point : points) {
      *slot++ = {static_cast<float>(point.x), static_cast<float>(point.y)};
    }
    return array;
  }
};

}  // namespace ecotone::godot
