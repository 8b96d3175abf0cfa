#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/resource.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <functional>
#include <limits>

#include "base/hash.hpp"
#include "ecotone/ecotone.hpp"
#include "ecotone/export.hpp"
#include "save/archive.hpp"

namespace ecotone::test {
namespace {

class UnderTwoGigabytes : public testing::Test {
 protected:
  void SetUp() override {
    getrlimit(RLIMIT_AS, &before_);
    const rlimit capped{2'000'000'000, before_.rlim_max};
    ASSERT_EQ(setrlimit(RLIMIT_AS, &capped), 0);
  }
  void TearDown() override { setrlimit(RLIMIT_AS, &before_); }

 private:
  rlimit before_{};
};

World living_of(const std::string& size) {
  return World(Recipe::preset("living", {.set = {"world.size=" + size}}),
               {.runtime = {.threads = 2}});
}

TEST_F(UnderTwoGigabytes, ALargeLivingWorldRunsAndSaves) {
  World world = living_of("[2048, 2048]");
  for (std::int32_t y = 32; y < 2048; y += 64) {
    for (std::int32_t x = 32; x < 2048; x += 64) {
      for (const char* kind : {"fortress", "necromancer_tower", "frost_well"}) {
        world.add_source(kind, {x, y}, {.owner = kind[1] == 'o' ? x / 256 : nobody});
      }
    }
  }
  EXPECT_FALSE(world.step(30).biomes.empty());
  EXPECT_EQ(world.awake_chunks(), 1024);
  const World loaded = load_from_bytes(save_to_bytes(world), {.threads = 2});
  EXPECT_EQ(loaded.hash(loaded.grid().bounds()), world.hash(world.grid().bounds()));
}

/// `pattern` that many times, each with its number.
std::string repeated(const std::string& pattern, std::size_t times) {
  std::string text;
  for (std::size_t i = 0; i < times; ++i) text += fmt::format(fmt::runtime(pattern), i, i + 1);
  return text;
}

void parse_with(const std::string& text, const RecipeOptions& options = {}) {
  static_cast<void>(Recipe::parse("world.size = [8, 8]\n" + text + "\n[biome.only]", "r", options));
}

/// It takes no room on the disk.
class HollowFile {
 public:
  HollowFile(const std::string& extension, std::uintmax_t bytes)
      : path(fmt::format("{}ecotone-hollow-{}{}", testing::TempDir(), getpid(), extension)) {
    std::ofstream(path).flush();
    std::filesystem::resize_file(path, bytes);
  }
  HollowFile(const HollowFile&) = delete;
  HollowFile& operator=(const HollowFile&) = delete;
  ~HollowFile() { std::filesystem::remove(path); }

  const std::string path;
};

/// Of under a megabyte, and with a true checksum.
std::vector<std::byte> save_that_unpacks_to_five_gigabytes() {
  std::vector<std::byte> empty = detail::save::ArchiveWriter().finish();
  detail::save::ByteWriter out;
  out.raw(std::span(empty).first(empty.size() - 8));
  for (int i = 0; i < 5; ++i) {
    out.raw(std::as_bytes(std::span("CHNK", 4)));
    out.natural(detail::save::most_section_bytes);
    out.block(std::vector<std::byte>(40'000));
  }
  const std::uint64_t size = out.bytes().size() + 8;
  std::memcpy(&out.bytes()[12], &size, sizeof size);
  out.fixed(detail::hash_bytes(out.bytes()));
  return out.bytes();
}

struct Excess {
  const char* name;
  /// As the message has to give it.
  std::uint64_t limit;
  std::function<void()> action;
};

void PrintTo(const Excess& excess, std::ostream* out) { *out << excess.name; }

World small_world() { return living_of("[64, 64]"); }
World endless_world() { return World(Recipe::preset("endless"), {.runtime = {.threads = 2}}); }

TEST_F(UnderTwoGigabytes, AnEmptyRegionCostsNothingHoweverLong) {
  const World world(
      Recipe::parse("world = { size = [2, 2], wrap = 'xy' }\n[biome.only]\n"
                    "[influence.realm]\nowners = 2"));
  constexpr std::int32_t longest = std::numeric_limits<std::int32_t>::max();
  for (const Region region : {Region{1, 1, 0, longest}, Region{1, 1, longest, 0}}) {
    EXPECT_TRUE(world.read_values("x", region).empty());
    EXPECT_TRUE(world.read_biomes(region).empty());
    EXPECT_TRUE(world.read_heights(region).empty());
    EXPECT_TRUE(world.read_materials(region).empty());
    EXPECT_TRUE(world.read_scatter(region).empty());
    EXPECT_TRUE(world.read_fog(0, region).empty());
    EXPECT_TRUE(world.read_owners("realm", region).empty());
    EXPECT_TRUE(world.borders("realm", region).empty());
    EXPECT_TRUE(trace_rivers(world, region).empty());
    EXPECT_TRUE(best_cells(world, "x", region).empty());
    EXPECT_NO_THROW((void)world.hash(region));
  }
}

const Excess excesses[] = {
    {"map_side", limits::map_side, [] { living_of("[65537, 1]"); }},
    {"map_cells", limits::map_cells, [] { living_of("[8193, 8192]"); }},
    {"read", limits::map_cells, [] { (void)endless_world().read_biomes({0, 0, 60'000, 60'000}); }},
    {"recipe_bytes", limits::recipe_bytes,
     [] { (void)Recipe::load(HollowFile(".toml", 3ULL << 30).path); }},
    {"scenario_bytes", limits::scenario_bytes,
     [] { (void)Scenario::load(HollowFile(".toml", 3ULL << 30).path); }},
    {"save_bytes", limits::save_bytes, [] { (void)load(HollowFile(".ecotone", 5ULL << 30).path); }},
    {"unpacked_save", limits::save_bytes,
     [] { (void)load_from_bytes(save_that_unpacks_to_five_gigabytes()); }},
    {"image_bytes", limits::image_bytes,
     [] { parse_with("input.a.file = '" + HollowFile(".png", 3ULL << 30).path + "'"); }},
    {"images", limits::images, [] { parse_with(repeated("input.a{0}.file = 'a.png'\n", 65)); }},
    {"extends_depth", limits::extends_depth,
     [] {
       parse_with("extends = 'a.toml'", {.read_file = [](const std::string& path) {
                    return "extends = 'a" + path + "'";
                  }});
     }},
    {"octaves", limits::octaves, [] { parse_with("noise.n = { wavelength = 9, octaves = 17 }"); }},
    {"formula_nesting", limits::formula_nesting,
     [] { parse_with("fields.f = '" + std::string(500'000, '(') + "'"); }},
    {"nearby_nesting", limits::nearby_nesting,
     [] { parse_with("fields.f0 = 'x'\n" + repeated("fields.f{1} = 'slope(f{0})'\n", 17)); }},
    {"nearby_reach", limits::nearby_reach,
     [] { parse_with("fields.f0 = 'x'\n" + repeated("fields.f{1} = 'blur(f{0}, 256)'\n", 5)); }},
    {"values", limits::values, [] { parse_with(repeated("params.p{0} = 1\n", 50'000)); }},
    {"biomes", limits::biomes, [] { parse_with(repeated("biome.b{0}.when = 'x > 1'\n", 256)); }},
    {"materials", limits::materials,
     [] { parse_with(repeated("material.m{0}.weight = 1\n", 256)); }},
    {"scatters", limits::scatters, [] { parse_with(repeated("scatter.s{0}.density = 1\n", 256)); }},
    {"layers", limits::layers, [] { parse_with(repeated("influence.i{0}.base = 0\n", 65)); }},
    {"owners", limits::owners, [] { parse_with("influence.i.owners = 257"); }},
    {"settle", limits::settle, [] { parse_with("world.settle = 65536"); }},
    {"radius", limits::radius, [] { small_world().add_source("farm", {1, 1}, {.radius = 1e9}); }},
    {"id_bytes", limits::id_bytes,
     [] { small_world().add_source("farm", {1, 1}, {.id = std::string(257, 'a')}); }},
    {"route_cells", limits::route_cells,
     [] { living_of("'infinite'").add_route("farm", {{0, 0}, {1'000'000'000, 0}}); }},
    {"sources", limits::sources,
     [] {
       World world = small_world();
       for (std::size_t i = 0; i <= limits::sources; ++i) {
         world.add_source("farm", {1, 1}, {.id = std::to_string(i)});
       }
     }},
    {"queued_events", limits::queued_events,
     [] {
       World world = small_world();
       for (std::size_t i = 0; i <= limits::queued_events; ++i) world.queue(Unpin{});
     }},
    {"starts", limits::starts, [] { (void)fair_starts(small_world(), 257); }},
    {"mesh_side", max_mesh_side, [] { (void)ground_mesh(endless_world(), {0, 0, 1025, 1025}); }},
    {"picture_pixels", limits::picture_pixels,
     [] {
       write_png(endless_world(), "a.png", {.region = {{0, 0, 999, 999}}, .pixels_per_cell = 99});
     }},
    {"raster_pixels", limits::raster_pixels,
     [] { write_exr(small_world(), "a.exr", {.pixels = {{60'000, 60'000}}}); }},
    {"tiled_cells", limits::tiled_cells,
     [] { write_tmx(endless_world(), "a.tmx", {.region = {{0, 0, 2049, 2048}}}); }},
    {"model_cells", limits::model_cells,
     [] { write_glb(endless_world(), "a.glb", {.region = {{0, 0, 1025, 1024}}}); }},
};

class PastALimit : public UnderTwoGigabytes, public testing::WithParamInterface<Excess> {};

TEST_P(PastALimit, IsRefusedByName) {
  EXPECT_THAT(GetParam().action,
              testing::ThrowsMessage<Error>(testing::HasSubstr(std::to_string(GetParam().limit))));
}

INSTANTIATE_TEST_SUITE_P(, PastALimit, testing::ValuesIn(excesses),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace ecotone::test
