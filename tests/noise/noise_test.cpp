#include "noise/noise.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cfenv>
#include <cmath>
#include <limits>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/hash.hpp"
#include "base/simd.hpp"
#include "noise/plain_noise.hpp"

namespace ecotone::detail::noise {
namespace {

using Plane = NoisePlane<float>;

constexpr std::array shapes{GridShape::hex, GridShape::hex_flat, GridShape::square};
constexpr std::array kinds{NoiseKind::gradient, NoiseKind::simplex, NoiseKind::cellular};
constexpr std::int32_t billion = 1'000'000'000 / chunk_side;
constexpr std::int32_t last_chunk = std::numeric_limits<std::int32_t>::max() / chunk_side;
constexpr std::int32_t first_chunk = std::numeric_limits<std::int32_t>::min() / chunk_side;

/// Every kind and fractal, with and without warp.
std::vector<NoiseSettings> variants(double wavelength, int octaves) {
  std::vector<NoiseSettings> all;
  for (const NoiseKind kind : kinds) {
    for (const Fractal fractal : {Fractal::fbm, Fractal::ridged}) {
      for (const double warp : {0.0, std::min(wavelength / 4, 1e6)}) {
        all.push_back({.name = "hills",
                       .kind = kind,
                       .fractal = fractal,
                       .wavelength = wavelength,
                       .octaves = octaves,
                       .warp = warp});
      }
    }
  }
  return all;
}

std::string describe(const NoiseSettings& settings, const Grid& grid = Grid()) {
  return fmt::format("kind {} fractal {} wavelength {} octaves {} warp {} grid {} wrap {}",
                     static_cast<int>(settings.kind), static_cast<int>(settings.fractal),
                     settings.wavelength, settings.octaves, settings.warp,
                     static_cast<int>(grid.shape()), static_cast<int>(grid.wrap()));
}

Plane plane_of(const Noise& noise, Chunk chunk) {
  Plane plane;
  plane.fill(std::numeric_limits<float>::quiet_NaN());
  noise.fill(chunk, plane.data());
  return plane;
}

std::uint64_t hash_of_plane(const Plane& plane) {
  return hash_bytes(std::as_bytes(std::span(plane.data(), plane.size())));
}

/// Reads a noise cell by cell.
class Reader {
 public:
  Reader(const NoiseSettings& settings, const Grid& grid, std::uint64_t seed = 7)
      : noise_(settings, grid, seed, choose_simd()) {}

  double operator()(std::int32_t x, std::int32_t y) {
    const Chunk chunk = chunk_of({x, y});
    if (!planes_.contains(chunk)) planes_.emplace(chunk, plane_of(noise_, chunk));
    return planes_.at(chunk)[index_in_chunk(x, y)];
  }

 private:
  Noise noise_;
  std::map<Chunk, Plane> planes_;
};

struct Moments {
  void add(double value) {
    count += 1;
    sum += value;
    squares += value * value;
  }
  [[nodiscard]] double mean() const { return sum / count; }
  [[nodiscard]] double rms() const { return std::sqrt(squares / count); }
  [[nodiscard]] double spread() const { return std::sqrt(squares / count - mean() * mean()); }

  double count = 0;
  double sum = 0;
  double squares = 0;
};

struct Statistics {
  Moments values;
  Moments steps_east;
  Moments steps_south;
};

/// Over 8 by 8 chunks.
Statistics statistics(const NoiseSettings& settings, const Grid& grid, Chunk first = {}) {
  const Noise noise(settings, grid, 7, choose_simd());
  Statistics found;
  for (int chunk = 0; chunk < 64; ++chunk) {
    const Plane plane = plane_of(noise, {.y = first.y + chunk / 8, .x = first.x + chunk % 8});
    for (std::size_t i = 0; i < chunk_cells - chunk_side - 1; i += 3) {
      found.values.add(plane[i]);
      if (i % chunk_side != chunk_side - 1) found.steps_east.add(plane[i + 1] - plane[i]);
      found.steps_south.add(plane[i + chunk_side] - plane[i]);
    }
  }
  return found;
}

void expect_plain(const NoiseSettings& settings, const Grid& grid, Chunk chunk) {
  const Plane plane = plane_of(Noise(settings, grid, 7, choose_simd()), chunk);
  const PlainNoise plain(settings, grid, 7);
  double worst = 0;
  for (std::size_t i = 0; i < chunk_cells; i += 35) {
    worst = std::max(worst, std::abs(plane[i] - plain.at(chunk.cell(i))));
  }
  EXPECT_LT(worst, settings.warp > 0 ? 0.004 : 0.001)
      << describe(settings, grid) << " chunk " << chunk.x << "," << chunk.y;
}

TEST(Noise, EqualsPlainDoublesAtTrueCentresNearAndFar) {
  for (const GridShape shape : shapes) {
    for (const double wavelength : {3.0, 40.0, 700.0}) {
      for (const NoiseSettings& settings : variants(wavelength, 4)) {
        for (const Chunk chunk : {Chunk{0, -1}, {-billion, billion}, {last_chunk, first_chunk}}) {
          expect_plain(settings, Grid(shape), chunk);
        }
      }
    }
  }
}

TEST(Noise, EqualsPlainDoublesInWrappedWorlds) {
  for (const GridShape shape : shapes) {
    for (const Wrap wrap : {Wrap::x, Wrap::xy}) {
      for (const NoiseSettings& settings : variants(30, 3)) {
        for (const Chunk chunk : {Chunk{0, 0}, {2, 3}, {4, 6}}) {
          expect_plain(settings, Grid(shape, {448, 320}, wrap), chunk);
        }
      }
    }
  }
}

TEST(Noise, ExtremeSettingsStayInRangeAndEqualOnEveryInstructionSet) {
  std::vector<NoiseSettings> cases = variants(50, 5);
  for (const double wavelength : {0.01, 1.0, 1e9}) {
    for (NoiseSettings settings : variants(wavelength, 16)) {
      settings.gain = std::array{0.0, 1e-30, 0.5, 1.0, 4.0}[cases.size() % 5];
      settings.lacunarity = std::array{1.0, 2.0, 16.0}[cases.size() % 3];
      if (settings.warp > 0) settings.warp = 1e6;
      cases.push_back(settings);
    }
  }
  const std::array grids{Grid(GridShape::hex), Grid(GridShape::square, {1, 1}, Wrap::xy),
                         Grid(GridShape::hex_flat, {65'536, 2}, Wrap::xy)};
  for (const NoiseSettings& settings : cases) {
    for (const Grid& grid : grids) {
      const Chunk chunk = grid.finite() ? Chunk{} : Chunk{first_chunk, last_chunk};
      const Plane scalar = plane_of(Noise(settings, grid, 3, Simd::scalar), chunk);
      EXPECT_TRUE(std::ranges::all_of(scalar, [](float value) {
        return value == 0 ? !std::signbit(value) : std::isnormal(value) && std::abs(value) <= 1;
      })) << describe(settings, grid);
      for (const Simd cap : {Simd::neon, Simd::sse4, Simd::avx2, Simd::avx512}) {
        if (choose_simd(cap) != cap) continue;
        EXPECT_EQ(hash_of_plane(plane_of(Noise(settings, grid, 3, cap), chunk)),
                  hash_of_plane(scalar))
            << describe(settings, grid) << " on " << to_string(cap);
      }
    }
  }
}

// The scalar kernels hash every sample's corners. The others look them up wherever they fit in a
// vector, so these wavelengths pass that limit for every width.
TEST(Noise, LookingUpLatticePointsEqualsHashingThem) {
  for (std::size_t i = 0; i < 90; ++i) {
    const double wavelength = 1.5 + 0.004 * static_cast<double>(i * i);
    const Grid grid = i % 2 == 0 ? Grid(shapes[i % 3]) : Grid(shapes[i % 3], {100, 90}, Wrap::xy);
    const Chunk chunk = grid.finite() ? Chunk{i % 4 == 1 ? 0 : 1, 1} : Chunk{-3, billion};
    for (const NoiseSettings& settings :
         {NoiseSettings{.kind = NoiseKind::simplex, .wavelength = wavelength},
          NoiseSettings{.wavelength = 4 * wavelength, .octaves = 3, .warp = wavelength}}) {
      const Plane scalar = plane_of(Noise(settings, grid, i, Simd::scalar), chunk);
      for (const Simd cap : {Simd::neon, Simd::sse4, Simd::avx2, Simd::avx512}) {
        if (choose_simd(cap) != cap) continue;
        EXPECT_EQ(hash_of_plane(plane_of(Noise(settings, grid, i, cap), chunk)),
                  hash_of_plane(scalar))
            << describe(settings, grid) << " on " << to_string(cap);
      }
    }
  }
}

TEST(Noise, KeepsItsValuesOnEveryInstructionSet) {
  constexpr std::array<std::uint64_t, 12> committed{
      0x13dd48bd92917dbdU, 0x4baa67827bb0ee49U, 0xea731cf08e4e84caU, 0xa7b5f8564cbf0b3eU,
      0x2d329cb162b1d183U, 0x646083dd033d4c37U, 0x32321e96eec3e64aU, 0xbb95c1c498bde3e8U,
      0xda95d46071fea2e9U, 0x3068ef409f03cdb9U, 0x306db4b7d8219171U, 0x078d8d8525b81193U};
  const std::array grids{Grid(GridShape::hex), Grid(GridShape::hex_flat, {100, 70}, Wrap::x),
                         Grid(GridShape::square, {100, 70}, Wrap::xy)};
  for (const Simd cap : {Simd::scalar, Simd::neon, Simd::sse4, Simd::avx2, Simd::avx512}) {
    if (choose_simd(cap) != cap) continue;
    std::array<std::uint64_t, 12> hashes{};
    for (const double wavelength : {20.0, 300.0, 5000.0}) {
      const std::vector<NoiseSettings> all = variants(wavelength, 4);
      for (std::size_t i = 0; i < all.size(); ++i) {
        for (const Grid& grid : grids) {
          const Chunk chunk = grid.finite() ? Chunk{0, 0} : Chunk{-3, billion};
          const Noise noise(all[i], grid, 0xfedcba9876543210U, cap);
          hashes[i] = hash_of(hashes[i], hash_of_plane(plane_of(noise, chunk)));
        }
      }
    }
    EXPECT_EQ(hashes, committed) << to_string(cap);
  }
}

TEST(Noise, IgnoresTheHostsRoundingMode) {
  for (const NoiseSettings& settings : variants(300, 4)) {
    const Plane standard = plane_of(Noise(settings, Grid(), 7, choose_simd()), {1, 2});
    std::fesetround(FE_UPWARD);
    const Plane upward = plane_of(Noise(settings, Grid(), 7, choose_simd()), {1, 2});
    std::fesetround(FE_TONEAREST);
    EXPECT_EQ(hash_of_plane(upward), hash_of_plane(standard)) << describe(settings);
  }
}

TEST(Noise, HasTheSameStatisticsFarAway) {
  for (const NoiseSettings& settings : variants(8, 2)) {
    SCOPED_TRACE(describe(settings));
    const Statistics near = statistics(settings, Grid());
    for (const Chunk chunk : {Chunk{billion, -billion}, {first_chunk, last_chunk - 7}}) {
      const Statistics far = statistics(settings, Grid(), chunk);
      EXPECT_NEAR(far.values.mean(), near.values.mean(), 0.025);
      EXPECT_NEAR(far.values.spread() / near.values.spread(), 1, 0.04);
      EXPECT_NEAR(far.steps_east.rms() / near.steps_east.rms(), 1, 0.04);
      EXPECT_NEAR(far.steps_south.rms() / near.steps_south.rms(), 1, 0.04);
    }
  }
}

TEST(Noise, HasOneSpreadWhateverTheKindOctavesAndGain) {
  for (const NoiseKind kind : kinds) {
    for (const int octaves : {1, 3, 8}) {
      for (const double gain : {0.5, 1.0}) {
        NoiseSettings settings{.kind = kind, .wavelength = 12, .octaves = octaves, .gain = gain};
        SCOPED_TRACE(describe(settings));
        const Moments fbm = statistics(settings, Grid()).values;
        EXPECT_NEAR(fbm.mean(), 0, 0.03);
        EXPECT_NEAR(fbm.spread(), 0.35, 0.03);
        settings.fractal = Fractal::ridged;
        const Moments ridged = statistics(settings, Grid()).values;
        EXPECT_NEAR(ridged.mean(), -0.1, 0.3);
        EXPECT_NEAR(ridged.spread(), 0.5, 0.12);
      }
    }
  }
}

TEST(Noise, IsAsSteepEastAsSouthOnEveryGrid) {
  for (const GridShape shape : shapes) {
    for (const NoiseKind kind : kinds) {
      // Each step measured is one unit long, or part of a zigzag of such steps.
      const Statistics found = statistics({.kind = kind, .wavelength = 10}, Grid(shape));
      EXPECT_NEAR(found.steps_east.rms() / found.steps_south.rms(), 1, 0.05)
          << describe({.kind = kind}, Grid(shape));
    }
  }
}

TEST(Noise, StepsAcrossAWrapLookLikeStepsElsewhere) {
  constexpr Size size{90, 58};
  for (const GridShape shape : shapes) {
    const Grid grid(shape, size, Wrap::xy);
    for (const double wavelength : {17.0, 5000.0}) {
      for (NoiseSettings settings : variants(wavelength, 2)) {
        settings.warp = std::min(settings.warp, 12.0);
        Moments over_x, within_x, over_y, within_y;
        for (std::uint64_t seed = 0; seed < 24; ++seed) {
          Reader at(settings, grid, seed);
          for (int i = 0; i < size.height; ++i) {
            const int middle = 1 + 2 * (i % 27);
            over_x.add(at(0, i) - at(size.width - 1, i));
            within_x.add(at(middle + 1, i) - at(middle, i));
            over_y.add(at(i, 0) - at(i, size.height - 1));
            within_y.add(at(i, middle + 1) - at(i, middle));
          }
        }
        SCOPED_TRACE(describe(settings, grid));
        EXPECT_NEAR(over_x.rms() / within_x.rms(), 1, 0.3);
        EXPECT_NEAR(over_y.rms() / within_y.rms(), 1, 0.3);
      }
    }
  }
}

TEST(Noise, AWavelengthLongerThanTheWrapStillVaries) {
  for (const NoiseKind kind : kinds) {
    for (const Wrap wrap : {Wrap::x, Wrap::xy}) {
      const Grid grid(GridShape::hex, {64, 64}, wrap);
      for (std::uint64_t seed = 0; seed < 20; ++seed) {
        const NoiseSettings settings{.kind = kind, .wavelength = 1e6, .octaves = 3};
        Moments values;
        for (const float value : plane_of(Noise(settings, grid, seed, choose_simd()), {})) {
          values.add(value);
        }
        EXPECT_GT(values.spread(), 0.15) << describe(settings, grid);
      }
    }
  }
}

TEST(Noise, LeavesNoTerracesInSlopes) {
  const Grid grid(GridShape::square);
  for (const double wavelength : {100.0, 128.0, 129.0, 500.0, 5000.0, 50'000.0}) {
    const NoiseSettings settings{.wavelength = wavelength};
    const PlainNoise plain(settings, grid, 7);
    Reader at(settings, grid);
    Moments slopes, errors;
    for (int i = 0; i < 1000; ++i) {
      const int x = i % 50 * 4099 + i / 50;
      const int y = i % 50 * -7001 + i / 50;
      const double slope = plain.at({x + 1, y}) - plain.at({x - 1, y});
      slopes.add(slope);
      errors.add(at(x + 1, y) - at(x - 1, y) - slope);
    }
    EXPECT_LT(errors.rms() / slopes.rms(), 0.01) << wavelength;
  }
}

double correlation(const Plane& a, const Plane& b) {
  double product = 0, a_squared = 0, b_squared = 0;
  for (std::size_t i = 0; i < chunk_cells; ++i) {
    product += a[i] * b[i];
    a_squared += a[i] * a[i];
    b_squared += b[i] * b[i];
  }
  return product / std::sqrt(a_squared * b_squared);
}

TEST(Noise, EveryBitOfTheSeedAndTheNameCounts) {
  for (const NoiseKind kind : kinds) {
    NoiseSettings settings{.name = "a", .kind = kind, .wavelength = 2};
    const auto made = [&](std::uint64_t seed) {
      return plane_of(Noise(settings, Grid(), seed, choose_simd()), {});
    };
    const Plane first = made(0);
    for (int bit = 0; bit < 64; ++bit) {
      EXPECT_NEAR(correlation(first, made(std::uint64_t{1} << bit)), 0, 0.12) << bit;
    }
    settings.name = "b";
    EXPECT_NEAR(correlation(first, made(0)), 0, 0.12);
  }
}

TEST(Noise, DoesNotRepeatAtPowersOfTwo) {
  for (const NoiseKind kind : kinds) {
    const Noise noise({.kind = kind, .wavelength = 2}, Grid(GridShape::square), 7, choose_simd());
    const Plane first = plane_of(noise, {});
    for (int power = 0; power < 25; ++power) {
      EXPECT_NEAR(correlation(first, plane_of(noise, {0, 1 << power})), 0, 0.12) << power;
      EXPECT_NEAR(correlation(first, plane_of(noise, {1 << power, 0})), 0, 0.12) << power;
    }
  }
}

}  // namespace
}  // namespace ecotone::detail::noise
