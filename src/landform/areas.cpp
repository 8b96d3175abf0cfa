// Areas are found in two steps. Each chunk is split into pieces, and then the pieces are joined
// across the chunks' borders. A change splits only its own chunks again.

#include <algorithm>
#include <array>
#include <numeric>
#include <tuple>

#include "grid/steps.hpp"
#include "landform/disjoint_sets.hpp"
#include "landform/followers.hpp"
#include "landform/storable.hpp"

namespace ecotone::detail::landform {
namespace {

/// The cells of one area that are joined within one chunk.
struct Piece {
  CellIndex first_cell = 0;
  /// Of the summed values, or else the number of cells.
  double total = 0;
};

struct ChunkPieces {
  /// Each cell's piece.
  std::array<std::uint16_t, chunk_cells> labels{};
  /// Those on the chunk's border come first, in an order that depends on the border alone.
  std::vector<Piece> pieces;
  std::size_t on_border = 0;
};

/// One of a chunk's pieces touches a piece of the same area, across a border or a wrap.
struct Seam {
  std::size_t other_chunk = 0;
  std::uint16_t other_piece = 0;
  std::uint16_t piece = 0;

  friend bool operator==(const Seam&, const Seam&) = default;
};

/// Calls `visit(x, y)` for the outermost cells of a chunk.
template <class Visit>
void for_each_border_cell(Region on_map, Visit visit) {
  for (std::int32_t y = 0; y < on_map.height; ++y) {
    const bool whole_row = y == 0 || y == on_map.height - 1;
    for (std::int32_t x = 0; x < on_map.width; x += whole_row ? 1 : std::max(1, on_map.width - 1))
      visit(x, y);
  }
}

/// Cells of equal value in one row of a chunk.
struct Run {
  std::int32_t y = 0;
  std::int32_t first = 0;
  std::int32_t end = 0;
  float value = 0;
};

/// Row by row.
std::vector<Run> runs_of(Region on_map, const float* areas) {
  std::vector<Run> runs;
  runs.reserve(std::size_t{4} * chunk_side);
  for (std::int32_t y = 0; y < on_map.height; ++y) {
    const float* row = areas + index_in_chunk(0, y);
    for (std::int32_t x = 0; x < on_map.width; x = runs.back().end) {
      const float value = row[x];
      const float* end =
          std::find_if(row + x, row + on_map.width, [&](float v) { return v != value; });
      runs.push_back({y, x, static_cast<std::int32_t>(end - row), value});
    }
  }
  return runs;
}

/// Whether a cell touches the one in the row above, `dx` columns along.
bool touches_above(GridShape shape, Cell cell, std::int32_t dx) {
  return std::ranges::any_of(steps_from(shape, cell),
                             [&](Step step) { return step.y < 0 && step.x == dx; });
}

DisjointSets touching_runs(GridShape shape, const std::vector<Run>& runs) {
  DisjointSets sets(runs.size());
  std::int32_t above = 0;
  for (std::int32_t i = 0; i < std::ssize(runs); ++i) {
    const Run& run = runs[i];
    const std::int32_t first = run.first - (touches_above(shape, {run.first, run.y}, -1) ? 1 : 0);
    const std::int32_t end = run.end + (touches_above(shape, {run.end - 1, run.y}, 1) ? 1 : 0);
    while (runs[above].y < run.y - 1 || (runs[above].y < run.y && runs[above].end <= first))
      ++above;
    for (std::int32_t other = above; runs[other].y < run.y && runs[other].first < end; ++other) {
      if (runs[other].value == run.value) sets.join(i, other);
    }
  }
  return sets;
}

enum class AreaValue : std::uint8_t { id, size, sum };

class AreaFollower final : public Follower {
 public:
  AreaFollower(WholeMapCall made_by, AreaValue value)
      : Follower(std::move(made_by)),
        value_(value),
        layout_(call.grid.size()),
        pieces_(layout_.count()),
        seams_(layout_.count()) {}

  static WholeMapResult run(WholeMapCall made_by, AreaValue value) {
    const auto self = std::make_shared<AreaFollower>(std::move(made_by), value);
    std::vector<std::size_t> all(self->layout_.count());
    std::iota(all.begin(), all.end(), std::size_t{0});
    self->split(all);
    self->find_seams(all);
    self->join_pieces();
    const Map painted(self->layout_, *self->call.executor,
                      [&](std::size_t chunk) { return self->paint(chunk); });
    return {{painted}, self->call.followed ? self : nullptr};
  }

  [[nodiscard]] WholeMapResult follow(std::vector<Map> inputs,
                                      std::vector<Map> outputs) const override {
    const auto next = std::make_shared<AreaFollower>(*this);
    next->call.inputs = std::move(inputs);
    std::vector<std::size_t> changed = next->areas().chunks_unlike(areas());
    for (const std::size_t chunk : next->call.inputs[0].chunks_unlike(call.inputs[0])) {
      if (next->areas().plane(chunk) == areas().plane(chunk)) changed.push_back(chunk);
    }
    next->split(changed);
    next->find_seams(next->chunks_with_new_seams(*this, changed));
    next->join_pieces();

    for (std::size_t chunk = 0; chunk < layout_.count(); ++chunk) {
      if (next->pieces_[chunk] == pieces_[chunk] &&
          !std::ranges::equal(next->joined_values(chunk), joined_values(chunk))) {
        changed.push_back(chunk);
      }
    }
    std::vector<SharedPlane<float>> planes(changed.size());
    parallel_for(*call.executor, changed.size(),
                 [&](std::size_t i) { planes[i] = next->paint(changed[i]); });
    for (std::size_t i = 0; i < changed.size(); ++i) outputs[0].replace(changed[i], planes[i]);
    return {std::move(outputs), next};
  }

 private:
  [[nodiscard]] const Map& areas() const { return call.inputs.back(); }

  void split(const std::vector<std::size_t>& chunks) {
    parallel_for(*call.executor, chunks.size(),
                 [&](std::size_t i) { pieces_[chunks[i]] = pieces_of(chunks[i]); });
  }

  [[nodiscard]] std::shared_ptr<const ChunkPieces> pieces_of(std::size_t chunk) const {
    const auto result = std::make_shared<ChunkPieces>();
    const Region on_map = layout_.region(chunk);
    const std::vector<Run> runs = runs_of(on_map, areas().plane(chunk)->data());
    DisjointSets sets = touching_runs(call.grid.shape(), runs);

    constexpr std::uint16_t unnumbered = 0xffff;
    std::vector<std::uint16_t> piece_of_root(runs.size(), unnumbered);
    std::vector<Piece>& pieces = result->pieces;
    const auto piece_of = [&](std::int32_t run) {
      const std::int32_t root = sets.find(run);
      if (piece_of_root[root] == unnumbered) {
        piece_of_root[root] = static_cast<std::uint16_t>(pieces.size());
        pieces.push_back({layout_.index({on_map.x + runs[root].first, on_map.y + runs[root].y})});
      }
      return piece_of_root[root];
    };
    for (std::int32_t i = 0; i < std::ssize(runs); ++i) {
      const Run& run = runs[i];
      if (run.y == 0 || run.y == on_map.height - 1 || run.first == 0 || run.end == on_map.width)
        piece_of(i);
    }
    result->on_border = pieces.size();

    const float* values = call.inputs[0].plane(chunk)->data();
    for (std::int32_t i = 0; i < std::ssize(runs); ++i) {
      const std::size_t at = index_in_chunk(runs[i].first, runs[i].y);
      const std::int32_t length = runs[i].end - runs[i].first;
      const std::uint16_t piece = piece_of(i);
      std::fill_n(&result->labels[at], length, piece);
      pieces[piece].total += value_ == AreaValue::sum
                                 ? std::accumulate(values + at, values + at + length, 0.0)
                                 : length;
    }
    return result;
  }

  [[nodiscard]] std::vector<std::size_t> chunks_with_new_seams(
      const AreaFollower& before, const std::vector<std::size_t>& changed) const {
    std::vector<std::size_t> chunks;
    for (const std::size_t chunk : changed) {
      bool same = true;
      for_each_border_cell(layout_.region(chunk), [&](std::int32_t x, std::int32_t y) {
        const std::size_t i = index_in_chunk(x, y);
        same = same && pieces_[chunk]->labels[i] == before.pieces_[chunk]->labels[i] &&
               areas().plane(chunk)->data()[i] == before.areas().plane(chunk)->data()[i];
      });
      if (same) continue;
      for (const Chunk near : chunks_near(call.grid, layout_.chunk(chunk), 1)) {
        if (layout_.number(near) >= chunk) chunks.push_back(layout_.number(near));
      }
    }
    sort_unique(chunks);
    return chunks;
  }

  void find_seams(const std::vector<std::size_t>& chunks) {
    parallel_for(*call.executor, chunks.size(), [&](std::size_t i) {
      seams_[chunks[i]] = std::make_shared<const std::vector<Seam>>(seams_of(chunks[i]));
    });
  }

  /// The seams with this chunk itself and with earlier ones.
  [[nodiscard]] std::vector<Seam> seams_of(std::size_t chunk) const {
    std::vector<Seam> seams;
    const Region on_map = layout_.region(chunk);
    for_each_border_cell(on_map, [&](std::int32_t x, std::int32_t y) {
      const Cell cell{on_map.x + x, on_map.y + y};
      const std::size_t i = index_in_chunk(cell);
      for (const Step step : steps_from(call.grid.shape(), cell)) {
        if (on_map.contains({cell.x + step.x, cell.y + step.y})) continue;
        const std::optional<Cell> to = take_step(call.grid, cell, step);
        if (!to) continue;
        const std::size_t other = layout_.number(chunk_of(*to));
        const std::size_t j = index_in_chunk(*to);
        if (other > chunk || areas().plane(other)->data()[j] != areas().plane(chunk)->data()[i])
          continue;
        const Seam seam{other, pieces_[other]->labels[j], pieces_[chunk]->labels[i]};
        const auto recent = std::span(seams).last(std::min<std::size_t>(seams.size(), 4));
        if (std::ranges::find(recent, seam) == recent.end()) seams.push_back(seam);
      }
    });
    return seams;
  }

  /// Gives a value to each piece on a border. An id depends on all areas, so it needs every piece.
  void join_pieces() {
    std::vector<Piece> joined;
    starts_.clear();
    for (const auto& chunk : pieces_) {
      starts_.push_back(static_cast<std::int32_t>(joined.size()));
      const std::size_t count = value_ == AreaValue::id ? chunk->pieces.size() : chunk->on_border;
      const auto listed = std::span(chunk->pieces).first(count);
      joined.insert(joined.end(), listed.begin(), listed.end());
    }
    const auto count = static_cast<std::int32_t>(joined.size());
    starts_.push_back(count);

    DisjointSets sets(joined.size());
    for (std::size_t chunk = 0; chunk < seams_.size(); ++chunk) {
      for (const Seam& seam : *seams_[chunk])
        sets.join(starts_[chunk] + seam.piece, starts_[seam.other_chunk] + seam.other_piece);
    }
    std::vector<std::int32_t> roots;
    for (std::int32_t piece = 0; piece < count; ++piece) {
      const std::int32_t root = sets.find(piece);
      if (root == piece) {
        roots.push_back(root);
      } else {
        joined[root].first_cell = std::min(joined[root].first_cell, joined[piece].first_cell);
        joined[root].total += joined[piece].total;
      }
    }

    values_.resize(joined.size());
    for (const std::int32_t root : roots) values_[root] = storable(joined[root].total);
    if (value_ == AreaValue::id) {
      std::ranges::sort(roots, {}, [&](std::int32_t root) {
        return std::pair(-values_[root], joined[root].first_cell);
      });
      for (std::size_t id = 0; id < roots.size(); ++id) values_[roots[id]] = static_cast<float>(id);
    }
    for (std::int32_t piece = 0; piece < count; ++piece) values_[piece] = values_[sets.find(piece)];
  }

  [[nodiscard]] std::span<const float> joined_values(std::size_t chunk) const {
    return std::span(values_).subspan(starts_[chunk], starts_[chunk + 1] - starts_[chunk]);
  }

  [[nodiscard]] SharedPlane<float> paint(std::size_t chunk) const {
    const ChunkPieces& split_up = *pieces_[chunk];
    const std::span<const float> joined = joined_values(chunk);
    std::vector<float> values(joined.begin(), joined.end());
    for (std::size_t piece = values.size(); piece < split_up.pieces.size(); ++piece)
      values.push_back(storable(split_up.pieces[piece].total));
    auto plane = new_plane<float>();
    std::ranges::transform(split_up.labels, plane->data(),
                           [&](std::uint16_t label) { return values[label]; });
    clear_off_map(layout_.region(chunk), plane->data());
    return plane;
  }

  AreaValue value_;
  ChunkLayout layout_;
  /// By chunk.
  std::vector<std::shared_ptr<const ChunkPieces>> pieces_;
  std::vector<std::shared_ptr<const std::vector<Seam>>> seams_;
  /// The values of the joined pieces, and where each chunk's begin.
  std::vector<float> values_;
  std::vector<std::int32_t> starts_;
};

}  // namespace

WholeMapResult run_area_id(WholeMapCall call) {
  return AreaFollower::run(std::move(call), AreaValue::id);
}
WholeMapResult run_area_size(WholeMapCall call) {
  return AreaFollower::run(std::move(call), AreaValue::size);
}
WholeMapResult run_area_sum(WholeMapCall call) {
  return AreaFollower::run(std::move(call), AreaValue::sum);
}

}  // namespace ecotone::detail::landform
