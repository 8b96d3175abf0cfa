#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "ecotone/grid.hpp"
#include "ecotone/runtime.hpp"
#include "landform/map_graph.hpp"
#include "landform/symmetrize.hpp"

namespace ecotone::detail::landform {

using Map = ChunkedMap<float>;

struct WholeMapCall {
  Grid grid;
  std::uint64_t seed = 0;
  Executor* executor = nullptr;
  std::vector<Map> inputs{};
  std::vector<float> settings{};
  /// Whether the result should have a `follower`.
  bool followed = false;
  /// Only drainage and flow can run on corners.
  Lattice lattice = Lattice::cells;
  MapSymmetry symmetry{};

  [[nodiscard]] MapGraph graph(Numbering numbering = Numbering::by_row) const {
    return {grid, *executor, numbering, lattice, symmetry};
  }
  [[nodiscard]] ChunkLayout layout() const { return ChunkLayout(size_of(grid, lattice)); }
};

class Follower;

/// One or more maps of finite values, never -0 or denormal.
struct WholeMapResult {
  std::vector<Map> outputs{};
  std::shared_ptr<const Follower> follower{};
};

/// What an algorithm keeps from one run, so that it can redo only the work that a change of its
/// inputs touches. It never changes, so any number of worlds and snapshots can share it.
class Follower {
 public:
  explicit Follower(WholeMapCall made_by) : call(std::move(made_by)) {}
  virtual ~Follower() = default;

  /// Gives the same bits as a new run on `inputs`. `outputs` are those of this run.
  [[nodiscard]] virtual WholeMapResult follow(std::vector<Map> inputs,
                                              std::vector<Map> outputs) const = 0;

  WholeMapCall call;

 protected:
  Follower(const Follower&) = default;
};

/// The caller holds `StandardFloats`, here and for `Follower::follow`.
using WholeMapAlgorithm = WholeMapResult (*)(WholeMapCall);

/// What a function gives when its inputs change in a running world.
enum class OnChange : std::uint8_t {
  /// The result for the new inputs.
  follows,
  /// The share of generated cells that are lower than the input is now.
  looks_up_rank,
  /// The generated result, plus the change in the first input.
  adds_change,
  /// The generated result.
  stays,
  /// The same, and inputs that read influence, biomes or variables are an error.
  refuses,
};

/// A constant argument, which a formula may leave out.
struct WholeMapSetting {
  std::string_view name;
  float default_value = 0;
  float min = 0;
  float max = 0;
};

/// A formula function that needs the whole map: its arguments are `inputs`, then `settings`.
/// Functions of one `family` are outputs of one algorithm, which runs once for equal arguments.
struct WholeMapFunction {
  /// Empty if formulas cannot call it.
  std::string_view name;
  std::string_view family;
  WholeMapAlgorithm algorithm = nullptr;
  std::size_t output = 0;
  OnChange on_change = OnChange::follows;
  std::vector<std::string_view> inputs{};
  std::vector<WholeMapSetting> settings{};
  /// Functions of this one's first inputs. The algorithm gets their results in place of the first.
  std::vector<std::string_view> uses{};
  /// What makes its result equal between the parts of a symmetric map, if its algorithm does not.
  std::optional<Symmetrize> symmetrize{};
  /// Its one setting is a whole number, which formulas must give, and before the inputs.
  bool count_first = false;

  /// Whether it gives one number for the whole map. Formulas may leave out its last input, `where`.
  [[nodiscard]] bool is_total() const { return family == "totals"; }
};

[[nodiscard]] std::span<const WholeMapFunction> whole_map_functions();

/// The function that lists a map's values from lowest to highest.
inline constexpr std::size_t sorting_function = 0;
/// The first of the two functions for rivers along the sides of cells. They take the height, sea
/// and rain, and the setting `flow`. This one gives each cell's edge mask, and the next its
/// `EdgeFlow`s.
inline constexpr std::size_t edge_rivers_function = 1;
/// The function that gives the forks of drainage on a symmetric map.
inline constexpr std::size_t forks_function = 3;
/// The share of the sorted values that are lower than this one.
[[nodiscard]] float rank_among(const Map& sorted, float value);

/// Gives its one input unchanged.
[[nodiscard]] WholeMapResult run_identity(WholeMapCall call);

}  // namespace ecotone::detail::landform
