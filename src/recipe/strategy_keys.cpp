#include "recipe/strategy_keys.hpp"

#include <fmt/format.h>

#include "ecotone/limits.hpp"
#include "recipe/edge_keys.hpp"
#include "recipe/shared_keys.hpp"

namespace ecotone::detail::recipe::key_rows {
namespace {

constexpr Key<MovementInfo> movement_keys[] = {
    {"cost", formula<&MovementInfo::cost>, "What a step into the cell costs.", defining},
    {"blocked", formula<&MovementInfo::blocked>, "Cells that cannot be entered."},
    {"blocked_by_cliffs", boolean<&MovementInfo::blocked_by_cliffs>,
     "No step goes up or down a cliff."},
    {"road", formula<&MovementInfo::road>, "Cells with a road."},
    {"road_cost", formula<&MovementInfo::road_cost>,
     "What a step from road to road costs, in place of 'cost'."},
    {"river", formula<&MovementInfo::river>, "Cells with a river."},
    {"river_cost", formula<&MovementInfo::river_cost>,
     "Added to a step from a cell without a river into a cell with one."},
    {"ends_turn", formula<&MovementInfo::ends_turn>, "Steps that use up the unit's turn."},
    {"clearance", number<&MovementInfo::clearance>(up_to_limit(0, limits::clearance)),
     "The unit's radius in cells. Its centre keeps this far from all that blocks it."},
    {"unseen_cost", number<&MovementInfo::unseen_cost>({0.001, 1e6}),
     "What a step into an unseen cell costs, in a search of a player's known view."},
};

constexpr Key<SightInfo> sight_keys[] = {
    {"obstacle", formula<&SightInfo::obstacle>, "The height of what stands on a cell."},
    {"eye_height", number<&SightInfo::eye_height>(length),
     "The height of viewers and of what they look at."},
    {"barriers", barrier_list<SightInfo>(), R"(The kinds of edge that block sight: ["wall"].)"},
};

constexpr Key<ResourceInfo> resource_keys[] = {
    entry_color<ResourceInfo>,
    {"weight", formula<&ResourceInfo::weight>,
     "A cell's chance of being chosen is proportional to this.", defining},
    {"count", whole<&ResourceInfo::count>(up_to_limit(0, limits::resource_count)),
     "How many to place. Fewer are placed if there is no room."},
    {"spacing", number<&ResourceInfo::spacing>(length),
     "The minimum distance between two of this kind."},
    {"source", reference<&ResourceInfo::source>("source"), "The source that stands on each."},
    {"share", number<&ResourceInfo::share>(fraction),
     "In place of 'count': the fraction of the cells with a weight that get one."},
    {"near_starts", number<&ResourceInfo::near_starts>(up_to_limit(1, limits::radius)),
     "Every start has one within this distance."},
    {"one_region", formula<&ResourceInfo::one_region>,
     "All of this kind lie where this formula has one value, of 0 or more."},
    entry_data<ResourceInfo>,
};

constexpr Key<StartsInfo> starts_keys[] = {
    {"where", formula<&StartsInfo::where>,
     "Where a start may be. The default is dry ground that some movement can enter."},
    {"score", formula<&StartsInfo::score>,
     "What a cell is worth. A start's score is the mean within 'radius'."},
    {"radius", whole<&StartsInfo::radius>(up_to_limit(0, limits::radius)),
     "Cells this close to a start count for its score."},
    {"fairness", number<&StartsInfo::fairness>(fraction),
     "The worst start scores at least this fraction of the best."},
    {"spacing", number<&StartsInfo::spacing>(length), "The minimum distance between two starts."},
    {"margin", whole<&StartsInfo::margin>(length),
     "The minimum number of cells between a start and a border that does not wrap."},
    {"connected_by", reference<&StartsInfo::connected_by>("movement"),
     "A movement by which all starts can reach each other."},
    {"players", whole<&StartsInfo::players>(up_to_limit(1, limits::starts)),
     "A new map must have fair starts for this many players, or it is made again."},
    {"landmasses", formula<&StartsInfo::landmasses>,
     "The connected areas where this is true get starts in proportion to their total score."},
    {"on_coast", whole<&StartsInfo::on_coast>(up_to_limit(0, limits::starts)),
     "At least this many starts stand where 'coast' is true."},
    {"coast", formula<&StartsInfo::coast>,
     "Where a start counts as on the coast. The default is beside a cell under water."},
    {"teams", whole<&StartsInfo::teams>(up_to_limit(0, limits::starts)),
     "The players are divided into this many teams of equal size."},
    {"teammates", choice<&StartsInfo::teammates>,
     "Whether a team starts together, or mixed among its rivals."},
};

}  // namespace

void finish_resource(Section& section, Spec& spec) {
  const ResourceInfo& resource = spec.resources.back();
  if (resource.near_starts && !resource.one_region.empty()) {
    refuse_key(*section.table().find("one_region"),
               "a resource that is 'near_starts' cannot also be kept to one region");
  }
  if (spec.grid.finite()) return;
  refuse_key(section.table(),
             "resources are counted over the whole map, so an infinite world cannot have them; "
             "remove them with resource = false");
}

void finish_starts(Section& section, Spec& spec) {
  const StartsInfo& starts = spec.starts;
  if (!starts.players) return;
  const TomlNode& players = *section.table().find("players");
  if (!spec.grid.finite()) refuse_key(players, "an infinite world has no fair starts");
  if (starts.teams > 0 && *starts.players % starts.teams != 0) {
    refuse_value(players, fmt::format("{} players do not make {} teams of equal size",
                                      *starts.players, starts.teams));
  }
}

SectionLayout movement_layout() { return named<&Spec::movements>(movement_keys); }
SectionLayout sight_layout() { return single<&Spec::sight>(sight_keys); }
SectionLayout resource_layout() { return named<&Spec::resources>(resource_keys); }
SectionLayout starts_layout() { return single<&Spec::starts>(starts_keys); }

}  // namespace ecotone::detail::recipe::key_rows
