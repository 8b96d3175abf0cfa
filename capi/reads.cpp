#include "convert.hpp"
#include "handles.hpp"

using namespace ecotone;
using namespace ecotone::c;

ecotone_status ecotone_get_recipe(const ecotone_world* world, ecotone_recipe** recipe) {
  return create(recipe, "recipe", [&] { return view_of(world).recipe(); });
}

ecotone_status ecotone_get_grid(const ecotone_world* world, ecotone_grid* grid) {
  return answer(grid, "grid", [&] { return to_c(view_of(world).grid()); });
}

ecotone_status ecotone_get_seed(const ecotone_world* world, uint64_t* seed) {
  return answer(seed, "seed", [&] { return view_of(world).seed(); });
}

ecotone_status ecotone_get_tries(const ecotone_world* world, int32_t* tries) {
  return answer(tries, "tries", [&] { return view_of(world).tries(); });
}

ecotone_status ecotone_get_tick(const ecotone_world* world, uint64_t* tick) {
  return answer(tick, "tick", [&] { return view_of(world).tick(); });
}

ecotone_status ecotone_get_hash(const ecotone_world* world, ecotone_region region, uint64_t* hash) {
  return answer(hash, "hash", [&] { return view_of(world).hash(from_c(region)); });
}

ecotone_status ecotone_get_state_hash(const ecotone_world* world, uint64_t* hash) {
  return answer(hash, "hash", [&] { return view_of(world).state_hash(); });
}

ecotone_status ecotone_get_variable(const ecotone_world* world, const char* name, float* value) {
  return answer(value, "value", [&] { return view_of(world).variable(text_of(name, "name")); });
}

ecotone_status ecotone_get_value(const ecotone_world* world, const char* formula, ecotone_cell cell,
                                 float* value) {
  return answer(value, "value",
                [&] { return view_of(world).value(text_of(formula, "formula"), from_c(cell)); });
}

ecotone_status ecotone_get_biome(const ecotone_world* world, ecotone_cell cell, int32_t* biome) {
  return answer(biome, "biome", [&] { return view_of(world).biome(from_c(cell)).index(); });
}

ecotone_status ecotone_get_height(const ecotone_world* world, ecotone_cell cell, float* height) {
  return answer(height, "height", [&] { return view_of(world).height(from_c(cell)); });
}

ecotone_status ecotone_get_cell_owner(const ecotone_world* world, const char* layer,
                                      ecotone_cell cell, int32_t* owner) {
  return answer(owner, "owner",
                [&] { return view_of(world).owner(text_of(layer, "layer"), from_c(cell)); });
}

ecotone_status ecotone_explain(const ecotone_world* world, ecotone_cell cell, char* out,
                               size_t capacity, size_t* count) {
  return list(out, capacity, count,
              [&] { return to_string(explain(view_of(world), from_c(cell))) + '\0'; });
}

ecotone_status ecotone_read_values(const ecotone_world* world, const char* formula,
                                   ecotone_region region, float* out, size_t capacity) {
  return guarded([&] {
    view_of(world).read_values(text_of(formula, "formula"), from_c(region),
                               room_over(region, out, capacity));
  });
}

ecotone_status ecotone_read_biomes(const ecotone_world* world, ecotone_region region, uint8_t* out,
                                   size_t capacity) {
  return guarded(
      [&] { view_of(world).read_biomes(from_c(region), room_over(region, out, capacity)); });
}

ecotone_status ecotone_read_heights(const ecotone_world* world, ecotone_region region, float* out,
                                    size_t capacity) {
  return guarded(
      [&] { view_of(world).read_heights(from_c(region), room_over(region, out, capacity)); });
}

ecotone_status ecotone_read_materials(const ecotone_world* world, ecotone_region region,
                                      ecotone_material_mix* out, size_t capacity) {
  static_assert(sizeof(MaterialMix) == sizeof(ecotone_material_mix) &&
                offsetof(MaterialMix, weights) == offsetof(ecotone_material_mix, weights));
  return guarded([&] {
    view_of(world).read_materials(from_c(region),
                                  room_over(region, reinterpret_cast<MaterialMix*>(out), capacity));
  });
}

ecotone_status ecotone_read_tiles(const ecotone_world* world, ecotone_region region, uint32_t* out,
                                  size_t capacity) {
  return guarded(
      [&] { view_of(world).read_tiles(from_c(region), room_over(region, out, capacity)); });
}

ecotone_status ecotone_read_owners(const ecotone_world* world, const char* layer,
                                   ecotone_region region, int32_t* out, size_t capacity) {
  return fill_over(region, out, capacity, [&](Region cells) {
    return view_of(world).read_owners(text_of(layer, "layer"), cells);
  });
}

ecotone_status ecotone_get_claim(const ecotone_world* world, const char* layer, ecotone_cell cell,
                                 int32_t* owner, ecotone_bool* claimed) {
  return answer(claimed, "claimed", [&] {
    const std::optional claim = view_of(world).claim(text_of(layer, "layer"), from_c(cell));
    required(owner, "owner") = claim.value_or(nobody);
    return claim.has_value();
  });
}

ecotone_status ecotone_get_class(const ecotone_world* world, const char* cell_class,
                                 ecotone_cell cell, int32_t* member) {
  return answer(member, "member", [&] {
    return view_of(world).class_of(text_of(cell_class, "cell_class"), from_c(cell)).index();
  });
}

ecotone_status ecotone_read_class(const ecotone_world* world, const char* cell_class,
                                  ecotone_region region, uint8_t* out, size_t capacity) {
  return fill_over(region, out, capacity, [&](Region cells) {
    return view_of(world).read_class(text_of(cell_class, "cell_class"), cells);
  });
}

ecotone_status ecotone_read_class_tiles(const ecotone_world* world, const char* cell_class,
                                        ecotone_region region, uint32_t* out, size_t capacity) {
  return fill_over(region, out, capacity, [&](Region cells) {
    return view_of(world).read_class_tiles(text_of(cell_class, "cell_class"), cells);
  });
}

ecotone_status ecotone_read_scatter(const ecotone_world* world, ecotone_region region,
                                    ecotone_scatter_item* out, size_t capacity, size_t* count) {
  return list(out, capacity, count, [&] { return view_of(world).read_scatter(from_c(region)); });
}

ecotone_status ecotone_trace_rivers(const ecotone_world* world, ecotone_region region,
                                    ecotone_river_point* out, size_t capacity, size_t* count) {
  return list(out, capacity, count, [&] {
    std::vector<ecotone_river_point> points;
    std::int32_t index = 0;
    for (const RiverReach& reach : trace_rivers(view_of(world), from_c(region))) {
      for (const RiverPoint& point : reach.points) {
        points.push_back({to_c(point.position), to_c(reach.cell), index, point.width});
      }
      ++index;
    }
    return points;
  });
}

ecotone_status ecotone_get_borders(const ecotone_world* world, const char* layer,
                                   ecotone_region region, ecotone_border_point* out,
                                   size_t capacity, size_t* count) {
  return list(out, capacity, count, [&] {
    return border_points(view_of(world).borders(text_of(layer, "layer"), from_c(region)));
  });
}

ecotone_status ecotone_get_territory(const ecotone_world* world, const char* layer, int32_t owner,
                                     ecotone_cell* out, size_t capacity, size_t* count) {
  return list(out, capacity, count,
              [&] { return view_of(world).territory(text_of(layer, "layer"), owner); });
}
