#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ecotone.h"
#include "ecotone/names.hpp"

/// The rules at the top of ecotone.h: errors, pointers, buffers and structs that grow.
namespace ecotone::c {

/// What the C API itself refuses. Errors of the library are `Error`s.
struct Refusal {
  ecotone_status status;
  std::string cause;
};

[[noreturn]] void refuse(std::string cause, ecotone_status status = ECOTONE_ERROR_ARGUMENT);

/// Keeps the message of the exception that is being handled, and returns its status.
ecotone_status report_exception() noexcept;

template <class Body>
ecotone_status guarded(const Body& body) noexcept {
  try {
    body();
    return ECOTONE_OK;
  } catch (...) {
    return report_exception();
  }
}

template <class T>
T& required(T* pointer, const char* name) {
  if (pointer == nullptr) refuse(std::string(name) + " is null");
  return *pointer;
}

inline std::string_view text_of(const char* text, const char* name) {
  return &required(text, name);
}

template <class T>
std::span<T> array_of(T* first, std::size_t count, const char* name) {
  return count == 0 ? std::span<T>() : std::span<T>(&required(first, name), count);
}

inline std::span<const std::byte> bytes_of(const std::uint8_t* first, std::size_t size) {
  return std::as_bytes(array_of(first, size, "bytes"));
}

/// Writes what `find` returns. The pointer is checked before the work is done.
template <class T, class Find>
ecotone_status answer(T* out, const char* name, const Find& find) noexcept {
  return guarded([&] {
    T& place = required(out, name);
    place = find();
  });
}

/// The first `count` places of the caller's buffer.
template <class T>
std::span<T> room_for(std::size_t count, T* out, std::size_t capacity) {
  if (array_of(out, capacity, "out").size() < count) {
    refuse("the buffer has room for " + std::to_string(capacity) + ", but needs it for " +
               std::to_string(count),
           ECOTONE_ERROR_BUFFER);
  }
  return {out, count};
}

/// Converts a C constant, whose value is its position in the C++ enum.
template <NamedEnum Enum>
Enum choice(std::int32_t value, const char* name) {
  if (value < 0 || value >= static_cast<std::int32_t>(enum_names<Enum>.size())) {
    refuse("unknown " + std::string(name) + " " + std::to_string(value));
  }
  return static_cast<Enum>(value);
}

/// A field with a `has_` flag. A value without its flag is refused, since it would be ignored.
template <class T>
std::optional<T> given(ecotone_bool has, T value, const char* name) {
  if (has != 0) return value;
  if (value != T{}) refuse(std::string(name) + " is set, but has_" + name + " is not");
  return std::nullopt;
}

/// The `struct_size` that the caller's struct begins with.
std::size_t size_of_struct(const void* theirs, const char* name);

/// The caller's struct as this release knows it. Null, and what an older caller lacks, is zero.
template <class T>
T read_struct(const T* theirs, const char* name) {
  T ours{};
  if (theirs == nullptr) return ours;
  const std::span bytes(reinterpret_cast<const char*>(theirs), size_of_struct(theirs, name));
  const std::size_t known = std::min(bytes.size(), sizeof ours);
  if (std::ranges::any_of(bytes.subspan(known), [](char byte) { return byte != 0; })) {
    refuse(std::string(name) + " sets a field that this release of the library does not have");
  }
  std::memcpy(&ours, bytes.data(), known);
  return ours;
}

/// Fills as much as the caller's struct has, with zero for what this release lacks.
template <class T>
void write_struct(T ours, T* theirs, const char* name) {
  ours.struct_size = size_of_struct(theirs, name);
  std::memset(theirs, 0, ours.struct_size);
  std::memcpy(theirs, &ours, std::min(ours.struct_size, sizeof ours));
}

}  // namespace ecotone::c
