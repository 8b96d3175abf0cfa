// Checks the schema against the reader's behaviour. schema_test.py validates whole recipes.
#include <gmock/gmock.h>

#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "base/fail.hpp"
#include "recipe/keys.hpp"
#include "recipe/refusal.hpp"

namespace ecotone::testing {
namespace {

using detail::recipe::SectionKind;
using Shape = detail::recipe::SectionShape;
using Schema = nlohmann::json;

const Schema& parsed_schema() {
  static const Schema schema = Schema::parse(recipe_schema());
  return schema;
}

const Schema& keys_in_schema(const SectionKind& kind) {
  const Schema* table = &parsed_schema().at("properties").at(std::string(kind.name));
  for (std::size_t depth = 1; depth < kind.entry_depth(); ++depth)
    table = &table->at("additionalProperties");
  return table->at("properties");
}

std::set<std::string> keys_of(const Schema& object) {
  std::set<std::string> keys;
  for (const auto& item : object.items()) keys.insert(item.key());
  return keys;
}

/// Has one entry of every kind, and reads no image.
detail::recipe::Spec spec_with(const std::vector<std::string>& set) {
  constexpr std::string_view text = R"(
    world.size = [8, 8]
    noise.a1 = {}
    input.a2.file = "a.png"
    influence.a3 = {}
    variables.a4.value = 0
    source.a = {}
    biome.a = {}
    class.c.a = {}
    edge.a = {}
    material.a = {}
    scatter.a = {}
    movement.a = {}
    resource.a = {})";
  return detail::recipe::read_spec(text, "my.toml", {.set = set});
}

/// Calls `visit(schema, set)` for each key, where `set(value)` reads a recipe that gives it.
template <class Visit>
void for_each_key(const Visit& visit, const std::string& first = "world.seed=0") {
  const std::map<std::string_view, std::string> entries{{"noise", ".a1"},
                                                        {"input", ".a2"},
                                                        {"influence", ".a3"},
                                                        {"variables", ".a4"},
                                                        {"class", ".c.a"}};
  for (const SectionKind& kind : detail::recipe::section_kinds()) {
    if (kind.shape == Shape::values) continue;
    std::string table(kind.name);
    if (kind.shape != Shape::single)
      table += entries.contains(kind.name) ? entries.at(kind.name) : ".a";
    for (const auto& item : keys_in_schema(kind).items()) {
      const std::string key = table + "." + item.key();
      SCOPED_TRACE(key);
      visit(item.value(),
            [&](const Schema& value) { return spec_with({first, key + "=" + value.dump()}); });
    }
  }
}

TEST(Schema, TheCommittedFileIsUpToDate) {
  std::ostringstream committed;
  committed << std::ifstream(ECOTONE_SOURCE_DIR "/schema/recipe.schema.json").rdbuf();
  EXPECT_TRUE(committed.str() == recipe_schema())
      << "regenerate it with: build/dev/ecotone schema > schema/recipe.schema.json";
}

TEST(Schema, HasExactlyTheKeysThatTheReaderKnows) {
  std::set<std::string> top{"format", "extends"};
  for (const SectionKind& kind : detail::recipe::section_kinds()) {
    top.emplace(kind.name);
    if (kind.shape == Shape::values) continue;
    const std::vector<std::string> known = detail::names_of(kind.keys);
    EXPECT_EQ(keys_of(keys_in_schema(kind)), std::set(known.begin(), known.end())) << kind.name;
  }
  EXPECT_EQ(keys_of(parsed_schema().at("properties")), top);
}

TEST(Schema, HasExactlyTheChoicesThatTheReaderKnows) {
  for_each_key([](const Schema& key, const auto& set) {
    if (!key.contains("enum")) return;
    std::string listed;
    for (const Schema& choice : key["enum"]) {
      if (!choice.is_string()) continue;
      EXPECT_NO_THROW(set(choice)) << choice;
      if (choice != "gray") listed += choice.dump() + ", ";
    }
    EXPECT_TRUE(says(refusal_of([&] { set(7); }), "one of " + listed + "not 7"));
  });
}

TEST(Schema, HasTheReadersDefaults) {
  const std::uint64_t untouched = spec_with({}).fingerprint;
  for_each_key([&](const Schema& key, const auto& set) {
    EXPECT_THAT(key.at("description").get<std::string>(), ::testing::EndsWith("."));
    if (!key.contains("default")) return;
    EXPECT_EQ(set(key["default"]).fingerprint, untouched);
  });
}

TEST(Schema, HasTheReadersBounds) {
  // The highest claim follows the range, which a schema cannot say.
  const std::string wide_range = "influence.a3.range=[0,1e12]";
  for_each_key(
      [](const Schema& key, const auto& set) {
        if (!key.contains("type") || key["type"].is_string() || key["type"][0] != "number") return;
        const bool whole = key.contains("multipleOf");
        const double step = whole ? 1 : 0.005;
        const double low = key.value("minimum", -1e12);
        const double high = key.value("maximum", 1e12);
        EXPECT_NO_THROW(set(low));
        EXPECT_NO_THROW(set(high));
        if (key.contains("minimum")) refusal_of([&] { set(low - step); });
        if (key.contains("maximum")) refusal_of([&] { set(high + step); });
        if (whole) {
          refusal_of([&] { set(low + 0.5); });
        } else {
          EXPECT_NO_THROW(set(low + 0.5));
        }
      },
      wide_range);
}

}  // namespace
}  // namespace ecotone::testing
