#include "ecotone/provinces.hpp"

#include "convert.hpp"
#include "handles.hpp"

using namespace ecotone;
using namespace ecotone::c;

namespace {

const Province& province_with_id(const ecotone_provinces* provinces, std::int32_t id) {
  const std::vector<Province>& all = held(provinces, "provinces");
  const auto found = std::ranges::lower_bound(all, id, {}, &Province::id);
  if (found == all.end() || found->id != id) refuse("there is no province " + std::to_string(id));
  return *found;
}

}  // namespace

ecotone_status ecotone_find_provinces(const ecotone_world* world, const char* formula,
                                      ecotone_provinces** provinces) {
  return create(provinces, "provinces",
                [&] { return ecotone::provinces(view_of(world), text_of(formula, "formula")); });
}

void ecotone_provinces_free(const ecotone_provinces* provinces) { destroy(provinces); }

ecotone_status ecotone_provinces_get(const ecotone_provinces* provinces, ecotone_province* out,
                                     size_t capacity, size_t* count) {
  return list(out, capacity, count, [&] {
    std::vector<ecotone_province> all;
    for (const Province& province : held(provinces, "provinces"))
      all.push_back({province.id, to_c(province.centre), province.cells});
    return all;
  });
}

ecotone_status ecotone_provinces_get_neighbours(const ecotone_provinces* provinces, int32_t id,
                                                int32_t* out, size_t capacity, size_t* count) {
  return list(out, capacity, count, [&] { return province_with_id(provinces, id).neighbours; });
}

ecotone_status ecotone_provinces_get_outlines(const ecotone_provinces* provinces, int32_t id,
                                              ecotone_border_point* out, size_t capacity,
                                              size_t* count) {
  return list(out, capacity, count,
              [&] { return border_points(province_with_id(provinces, id).outlines); });
}
