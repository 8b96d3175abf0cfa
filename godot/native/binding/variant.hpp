#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "binding/engine.hpp"

namespace ecotone::godot {

/// A type as scripts see it. The default is any type.
struct Type {
  GDExtensionVariantType id = GDEXTENSION_VARIANT_TYPE_NIL;
  /// Of a typed `Array`.
  GDExtensionVariantType element = GDEXTENSION_VARIANT_TYPE_NIL;
  /// Of an object, or of an array's objects.
  const char* class_name = "";
};

/// Specialised in `convert.hpp` with `type`, `from` (given a Variant of that type) and `to`.
template <class T>
struct Convert;

template <class T>
concept Convertible = requires { Convert<std::decay_t<T>>::type; };

/// Throws `Error` of kind `argument`.
[[noreturn]] void refuse(const std::string& cause);

[[nodiscard]] std::string type_name(GDExtensionVariantType type);

/// Any Godot value. It has the engine's own layout, so engine memory can be read as one.
class Variant {
 public:
  Variant() = default;
  Variant(const Variant& other) { engine.variant_new_copy(this, &other); }
  Variant(Variant&& other) noexcept : words_(std::exchange(other.words_, {})) {}
  Variant& operator=(Variant other) noexcept {
    std::swap(words_, other.words_);
    return *this;
  }
  ~Variant() {
    // Null is all zeros, and common enough to spare the call.
    if (words_[0] != 0) engine.variant_destroy(this);
  }

  template <class T>
    requires(!std::is_same_v<std::decay_t<T>, Variant> && Convertible<T>)
  Variant(T&& value) : Variant(Convert<std::decay_t<T>>::to(std::forward<T>(value))) {}

  /// Copies a value that is laid out as the engine lays out that type.
  [[nodiscard]] static Variant wrap(GDExtensionVariantType type, const void* value);
  /// Zero, null or empty.
  [[nodiscard]] static Variant empty(const Type& type);
  /// An array, plain or packed, of that many empty elements.
  [[nodiscard]] static Variant array(const Type& type, std::size_t size);
  [[nodiscard]] static Variant text(std::string_view utf8);

  [[nodiscard]] GDExtensionVariantType type() const { return engine.variant_get_type(this); }
  [[nodiscard]] bool is_null() const { return type() == GDEXTENSION_VARIANT_TYPE_NIL; }
  /// The value inside. Not for null.
  [[nodiscard]] void* contents() const;

  /// Converts as a typed GDScript parameter would, or throws.
  [[nodiscard]] Variant coerced(GDExtensionVariantType to) const;
  /// Throws if the type is wrong. A span stays valid only if no conversion was needed.
  template <class T>
  [[nodiscard]] decltype(auto) as() const {
    constexpr GDExtensionVariantType wanted = Convert<T>::type.id;
    if (wanted == GDEXTENSION_VARIANT_TYPE_NIL || wanted == type()) return Convert<T>::from(*this);
    return Convert<T>::from(coerced(wanted));
  }

  /// Calls a method of the value, or throws.
  Variant call(std::string_view method, std::initializer_list<Variant> arguments = {}) const;

  /// For arrays, plain or packed. Elements are contiguous; an empty array has none to point at.
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] const void* elements() const;
  [[nodiscard]] void* writable_elements();

 private:
  std::array<std::uint64_t, 3> words_{};
};

/// UTF-8 from the engine's `String` at that address.
[[nodiscard]] std::string to_utf8(const void* string);

/// A Godot `Dictionary`. Copies share their entries.
class Dictionary {
 public:
  Dictionary(std::initializer_list<std::pair<std::string_view, Variant>> entries = {});
  [[nodiscard]] static Dictionary of(const Variant& dictionary);

  void set(std::string_view key, const Variant& value);
  /// Null if absent. `String` and `StringName` keys are the same.
  [[nodiscard]] Variant get(std::string_view key) const;
  /// Nothing if absent.
  [[nodiscard]] std::optional<Variant> find(const Variant& key) const;
  [[nodiscard]] std::size_t size() const { return variant_.size(); }
  /// Throws if one is not text.
  [[nodiscard]] std::vector<std::string> keys() const;
  [[nodiscard]] const Variant& variant() const { return variant_; }

 private:
  struct Adopted {};
  Dictionary(Adopted /*tag*/, Variant dictionary) : variant_(std::move(dictionary)) {}

  Variant variant_;
};

/// The base of what a script holds as a `RefCounted`. A derived class is default-constructible and
/// movable, and has a `static constexpr const char* godot_name`.
class Object {
 public:
  Object() = default;
  Object(const Object&) = default;
  Object(Object&&) = default;
  Object& operator=(const Object&) = default;
  Object& operator=(Object&&) = default;
  virtual ~Object() = default;
};

/// Gives `instance` to a new engine object of that class.
[[nodiscard]] GDExtensionObjectPtr adopt(const char* class_name, Object* instance, bool notify);
/// Makes a Variant the only owner of a new object from `adopt`.
[[nodiscard]] Variant hold(GDExtensionObjectPtr object);
/// One of the engine's singletons, such as `OS`.
[[nodiscard]] Variant singleton(std::string_view name);
/// Null if the value is null, freed or of a class that is not ours.
[[nodiscard]] Object* instance_of(const Variant& object);

}  // namespace ecotone::godot
