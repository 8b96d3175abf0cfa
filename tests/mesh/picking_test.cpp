#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "ecotone/error.hpp"
#include "mesh/rugged.hpp"

namespace ecotone::test {
namespace {

class Picking : public Rugged {};
INSTANTIATE_TEST_SUITE_P(Grids, Picking, testing::Values("hex", "hex-flat", "square"));

struct Hit {
  double length;
  std::size_t first;
  std::array<double, 3> shares;
};

/// Möller and Trumbore's test, against every front face.
template <class Mesh>
std::optional<Hit> cast(const Mesh& mesh, Vector from, Vector direction) {
  std::optional<Hit> nearest;
  for (std::size_t k = 0; k < mesh.indices.size(); k += 3) {
    const Vector a = corner(mesh, k);
    const Vector ab = corner(mesh, k + 1) - a;
    const Vector ac = corner(mesh, k + 2) - a;
    const Vector p = direction.cross(ac);
    const Vector q = (from - a).cross(ab);
    const double determinant = ab.dot(p);
    const double u = (from - a).dot(p) / determinant;
    const double v = direction.dot(q) / determinant;
    const double t = ac.dot(q) / determinant;
    if (determinant <= 0 || u < 0 || v < 0 || u + v > 1 || t < 0) continue;
    if (!nearest || t < nearest->length) nearest = {t, k, {1 - u - v, u, v}};
  }
  return nearest;
}

TEST_P(Picking, CellCentresHaveTheirCellsHeightAndWater) {
  const World world = make("[16, 16]", "none", {"surface.water_level=if(x < 8, -0.3, 0.4)"});
  for (std::size_t k = 0; k < world.grid().bounds().area(); ++k) {
    const Cell cell = world.grid().bounds().cell(k);
    const auto point = surface_at(world, world.grid().position(cell));
    const float level = cell.x < 8 ? -0.3F : 0.4F;
    EXPECT_EQ(point->cell, cell);
    EXPECT_NEAR(point->height, world.height(cell), 1e-5);
    EXPECT_NEAR(point->water.value_or(point->height), std::max(level, world.height(cell)), 1e-5);
  }
}

TEST_P(Picking, HeightAndNormalAgreeWithTheTriangles) {
  const World world = make("[12, 12]");
  const GroundMesh mesh = ground_mesh(world, {0, 0, 12, 12});
  std::vector<Point> points(500);
  for (Point& point : points) point = {uniform(-1.5, 13), uniform(-1.5, 13)};
  const auto found = surface_at(world, points);
  for (std::size_t k = 0; k < points.size(); ++k) {
    const auto hit = cast(mesh, {points[k].x, 10, points[k].y}, {0, -1, 0});
    ASSERT_EQ(found[k].has_value(), hit.has_value());
    if (!hit) continue;
    EXPECT_NEAR(found[k]->height, 10 - hit->length, 1e-4);
    EXPECT_EQ(found[k]->cliff, mesh.cliffs[mesh.indices[hit->first]] != 0);
    EXPECT_EQ(found[k]->normal, surface_at(world, points[k])->normal);
    Vector sum{};
    for (std::size_t i = 0; i < 3; ++i) {
      const Vec3 n = mesh.normals[mesh.indices[hit->first + i]];
      const double share = hit->shares[i];
      sum = {sum.x + n.x * share, sum.y + n.y * share, sum.z + n.z * share};
    }
    EXPECT_NEAR(widened(found[k]->normal).dot(sum), std::sqrt(sum.dot(sum)), 1e-5);
    if (const auto cell = world.grid().wrapped(world.grid().cell_at(points[k]))) {
      EXPECT_EQ(found[k]->cell, *cell);
    }
  }
}

TEST_P(Picking, PickingAgreesWithTheTriangles) {
  const World world = make("[20, 20]");
  const GroundMesh ground = ground_mesh(world, {0, 0, 20, 20});
  const WaterMesh water = water_mesh(world, {0, 0, 20, 20});
  int hits = 0;
  for (int k = 0; k < 300; ++k) {
    const Ray ray{
        .from = {uniform(-5, 25), uniform(-5, 25)},
        .height = uniform(0, 5),
        .direction = {static_cast<float>(uniform(-1, 1)), static_cast<float>(uniform(-0.8, 0.1)),
                      static_cast<float>(uniform(-1, 1))},
        .stops_at_water = k % 2 == 0};
    const Vector from{ray.from.x, ray.height, ray.from.y};
    auto hit = cast(ground, from, widened(ray.direction));
    const auto splash = cast(water, from, widened(ray.direction));
    if (ray.stops_at_water && splash && (!hit || splash->length < hit->length)) hit = splash;
    const auto picked = pick(world, ray);
    ASSERT_EQ(picked.has_value(), hit.has_value()) << k;
    if (!hit) continue;
    ++hits;
    EXPECT_NEAR(picked->at.x, from.x + ray.direction.x * hit->length, 1e-3) << k;
    EXPECT_NEAR(picked->at.y, from.z + ray.direction.z * hit->length, 1e-3) << k;
  }
  EXPECT_GT(hits, 80);
}

TEST_P(Picking, PickingFindsTheSamePointFromAnyDistance) {
  for (const World& world :
       {make("[20, 20]"), make("[20, 20]", "x"), make("[20, 20]", "xy"), make("'infinite'")}) {
    for (int k = 0; k < 12; ++k) {
      // Straight down, and then at slopes as low as one in six.
      const auto aside = [&] { return static_cast<float>(k == 0 ? 0 : uniform(-4, 4)); };
      const Vec3 direction{aside(), -1, aside()};
      const Point target{uniform(6, 12), uniform(6, 12)};
      const auto from_height = [&](double height) {
        return Ray{.from = {target.x - direction.x * height, target.y - direction.z * height},
                   .height = height,
                   .direction = direction};
      };
      const SurfacePoint near = pick(world, from_height(8)).value();
      for (const double height : {2e3, 7e4, 1e7}) {
        const auto far = pick(world, from_height(height));
        ASSERT_TRUE(far) << k << " from " << height;
        EXPECT_NEAR(far->at.x, near.at.x, 1e-4);
        EXPECT_NEAR(far->at.y, near.at.y, 1e-4);
      }
      Ray too_short = from_height(2e3);
      too_short.length = 1990;
      EXPECT_FALSE(pick(world, too_short));
    }
  }
}

TEST_P(Picking, ALevelRayMeetsTheFirstHillHoweverFarAway) {
  const std::vector<std::string> wall = {"fields.ground=2000 * (x >= 8000 and x < 8010)"};
  const Ray level{.from = {-1e6, 3}, .height = 1000, .direction = {1, 0, 0}};
  EXPECT_NEAR(pick(make("[9000, 8]", "none", wall), level).value().cell.x, 8000, 1);

  const World endless = make("'infinite'", "none", wall);
  const Ray measured{.from = {0, 3}, .height = 1000, .direction = {1, 0, 0}, .length = 9000};
  EXPECT_NEAR(pick(endless, measured).value().cell.x, 8000, 1);
}

TEST_P(Picking, RaysThatNeverLandAreGivenUp) {
  for (const World& world : {make("[20, 20]", "xy"), make("'infinite'")}) {
    for (const Vec3 direction :
         {Vec3{1, 0, 0}, Vec3{1, 1, 1}, Vec3{0, 1, 0}, Vec3{1, -1e-20F, 0}}) {
      EXPECT_FALSE(pick(world, {.height = 9, .direction = direction}));
    }
    EXPECT_FALSE(pick(world, {.height = -9, .direction = {1, -1, 0}}));
    EXPECT_FALSE(pick(world, {.from = {1e300, 0}, .height = 9, .direction = {-1, 0, 0}}));
  }
}

TEST_P(Picking, BadRaysAreRefused) {
  const World world = make("[8, 8]");
  EXPECT_THROW((void)pick(world, {.direction = {}}), Error);
  EXPECT_THROW((void)pick(world, {.height = std::nan("")}), Error);
  EXPECT_THROW((void)pick(world, {.length = -1}), Error);
}

}  // namespace
}  // namespace ecotone::test
