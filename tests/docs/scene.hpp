#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <ecotone/ecotone.hpp>
#include <ecotone/export.hpp>
#include <filesystem>
#include <string>
#include <vector>

/// The game that the manual's C++ samples take for granted, in a folder of its own. It stands
/// outside the project's namespace, as a user's code does.
class Scene : public testing::Test {
 protected:
  struct Unit {
    ecotone::Cell cell;
  };

  void SetUp() override;
  void TearDown() override;
  static void write(const std::string& name, const std::string& text);

  void walk(const std::vector<ecotone::Cell>& cells, double cost) const;
  void highlight(ecotone::Cell cell) const;
  void select(ecotone::Cell cell) const { highlight(cell); }
  void show(ecotone::Cell cell) const { highlight(cell); }
  static void show(const std::string& failure) { ADD_FAILURE() << failure; }
  void send_to_all(const std::vector<std::byte>& bytes) { received = bytes; }
  static void rebuild(ecotone::Region stale) { EXPECT_GT(stale.width, 0); }
  static void draw_to(ecotone::Point /*position*/, float width) { EXPECT_GT(width, 0); }

  ecotone::World world{ecotone::Recipe::preset("living")};
  ecotone::Recipe recipe =
      ecotone::Recipe::parse("world.size = [4, 2]\n[input.painted]\n[biome.plain]");
  std::vector<float> my_heights = std::vector<float>(8, 0.5F);
  int player = 0;
  ecotone::Cell from{47, 9}, to{50, 12}, scout = from, archer = from, capital = from;
  ecotone::Cell tower = to, target = to, enemy = to;
  std::vector<ecotone::Cell> other_units{{48, 10}}, gates{to}, towns{from};
  std::vector<Unit> crowd{{from}};
  std::vector<std::byte> received;

 private:
  std::filesystem::path folder_;
};
