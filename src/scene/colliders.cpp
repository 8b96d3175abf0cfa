#include "scene/colliders.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "grid/clip.hpp"
#include "scene/buffer_hash.hpp"
#include "state/access.hpp"

namespace ecotone::detail::scene {
namespace {

/// Blocks this many cells around an area are made in the background, so that a body that moves
/// seldom makes the caller build one.
constexpr std::int32_t area_margin = 6;
/// The blocks that the focus will pass within this many seconds are as urgent as the one under it.
constexpr double look_ahead_seconds = 0.25;
/// No block is built while this many more urgent ones wait, because the focus may have moved on by
/// the time that physics takes it.
constexpr int most_waiting = 16;

/// The cells whose meshes cover the square around an area. The rim is part of the first cells'.
Region cells_around(const Grid& grid, const CollisionArea& area) {
  const auto run = [&](double at, double spacing, bool staggered) {
    constexpr double far = (1 << 30) * 1.99;
    const double first = std::floor((at - area.radius) / spacing - (staggered ? 0.5 : 0));
    const double last = std::floor((at + area.radius) / spacing) + 1;
    return std::pair{static_cast<std::int32_t>(std::clamp(first, -far, far)),
                     static_cast<std::int32_t>(std::min(last - first + 1, 1024.0))};
  };
  const auto [x, width] = run(area.at.x, grid.spacing().x, grid.shape() == GridShape::hex);
  const auto [y, height] = run(area.at.y, grid.spacing().y, grid.shape() == GridShape::hex_flat);
  return {x, y, width, height};
}

}  // namespace

Colliders::Colliders(const Snapshot& world, const SceneOptions& options)
    : grid_(world.grid()), options_(options), world_(world) {}

void Colliders::set_world(const Snapshot& world) {
  Snapshot old = world;  // Freed after the lock.
  const Lock lock(mutex_);
  if (Access::state(world) == Access::state(world_)) return;
  std::swap(old, world_);
  ++world_number_;
  for (const auto& [key, chunk] : chunks_) chunk->current = 0;
}

bool Colliders::set_focus(Point focus, double distance, double seconds) {
  const Lock lock(mutex_);
  if (seconds > now_) {
    const Point moved{focus.x - focus_.x, focus.y - focus_.y};
    const double length = std::hypot(moved.x, moved.y);
    // A longer move is a jump, which says nothing about the next.
    const double scale = length > 0 && length < distance / 2
                             ? std::min(look_ahead_seconds / (seconds - now_), distance / length)
                             : 0;
    ahead_ = {focus.x + moved.x * scale, focus.y + moved.y * scale};
  } else {
    ahead_ = focus;
  }
  focus_ = focus;
  // Areas end by the time of the last frame, so that one which is renewed in every frame never
  // does.
  const double last_frame = std::exchange(now_, seconds);

  if (distance != distance_ ||
      std::hypot(focus.x - chosen_at_.x, focus.y - chosen_at_.y) >= view_step) {
    distance_ = distance;
    chosen_at_ = focus;
    const auto is_near = [&](Region cells, bool was_near) {
      return in_range(distance_from(grid_, cells, focus), distance, was_near);
    };
    for (const auto& [key, chunk] : chunks_)
      chunk->near_focus = is_near(chunk->cells, chunk->near_focus);
    for (const Region cells : chunks_around(grid_, focus, distance)) {
      if (!is_near(cells, false)) continue;
      Chunk& chunk = *chunk_at(cells);
      chunk.near_focus = true;
      chunk.wanted = blocks_in(cells, cells);
    }
  }
  return 0 < std::erase_if(chunks_, [&](const auto& entry) {
           Chunk& chunk = *entry.second;
           if (last_frame <= chunk.kept_until) return false;
           chunk.asked = 0;
           if (chunk.near_focus) return false;
           if (chunk.any_sent) removals_.push_back(blank(chunk, SceneUpdateKind::remove_colliders));
           return true;
         });
}

void Colliders::check(const CollisionArea& area) {
  if (!std::isfinite(area.at.x + area.at.y) || !(area.radius >= 0) || !(area.seconds >= 0)) {
    fail(ErrorKind::argument,
         "a collision area needs a finite position, and a radius and seconds of 0 or more");
  }
  if (area.radius > max_collision_radius) {
    fail(ErrorKind::limit, "a collision area's radius of {} cells is past the limit of {}",
         area.radius, max_collision_radius);
  }
}

std::vector<QueuedUpdate> Colliders::require(std::span<const CollisionArea> areas) {
  const StandardFloats floats;
  Lock lock(mutex_);
  std::map<std::shared_ptr<Chunk>, Blocks> missing;
  for (const CollisionArea& area : areas) {
    const Region needed = cells_around(grid_, area);
    const Region around = with_margin(grid_, needed, area_margin);
    if (around.area() == 0) continue;
    constexpr std::int32_t side = scene_chunk_side;
    for (std::int32_t y = around.y & -side; y < around.y + around.height; y += side) {
      for (std::int32_t x = around.x & -side; x < around.x + around.width; x += side) {
        const std::shared_ptr<Chunk>& chunk = chunk_at(with_margin(grid_, {x, y, side, side}, 0));
        chunk->asked |= blocks_in(chunk->cells, around);
        chunk->wanted |= chunk->asked;
        chunk->kept_until = std::max(chunk->kept_until, now_ + area.seconds);
        const Blocks late = blocks_in(chunk->cells, needed) & (~chunk->current | chunk->waiting);
        if (late != 0) missing[chunk] |= late;
      }
    }
  }
  if (missing.empty()) return {};

  // The map's order follows addresses, and that of the updates must not.
  std::vector<std::pair<std::shared_ptr<Chunk>, Blocks>> late(missing.begin(), missing.end());
  std::ranges::sort(late, {}, [](const auto& entry) {
    return std::pair(entry.first->cells.y, entry.first->cells.x);
  });
  surface::TileReader tiles(world_);
  const std::uint64_t number = world_number_;
  for (const auto& [chunk, blocks] : late) {
    for (Blocks left = blocks & ~chunk->current; left != 0; left &= left - 1)
      refresh(lock, *chunk, std::countr_zero(left), tiles, number);
  }
  std::vector<QueuedUpdate> updates = std::exchange(removals_, {});
  for (const auto& [chunk, blocks] : late) {
    while ((blocks & chunk->waiting) != 0)
      updates.push_back(send(*chunk, std::countr_zero(blocks & chunk->waiting)));
  }
  return updates;
}

bool Colliders::has_work(Job job) const {
  const Lock lock(mutex_);
  return next_for(job).chunk != nullptr;
}

void Colliders::work(Job job) {
  const StandardFloats floats;
  // Declared before the lock, because it may be the last owner of an old tick.
  std::optional<surface::TileReader> tiles;
  Lock lock(mutex_);
  const Choice next = next_for(job);
  if (!next.chunk) return;
  Chunk& chunk = *next.chunk;
  const std::uint64_t number = world_number_;
  tiles.emplace(world_);
  const Blocks blocks = job == Job::extend ? Blocks{1} << next.block : chunk.due(job);
  chunk.busy |= blocks;
  try {
    for (Blocks left = blocks; left != 0; left &= left - 1)
      refresh(lock, chunk, std::countr_zero(left), *tiles, number);
  } catch (...) {
    // The failure is reported once, and the blocks wait for another world.
    if (!lock) lock.lock();
    chunk.busy &= ~blocks;
    chunk.current |= blocks;
    throw;
  }
  chunk.busy &= ~blocks;
}

std::optional<QueuedUpdate> Colliders::take() {
  const Lock lock(mutex_, std::try_to_lock);
  if (!lock) return std::nullopt;
  if (!removals_.empty()) {
    QueuedUpdate removal = std::move(removals_.back());
    removals_.pop_back();
    return removal;
  }
  const Choice next = nearest([](const Chunk& chunk) { return chunk.waiting; });
  return next.chunk ? std::optional(send(*next.chunk, next.block)) : std::nullopt;
}

bool Colliders::holds(Cell chunk) const {
  const Lock lock(mutex_);
  return chunks_.contains({chunk.y, chunk.x});
}

void Colliders::forget(Cell chunk) {
  const Lock lock(mutex_);
  std::erase_if(removals_, [&](const QueuedUpdate& entry) { return entry.update.chunk == chunk; });
  const auto found = chunks_.find({chunk.y, chunk.x});
  if (found == chunks_.end() || !found->second->any_sent) return;
  // A new object, so that the builds that are running leave it alone.
  const Chunk& old = *found->second;
  found->second = std::make_shared<Chunk>(
      Chunk{old.cells, old.wanted, old.asked, old.kept_until, old.near_focus});
}

bool Colliders::idle() const {
  const Lock lock(mutex_);
  return removals_.empty() && std::ranges::none_of(chunks_, [](const auto& entry) {
           const Chunk& chunk = *entry.second;
           return ((chunk.wanted & ~chunk.current) | chunk.waiting) != 0;
         });
}

Region Colliders::cells_of(const Chunk& chunk, int block) {
  const int x = block % columns * collider_cells.width;
  const int y = block / columns * collider_cells.height;
  return {chunk.cells.x + x, chunk.cells.y + y,
          std::min(collider_cells.width, chunk.cells.width - x),
          std::min(collider_cells.height, chunk.cells.height - y)};
}

Colliders::Blocks Colliders::blocks_in(Region chunk, Region cells) {
  const int left = std::max(cells.x - chunk.x, 0);
  const int top = std::max(cells.y - chunk.y, 0);
  const int right = std::min(cells.x - chunk.x + cells.width, chunk.width) - 1;
  const int bottom = std::min(cells.y - chunk.y + cells.height, chunk.height) - 1;
  if (left > right || top > bottom) return 0;
  const Blocks row =
      (Blocks{2} << right / collider_cells.width) - (Blocks{1} << left / collider_cells.width);
  Blocks blocks = 0;
  for (int y = top / collider_cells.height; y <= bottom / collider_cells.height; ++y)
    blocks |= row << y * columns;
  return blocks;
}

const std::shared_ptr<Colliders::Chunk>& Colliders::chunk_at(Region cells) {
  std::shared_ptr<Chunk>& chunk = chunks_[{cells.y, cells.x}];
  if (!chunk) chunk = std::make_shared<Chunk>(Chunk{cells});
  return chunk;
}

QueuedUpdate Colliders::blank(const Chunk& chunk, SceneUpdateKind kind) const {
  const Cell first{chunk.cells.x, chunk.cells.y};
  return {{.kind = kind, .chunk = first, .origin = grid_.position(first)}};
}

double Colliders::distance_to(Region cells, bool asked) const {
  const Point halfway{(focus_.x + ahead_.x) / 2, (focus_.y + ahead_.y) / 2};
  const double own = distance_from(grid_, cells, focus_);
  const double least =
      std::min({own, distance_from(grid_, cells, halfway), distance_from(grid_, cells, ahead_)});
  // The last term breaks ties.
  return (asked ? std::min(least, double{area_margin}) : least) + own / 16;
}

template <class Among>
Colliders::Choice Colliders::nearest(Among among) const {
  Choice best{.distance = std::numeric_limits<double>::infinity()};
  for (const auto& [key, chunk] : chunks_) {
    const Blocks blocks = among(*chunk);
    if (blocks == 0 || distance_to(chunk->cells, (blocks & chunk->asked) != 0) >= best.distance)
      continue;
    for (Blocks left = blocks; left != 0; left &= left - 1) {
      const int block = std::countr_zero(left);
      const double distance =
          distance_to(cells_of(*chunk, block), (chunk->asked >> block & 1) != 0);
      if (distance < best.distance) best = {chunk, block, distance};
    }
  }
  return best;
}

Colliders::Choice Colliders::next_for(Job job) const {
  Choice next = nearest([job](const Chunk& chunk) { return chunk.due(job); });
  if (!next.chunk || job == Job::update) return next;
  int ahead = 0;
  for (const auto& [key, chunk] : chunks_) {
    for (Blocks left = chunk->waiting; left != 0; left &= left - 1) {
      const int block = std::countr_zero(left);
      if (distance_to(cells_of(*chunk, block), (chunk->asked >> block & 1) != 0) <= next.distance &&
          ++ahead == most_waiting)
        return {};
    }
  }
  return next;
}

Colliders::Meshes Colliders::build(const WorldView& world, const Chunk& chunk, int index) const {
  Meshes built;
  QueuedUpdate entry = blank(chunk, SceneUpdateKind::collider);
  entry.update.index = static_cast<std::size_t>(index);
  for (SceneMesh& mesh :
       collision_meshes(world, cells_of(chunk, index), entry.update.origin, options_.clockwise)) {
    QueuedUpdate& piece =
        built.emplace_back(entry, hash_buffers(mesh.positions, mesh.indices)).first;
    piece.update.mesh = std::move(mesh);
    piece.convert(options_);
    entry.update.index += block_count;
  }
  return built;
}

void Colliders::refresh(Lock& lock, Chunk& chunk, int index, surface::TileReader& tiles,
                        std::uint64_t number) {
  Block& block = chunk.blocks[index];
  const Blocks bit = Blocks{1} << index;
  lock.unlock();
  // A block lies in one tile, but for the rim before it, which that tile's cells decide too.
  const surface::Block patches = tiles.layout().patches_of(cells_of(chunk, index));
  const std::uint64_t signature =
      tiles.tile_at(patches.u + patches.width - 1, patches.v + patches.height - 1).signature();
  lock.lock();
  std::optional<Meshes> built;
  if ((chunk.built & bit) == 0 || signature != block.signature) {
    lock.unlock();
    built = build(tiles.world(), chunk, index);
    lock.lock();
  }
  // Another thread may have got there first, or with a later world.
  if (block.checked >= number) return;
  block.checked = number;
  block.signature = signature;
  chunk.built |= bit;
  if (number == world_number_) chunk.current |= bit;
  if (!built) return;

  // Empty updates remove the further meshes that these cells had before.
  for (std::size_t piece = built->size(); piece < block.sent.size(); ++piece) {
    built->emplace_back(blank(chunk, SceneUpdateKind::collider), 0).first.update.index =
        piece * block_count + index;
  }
  block.sent.resize(built->size());
  std::erase_if(*built, [&](const auto& piece) {
    return block.sent[piece.first.update.index / block_count] == piece.second;
  });
  std::ranges::reverse(*built);
  block.waiting = std::move(*built);
  chunk.waiting = block.waiting.empty() ? chunk.waiting & ~bit : chunk.waiting | bit;
}

QueuedUpdate Colliders::send(Chunk& chunk, int index) {
  Block& block = chunk.blocks[index];
  auto [entry, hash] = std::move(block.waiting.back());
  block.waiting.pop_back();
  block.sent[entry.update.index / block_count] = hash;
  chunk.any_sent = true;
  if (block.waiting.empty()) chunk.waiting &= ~(Blocks{1} << index);
  return std::move(entry);
}

}  // namespace ecotone::detail::scene
