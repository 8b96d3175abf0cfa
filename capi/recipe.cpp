#include <charconv>

#include "convert.hpp"
#include "handles.hpp"

using namespace ecotone;
using namespace ecotone::c;

namespace {

RecipeOptions recipe_options(const ecotone_recipe_options* theirs) {
  const ecotone_recipe_options options = read_struct(theirs, "options");
  RecipeOptions ours{.set = texts_of(options.set, options.set_count, "set", "an override")};
  if (options.read_file == nullptr) return ours;
  ours.read_file = [options](const std::string& path) {
    const void* bytes = nullptr;
    std::size_t size = 0;
    if (options.read_file(options.context, path.c_str(), &bytes, &size) == 0 ||
        (bytes == nullptr && size > 0)) {
      throw Error(ErrorKind::file, "cannot read '" + path + "'");
    }
    return size == 0 ? std::string() : std::string(static_cast<const char*>(bytes), size);
  };
  return ours;
}

template <class Items>
std::vector<const char*> names_in(const Items& items) {
  std::vector<const char*> names;
  names.reserve(items.size());
  for (const auto& item : items) {
    if constexpr (requires { item.name; }) {
      names.push_back(item.name.c_str());
    } else {
      names.push_back(item.c_str());
    }
  }
  return names;
}

template <class Items>
std::vector<ecotone_color> colors_in(const Items& items) {
  std::vector<ecotone_color> colors;
  colors.reserve(items.size());
  for (const auto& item : items) colors.push_back({item.color.r, item.color.g, item.color.b});
  return colors;
}

const BiomeInfo& biome_in(const ecotone_recipe* recipe, std::int32_t index) {
  return recipe_entry(held(recipe, "recipe").biomes(), index, "biome");
}

std::span<const BiomeInfo> members_in(const ecotone_recipe* recipe, std::int32_t cell_class) {
  return recipe_entry(held(recipe, "recipe").classes(), cell_class, "class").members;
}

const BiomeInfo& member_in(const ecotone_recipe* recipe, std::int32_t cell_class,
                           std::int32_t index) {
  return recipe_entry(members_in(recipe, cell_class), index, "class member");
}

const Data* entry_of(const Data& data, std::string_view key) {
  const auto* array = std::get_if<Data::Array>(&data.value);
  if (array == nullptr) return data.find(std::string(key));
  std::size_t index = 0;
  const auto [end, error] = std::from_chars(key.data(), key.data() + key.size(), index);
  const bool is_index = error == std::errc() && end == key.data() + key.size();
  return is_index && index < array->size() ? &(*array)[index] : nullptr;
}

/// A key may itself contain dots, so the whole text is tried as one key first.
const Data* find_data(const Data& data, std::string_view key) {
  if (const Data* whole = entry_of(data, key)) return whole;
  const std::size_t dot = key.find('.');
  const Data* outer = dot == std::string_view::npos ? nullptr : entry_of(data, key.substr(0, dot));
  return outer == nullptr ? nullptr : find_data(*outer, key.substr(dot + 1));
}

struct DataWriter {
  ecotone_data out{};

  void operator()(bool value) { set_integer(ECOTONE_DATA_BOOL, value ? 1 : 0); }
  void operator()(std::int64_t value) { set_integer(ECOTONE_DATA_INTEGER, value); }
  void operator()(double value) {
    out.type = ECOTONE_DATA_FLOAT;
    out.number = value;
  }
  void operator()(const std::string& value) {
    out.type = ECOTONE_DATA_TEXT;
    out.text = value.c_str();
  }
  void operator()(const Data::Array& value) { set_count(ECOTONE_DATA_ARRAY, value.size()); }
  void operator()(const Data::Table& value) { set_count(ECOTONE_DATA_TABLE, value.size()); }

  void set_integer(std::int32_t type, std::int64_t value) {
    out.type = type;
    out.integer = value;
    out.number = static_cast<double>(value);
  }
  void set_count(std::int32_t type, std::size_t count) {
    out.type = type;
    out.count = static_cast<std::int32_t>(count);
  }
};

void write_data(const Data& table, const char* key, ecotone_data* data) {
  DataWriter writer;
  if (const Data* found = find_data(table, text_of(key, "key"))) std::visit(writer, found->value);
  write_struct(writer.out, data, "data");
}

}  // namespace

ecotone_status ecotone_get_preset_names(const char** out, size_t capacity, size_t* count) {
  return list(out, capacity, count, []() -> const auto& {
    static const std::vector<std::string> names = [] {
      std::vector<std::string> all;
      for (const PresetInfo& preset : presets()) all.emplace_back(preset.name);
      return all;
    }();
    return names;
  });
}

ecotone_status ecotone_recipe_preset(const char* name, const ecotone_recipe_options* options,
                                     ecotone_recipe** recipe) {
  return create(recipe, "recipe",
                [&] { return Recipe::preset(text_of(name, "name"), recipe_options(options)); });
}

ecotone_status ecotone_recipe_load(const char* file, const ecotone_recipe_options* options,
                                   ecotone_recipe** recipe) {
  return create(recipe, "recipe",
                [&] { return Recipe::load(path_of(file), recipe_options(options)); });
}

ecotone_status ecotone_recipe_parse(const char* text, const char* file,
                                    const ecotone_recipe_options* options,
                                    ecotone_recipe** recipe) {
  return create(recipe, "recipe", [&] {
    return Recipe::parse(text_of(text, "text"), file != nullptr ? file : "recipe",
                         recipe_options(options));
  });
}

ecotone_status ecotone_recipe_with(const ecotone_recipe* base, const char* const* set,
                                   size_t set_count, ecotone_recipe** recipe) {
  return create(recipe, "recipe", [&] {
    return held(base, "base").with(texts_of(set, set_count, "set", "an override"));
  });
}

void ecotone_recipe_free(const ecotone_recipe* recipe) { destroy(recipe); }

ecotone_status ecotone_recipe_get_text(const ecotone_recipe* recipe, const char** text) {
  return answer(text, "text", [&] { return held(recipe, "recipe").text().c_str(); });
}

ecotone_status ecotone_recipe_get_grid(const ecotone_recipe* recipe, ecotone_grid* grid) {
  return answer(grid, "grid", [&] { return to_c(held(recipe, "recipe").grid()); });
}

ecotone_status ecotone_recipe_get_names(const ecotone_recipe* recipe, int32_t list,
                                        const char** out, size_t capacity, size_t* count) {
  return c::list(out, capacity, count, [&] {
    const Recipe& own = held(recipe, "recipe");
    switch (list) {
      case ECOTONE_LIST_BIOMES: return names_in(own.biomes());
      case ECOTONE_LIST_MATERIALS: return names_in(own.materials());
      case ECOTONE_LIST_SCATTERS: return names_in(own.scatters());
      case ECOTONE_LIST_RESOURCE_KINDS: return names_in(own.resources());
      case ECOTONE_LIST_SOURCE_KINDS: return names_in(own.source_kinds());
      case ECOTONE_LIST_LAYERS: return names_in(own.layers());
      case ECOTONE_LIST_MOVEMENTS: return names_in(own.movements());
      case ECOTONE_LIST_PARAMS: return names_in(own.params());
      case ECOTONE_LIST_VARIABLES: return names_in(own.variables());
      case ECOTONE_LIST_INPUTS: return names_in(own.inputs());
      case ECOTONE_LIST_VALUES: return names_in(own.values());
      case ECOTONE_LIST_CLASSES: return names_in(own.classes());
      case ECOTONE_LIST_EDGE_KINDS: return names_in(own.edges());
      default: refuse("unknown list " + std::to_string(list));
    }
  });
}

ecotone_status ecotone_recipe_get_colors(const ecotone_recipe* recipe, int32_t list,
                                         ecotone_color* out, size_t capacity, size_t* count) {
  return c::list(out, capacity, count, [&] {
    const Recipe& own = held(recipe, "recipe");
    switch (list) {
      case ECOTONE_LIST_BIOMES: return colors_in(own.biomes());
      case ECOTONE_LIST_MATERIALS: return colors_in(own.materials());
      case ECOTONE_LIST_SCATTERS: return colors_in(own.scatters());
      case ECOTONE_LIST_RESOURCE_KINDS: return colors_in(own.resources());
      case ECOTONE_LIST_EDGE_KINDS: return colors_in(own.edges());
      default: refuse("list " + std::to_string(list) + " has no colors");
    }
  });
}

ecotone_status ecotone_recipe_get_tile_names(const ecotone_recipe* recipe, int32_t biome,
                                             const char** out, size_t capacity, size_t* count) {
  return list(out, capacity, count, [&] { return names_in(biome_in(recipe, biome).tiles); });
}

ecotone_status ecotone_recipe_get_biome_data(const ecotone_recipe* recipe, int32_t biome,
                                             const char* key, ecotone_data* data) {
  return guarded([&] { write_data(biome_in(recipe, biome).data, key, data); });
}

ecotone_status ecotone_recipe_get_member_names(const ecotone_recipe* recipe, int32_t cell_class,
                                               const char** out, size_t capacity, size_t* count) {
  return list(out, capacity, count, [&] { return names_in(members_in(recipe, cell_class)); });
}

ecotone_status ecotone_recipe_get_member_colors(const ecotone_recipe* recipe, int32_t cell_class,
                                                ecotone_color* out, size_t capacity,
                                                size_t* count) {
  return list(out, capacity, count, [&] { return colors_in(members_in(recipe, cell_class)); });
}

ecotone_status ecotone_recipe_get_member_tile_names(const ecotone_recipe* recipe,
                                                    int32_t cell_class, int32_t member,
                                                    const char** out, size_t capacity,
                                                    size_t* count) {
  return list(out, capacity, count,
              [&] { return names_in(member_in(recipe, cell_class, member).tiles); });
}

ecotone_status ecotone_recipe_get_member_data(const ecotone_recipe* recipe, int32_t cell_class,
                                              int32_t member, const char* key, ecotone_data* data) {
  return guarded([&] { write_data(member_in(recipe, cell_class, member).data, key, data); });
}

ecotone_status ecotone_get_cell_data(const ecotone_world* world, ecotone_cell cell,
                                     ecotone_cell_data** table) {
  return create(table, "table", [&] { return view_of(world).data(from_c(cell)); });
}

ecotone_status ecotone_cell_data_get(const ecotone_cell_data* table, const char* key,
                                     ecotone_data* data) {
  return guarded([&] { write_data(held(table, "table"), key, data); });
}

void ecotone_cell_data_free(const ecotone_cell_data* table) { destroy(table); }

ecotone_status ecotone_recipe_get_symmetric_cells(const ecotone_recipe* recipe, ecotone_cell cell,
                                                  ecotone_cell* out, size_t capacity,
                                                  size_t* count) {
  return list(out, capacity, count,
              [&] { return held(recipe, "recipe").symmetric_cells(from_c(cell)); });
}
