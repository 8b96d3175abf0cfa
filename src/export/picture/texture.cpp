#include "export/picture/texture.hpp"

#include "base/hash.hpp"
#include "base/parallel.hpp"

namespace ecotone::detail::exporting::picture {
namespace {

constexpr double usual_tile_pixels = 384;

/// One side of the tile.
struct Side {
  double cells = 0;
  int texels = 0;

  /// `period` is the length of a wrap, or 0.
  Side(double period, double scale) : cells(std::ceil(usual_tile_pixels / scale)) {
    if (period > 0) cells = period / std::max(1.0, std::round(period / cells));
    texels = std::max(1, static_cast<int>(std::lround(cells * scale)));
  }

  [[nodiscard]] std::size_t texel_at(double position) const {
    const double tiles = position / cells;
    return static_cast<std::size_t>((tiles - std::floor(tiles)) * texels) % texels;
  }
  [[nodiscard]] int waves(double per_cell) const {
    return std::max(1, static_cast<int>(std::lround(cells * per_cell)));
  }
};

/// Gradient noise, within about ±1, that repeats with the tile. It fades out where its waves would
/// be too small for the pixels.
class Octave {
 public:
  Octave(const Side& across, const Side& down, double per_cell, int salt)
      : columns_(across.waves(per_cell)),
        rows_(down.waves(per_cell)),
        strength_(2 *
                  saturate(static_cast<float>(across.texels / across.cells / per_cell - 1) / 1.5F)),
        phase_(0.37F * static_cast<float>(salt)) {
    if (strength_ == 0) return;
    for (int i = 0; i < columns_ * rows_; ++i) {
      const std::uint64_t bits = hash_of(salt, i);
      const auto part = [&](int shift) {
        return static_cast<float>(bits >> shift & 0xff) / 127.5F - 1;
      };
      gradients_.push_back({part(0), part(8)});
    }
  }

  /// `at` is in tiles, and not negative.
  [[nodiscard]] float operator()(Vec at) const {
    if (strength_ == 0) return 0;
    const Vec scaled{at.x * static_cast<float>(columns_) + phase_,
                     at.y * static_cast<float>(rows_) + phase_};
    const auto x = static_cast<int>(scaled.x);
    const auto y = static_cast<int>(scaled.y);
    const Vec part = scaled - Vec{static_cast<float>(x), static_cast<float>(y)};
    const int left = x % columns_;
    const int right = left + 1 == columns_ ? 0 : left + 1;
    const int top = y % rows_;
    const auto along = [&](int row, float down) {
      return mix(dot(gradients_[row * columns_ + left], {part.x, down}),
                 dot(gradients_[row * columns_ + right], {part.x - 1, down}), ease(part.x));
    };
    return strength_ *
           mix(along(top, part.y), along(top + 1 == rows_ ? 0 : top + 1, part.y - 1), ease(part.y));
  }

 private:
  static float ease(float t) { return t * t * (3 - 2 * t); }

  int columns_;
  int rows_;
  float strength_;
  float phase_;
  std::vector<Vec> gradients_;
};

/// Heights, in cells, whose slopes catch the light.
struct Relief {
  float crags = 0;
  float swells = 0;
  float dunes = 0;
  float canopy = 0;
};

class Tile {
 public:
  Tile(const Side& across, const Side& down) : across_(across), down_(down) {
    for (const double per_cell : {0.7, 1.6, 3.7, 8.3}) {
      for (int i = 0; i < 3; ++i) {
        octaves_.emplace_back(across, down, per_cell, static_cast<int>(octaves_.size()));
      }
    }
  }

  void sample(int x, int y, Texel& texel, Relief& relief) const {
    const Vec at{static_cast<float>(x) / static_cast<float>(across_.texels),
                 static_cast<float>(y) / static_cast<float>(down_.texels)};
    // Three independent noises, each from coarse to fine.
    std::array<float, 4> a{};
    std::array<float, 4> b{};
    std::array<float, 4> c{};
    for (std::size_t i = 0; i < a.size(); ++i) {
      a[i] = octaves_[3 * i](at);
      b[i] = octaves_[3 * i + 1](at);
      c[i] = octaves_[3 * i + 2](at);
    }
    const auto bend = [](const std::array<float, 4>& n) {
      return std::clamp(0.2F * n[0] + 0.13F * n[1] + 0.06F * n[2] + 0.02F * n[3], -0.3F, 0.3F);
    };
    texel.warp = {bend(a), bend(b)};
    texel.patches = {0.6F * c[0] + 0.6F * b[1] + 0.45F * a[2] + 0.3F * c[3],
                     0.6F * a[0] + 0.6F * c[1] + 0.45F * b[2] + 0.3F * a[3]};

    const float mottle = 0.5F * b[0] + 0.5F * c[1];
    const float grain = 0.7F * c[2] + 0.6F * b[3];
    const float pools = saturate((a[1] + 0.5F * c[2] - 0.22F) * 6);
    const float cracks = saturate(1 - std::abs(c[0] + 0.3F * a[1] + 0.1F * b[2]) * 12);
    set(texel, Pattern::grass, 0.05F * mottle + 0.06F * grain);
    set(texel, Pattern::sand, 0.02F * grain);
    set(texel, Pattern::dirt, 0.08F * mottle + 0.09F * grain);
    set(texel, Pattern::mud, 0.08F + 0.05F * grain - 0.34F * pools);
    set(texel, Pattern::rock, 0.05F * grain);
    set(texel, Pattern::ice, 0.04F * mottle - 0.13F * cracks);
    set(texel, Pattern::field, 0.04F * grain);

    const float crests =
        at.x * static_cast<float>(across_.waves(0.8)) + at.y * static_cast<float>(down_.waves(1.3));
    relief.crags = -0.5F * std::abs(c[0]) - 0.22F * std::abs(a[1]) - 0.08F * std::abs(b[2]);
    relief.swells = 0.5F * c[0] + 0.12F * a[1];
    relief.dunes = 0.2F * zigzag(crests + 0.9F * b[0]) * saturate(0.4F + 1.2F * a[0]);
    relief.canopy = 0.2F * std::abs(b[1]) + 0.09F * std::abs(c[2]);
  }

  /// Lights a texel by how far its relief rises towards the next, away from the sun.
  void light(Texel& texel, const Relief& here, const Relief& next) const {
    const auto per_cell = static_cast<float>(across_.texels / across_.cells);
    const float swell = (next.swells - here.swells) * per_cell;
    add(texel, Pattern::rock, 0.19F * (next.crags - here.crags) * per_cell);
    add(texel, Pattern::sand, 0.034F * (next.dunes - here.dunes) * per_cell);
    add(texel, Pattern::forest, 0.17F * (next.canopy - here.canopy) * per_cell);
    add(texel, Pattern::snow, 0.04F * swell);
    add(texel, Pattern::grass, 0.04F * swell);
    add(texel, Pattern::dirt, 0.05F * swell);
  }

 private:
  static void set(Texel& texel, Pattern pattern, float light) {
    texel.light[static_cast<std::size_t>(pattern)] = light;
  }
  static void add(Texel& texel, Pattern pattern, float light) {
    set(texel, pattern, texel.of(pattern) + light);
  }

  Side across_;
  Side down_;
  std::vector<Octave> octaves_;
};

}  // namespace

Texture::Texture(const Layout& layout, Executor& executor) {
  const Grid& grid = layout.grid();
  const Side across(grid.wraps_x() ? grid.size().width * grid.spacing().x : 0, layout.scale());
  const Side down(grid.wraps_y() ? grid.size().height * grid.spacing().y : 0, layout.scale());
  const auto width = static_cast<std::size_t>(across.texels);
  const auto height = static_cast<std::size_t>(down.texels);

  const Tile tile(across, down);
  texels_.resize(width * height);
  std::vector<Relief> relief(texels_.size());
  parallel_for(executor, height, [&](std::size_t y) {
    for (std::size_t x = 0; x < width; ++x) {
      tile.sample(static_cast<int>(x), static_cast<int>(y), texels_[y * width + x],
                  relief[y * width + x]);
    }
  });
  parallel_for(executor, height, [&](std::size_t y) {
    for (std::size_t x = 0; x < width; ++x) {
      tile.light(texels_[y * width + x], relief[y * width + x],
                 relief[(y + 1) % height * width + (x + 1) % width]);
    }
  });

  const Point origin = layout.origin();
  for (int x = 0; x < layout.width(); ++x) {
    columns_.push_back(across.texel_at(origin.x + layout.position(x, 0).x));
  }
  for (int y = 0; y < layout.height(); ++y) {
    rows_.push_back(down.texel_at(origin.y + layout.position(0, y).y) * width);
  }
}

}  // namespace ecotone::detail::exporting::picture
