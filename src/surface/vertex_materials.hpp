#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "surface/cells.hpp"

namespace ecotone::detail::surface {

/// Blends the cells' materials at the nodes of a lattice.
class VertexMaterials {
 public:
  VertexMaterials(const WorldView& world, const Cells& cells);

  [[nodiscard]] MaterialMix at(int i, int j, bool cliff) const;

 private:
  const Cells& cells_;
  BlockReader reader_;
  std::vector<MaterialMix> mixes_;
  std::optional<std::size_t> cliff_material_;
};

}  // namespace ecotone::detail::surface
