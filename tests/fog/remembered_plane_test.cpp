#include "state/remembered_plane.hpp"

#include <gtest/gtest.h>

#include <random>

namespace ecotone::detail::state {
namespace {

TEST(RememberedPlane, GivesBackItsCellsAndLeavesTheRest) {
  std::mt19937 random(3);
  for (const unsigned distinct : {1U, 2U, 3U, 5U, 17U, 256U, 257U, 100'000U}) {
    for (const unsigned one_in : {1U, 2U, 500U}) {
      const auto values = std::make_shared<CellValues>();
      CellValues wanted{};
      CellMask cells;
      for (std::size_t i = 0; i < chunk_cells; ++i) {
        const auto bits = static_cast<std::uint32_t>(random() % distinct * 0x01000193U);
        set_bits_at(values->data(), i, bits);
        if (random() % one_in != 0) continue;
        cells.set(i);
        set_bits_at(wanted.data(), i, bits);
      }
      const std::shared_ptr<const float> whole(values, values->data());
      for (const std::shared_ptr<const float>& existing : {whole, {}}) {
        CellValues got{};
        RememberedPlane(cells, values->data(), existing).unpack(got.data());
        EXPECT_FALSE(unequal_cells(got.data(), wanted.data(), CellMask::all()).any()) << distinct;
      }
    }
  }
}

TEST(RememberedPlane, FollowsAPlainArrayThroughSmallChanges) {
  std::mt19937 random(4);
  for (const unsigned distinct : {1U, 2U, 9U, 300U, 100'000U}) {
    CellValues plain{};
    CellMask held;
    RememberedPlane plane(held, plain.data());
    for (unsigned round = 0; round < 60; ++round) {
      CellValues values{};
      CellMask written;
      CellMask dropped;
      // It fills up, then empties.
      for (int i = 0; i < 200; ++i) {
        const std::size_t cell = random() % chunk_cells;
        (random() % 60 > round ? written : dropped).set(cell);
        set_bits_at(values.data(), cell, random() % distinct + round / 20);
      }
      dropped = dropped.without(written);
      plane = plane.with(written, values.data(), dropped);
      copy_cells(values.data(), written, plain.data());
      held = held.without(dropped);
      held |= written;

      ASSERT_TRUE(plane.cells() == held);
      CellValues got{};
      plane.unpack(written, got.data());
      ASSERT_FALSE(unequal_cells(got.data(), plain.data(), written).any());
      plane.unpack(got.data());
      ASSERT_FALSE(unequal_cells(got.data(), plain.data(), held).any());
    }
  }
}

}  // namespace
}  // namespace ecotone::detail::state
