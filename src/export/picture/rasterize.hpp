#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "export/picture/canvas.hpp"

namespace ecotone::detail::exporting::picture {

/// Calls `visit(x, y, weights)` for each sample of an image whose centre is in a triangle that
/// winds counter-clockwise as seen.
template <class Visit>
void rasterize(Vec a, Vec b, Vec c, Size image, const Visit& visit) {
  const auto cross = [](Vec u, Vec v) { return u.y * v.x - u.x * v.y; };
  const auto first_from = [](float at, int size) {
    const float bounded = std::clamp(at - 0.5F, 0.0F, static_cast<float>(size));
    const auto whole = static_cast<int>(bounded);
    return static_cast<float>(whole) < bounded ? whole + 1 : whole;
  };
  const Vec low = min(a, min(b, c));
  const Vec high = max(a, max(b, c));
  const int first_y = first_from(low.y, image.height);
  const int end_y = first_from(high.y, image.height);
  if (first_y == end_y || first_from(low.x, image.width) == first_from(high.x, image.width)) return;
  const float area = cross(b - a, c - a);
  if (area <= 0) return;
  const std::array<Vec, 3> corners{a, b, c};
  const std::array per_x{(c.y - b.y) / area, (a.y - c.y) / area, (b.y - a.y) / area};
  for (int y = first_y; y < end_y; ++y) {
    const float middle = static_cast<float>(y) + 0.5F;
    float left = std::numeric_limits<float>::max();
    float right = 0;
    for (std::size_t k = 0; k < corners.size(); ++k) {
      // From the upper end, so that two triangles agree on the edge that they share.
      const auto [from, to] = std::ranges::minmax({corners[k], corners[(k + 1) % 3]}, {}, &Vec::y);
      if (middle < from.y || middle >= to.y) continue;
      const float x = from.x + (to.x - from.x) * (middle - from.y) / (to.y - from.y);
      left = std::min(left, x);
      right = std::max(right, x);
    }
    const int first = first_from(left, image.width);
    const int end = first_from(right, image.width);
    if (first >= end) continue;
    const Vec start{static_cast<float>(first) + 0.5F, middle};
    std::array weights{cross(b - start, c - start) / area, cross(c - start, a - start) / area,
                       cross(a - start, b - start) / area};
    for (int x = first; x < end; ++x) {
      visit(x, y, weights);
      for (std::size_t k = 0; k < weights.size(); ++k) weights[k] += per_x[k];
    }
  }
}

}  // namespace ecotone::detail::exporting::picture
