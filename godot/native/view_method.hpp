#pragma once

#include <cstring>
#include <string>
#include <utility>
#include <vector>

#include "objects.hpp"

namespace ecotone::godot {

using Text = const std::string&;

/// Declares a read of `EcotoneSnapshot` that `EcotoneWorldView` has too, and documents.
template <class Lambda>
void view_method(const char* signature, Lambda lambda, std::vector<Variant> defaults = {}) {
  const std::string name(signature, std::strcspn(signature, "("));
  Class<SnapshotObject>().method(signature,
                                 "As [method EcotoneWorldView." + name + "], at this moment.",
                                 lambda, std::move(defaults));
}

}  // namespace ecotone::godot
