#include "state/chunk_check.hpp"

#include <limits>

#include "base/fail.hpp"
#include "state/channels.hpp"

namespace ecotone::detail::state {

void require(bool holds, std::string_view fault) {
  if (!holds) throw Error(ErrorKind::data, std::string(fault));
}

ChunkCheck::ChunkCheck(const recipe::CompiledRecipe& recipe, Chunk chunk) : recipe_(recipe) {
  constexpr std::int32_t furthest = std::numeric_limits<std::int32_t>::max() / chunk_side;
  const auto fits = [](std::int32_t index) { return index >= -furthest - 1 && index <= furthest; };
  require(fits(chunk.x) && fits(chunk.y) && spec().grid.wrapped(chunk.origin()) == chunk.origin(),
          "a chunk is off the map");
  on_map_ = region_of(spec().grid, chunk);
}

ChunkState ChunkCheck::checked(const ChunkState& chunk) const {
  ChunkState result{.chunk = chunk.chunk, .cause = chunk.cause};
  for_each_channel([&]<class Entry>(const Channel<Entry>& channel) {
    if (channel.entries(chunk).empty()) return;
    if constexpr (Indexed<Entry>) {
      const std::size_t count = channel.list->of(recipe_).size();
      for (const Entry& entry : channel.entries(chunk)) {
        if (entry.index >= count) {
          fail(ErrorKind::data, "it holds {} #{}, which its recipe does not have",
               channel.loss->what, entry.index);
        }
        set_entry(result.*channel.store, channel.check(*this, entry));
      }
    } else {
      result.*channel.store = channel.check(*this, chunk.*channel.store);
    }
  });
  return result;
}

}  // namespace ecotone::detail::state
