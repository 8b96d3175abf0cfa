#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "strategy/fair_set.hpp"

namespace ecotone::detail::strategy {

/// A formula for the ground that is not under water.
[[nodiscard]] std::string dry_ground(const Recipe& recipe);

/// What a start must score, compared with the cells that allow one.
enum class LeastScore { above_median, median, any };

/// Whether a start needs each resource that is `near_starts`, or only a cell that suits it.
enum class ResourceSupply { as_placed, may_be_added };

/// A share of its landmass for each start and its images.
struct Homelands {
  std::size_t count = 0;
  /// By cell: its homeland or -1, and its distance from the middle of that, in radii.
  std::vector<std::int32_t> of_cell{};
  std::vector<float> off_middle{};
};

/// Scores the map's cells, and lists the candidates for a start.
class StartSites {
 public:
  /// `parts` are as in `FairSetRules`.
  StartSites(const Snapshot& world, const StartsInfo& rules, std::vector<int> parts);

  /// How many cells allow a start, whatever their score.
  [[nodiscard]] std::size_t allowed_cells() const { return allowed_cells_; }
  [[nodiscard]] int margin() const { return margin_; }
  /// The total score of each landmass. Without `landmasses`, the map is one.
  [[nodiscard]] const std::vector<double>& worths() const { return worths_; }

  /// For each cell, whether a start there has all that is `near_starts`.
  [[nodiscard]] std::vector<bool> near_resources(ResourceSupply supply) const;
  /// A group for each island of `connected_by`, of the cells that are `supplied`.
  [[nodiscard]] std::vector<Candidates> candidates(LeastScore least,
                                                   const std::vector<bool>& supplied) const;
  /// Divides each landmass into its quota of homelands. There are none without `landmasses`, or if
  /// the starts have only some of the map's symmetry.
  [[nodiscard]] Homelands homelands(const std::vector<int>& quotas) const;

 private:
  void read_landmasses(const std::string& formula, const std::string& worth);
  [[nodiscard]] std::int32_t landmass(Cell cell) const {
    return landmasses_.empty() ? 0 : landmasses_[map_.index(cell)];
  }
  [[nodiscard]] std::uint64_t random(Cell cell) const;
  [[nodiscard]] bool inside_margin(Cell cell) const;

  Snapshot world_;
  Grid grid_;
  Region map_;
  MapSymmetry symmetry_;
  std::vector<int> parts_;
  std::uint64_t seed_;
  int margin_;
  /// These four are by cell. The last two may be empty.
  std::vector<std::int32_t> islands_;
  std::vector<float> scores_;
  std::vector<float> coast_;
  std::vector<std::int32_t> landmasses_;
  std::vector<double> worths_{1};
  std::size_t allowed_cells_ = 0;
  float median_ = 0;
};

}  // namespace ecotone::detail::strategy
