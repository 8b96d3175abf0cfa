#include "session.hpp"

#include <cstring>

#include "ecotone/dams.hpp"
#include "ecotone/save.hpp"

namespace ecotone::web {
namespace {

Recipe read_recipe(const Json& request) {
  const auto refuse = [](const std::string& path) -> std::string {
    throw Error(ErrorKind::file,
                "the playground has only the presets, and cannot read the file '" + path + "'");
  };
  return Recipe::parse(request.at("text").get<std::string>(), "recipe.toml", {.read_file = refuse});
}

}  // namespace

Json Session::answer(const Json& request) {
  static const std::map<std::string, Json (Session::*)(const Json&)> calls{
      {"generate", &Session::generate}, {"rewind", &Session::rewind},
      {"queue", &Session::queue},       {"step", &Session::step},
      {"locate", &Session::locate},     {"explain", &Session::explain_cell},
      {"draw", &Session::draw},         {"save", &Session::save}};
  bytes_ = {};
  const std::string call = request.at("call");
  if (call == "catalog") return catalog();
  if (call == "check") return describe(read_recipe(request));
  return (this->*calls.at(call))(request);
}

World& Session::world() {
  if (!world_) throw Error(ErrorKind::argument, "no world has been generated");
  return *world_;
}

Json Session::changed() {
  for (auto& [slot, kept] : pictures_) kept.stale = true;
  return describe(world());
}

Json Session::generate(const Json& request) {
  const Recipe recipe = read_recipe(request);
  if (world_ && world_->grid() != recipe.grid()) pictures_.clear();
  // A page may run several workers, so each keeps less than the default.
  world_ = World(recipe, {.runtime = {.threads = 1, .cache_bytes = std::size_t{64} << 20}});
  generated_ = world_->snapshot();
  static_cast<void>(changed());
  return describe(recipe);
}

Json Session::rewind(const Json& /*request*/) {
  world() = World(*generated_);
  return changed();
}

Json Session::queue(const Json& request) {
  const std::string verb = request.at("verb");
  const std::string id = request.at("id");
  if (verb == "remove") return world().queue(RemoveSource{id});
  const std::string kind = request.at("kind");
  const std::vector<Cell> route = request.at("route");
  const int owner = request.at("owner");
  if (verb == "pulse") return world().queue(Pulse{kind, route, {.owner = owner}});
  return world().queue(AddSource{kind, route, {.id = id, .owner = owner}});
}

Json Session::step(const Json& request) {
  world().step(request.at("ticks").get<std::uint64_t>());
  return changed();
}

Json Session::locate(const Json& request) {
  const Grid grid = world().grid();
  std::vector<Cell> cells;
  for (const Point point : request.at("points").get<std::vector<Point>>()) {
    const std::optional<Cell> cell = grid.wrapped(grid.cell_at(point));
    if (!cell) return Json::array();
    cells.push_back(*cell);
  }
  return request.at("acrossRiver").get<bool>() ? dam_across(world(), cells.at(0)) : cells;
}

Json Session::explain_cell(const Json& request) {
  const Cell cell = request.at("cell");
  Json explanation = describe(explain(world(), cell));
  explanation["outline"] = world().grid().corners(cell);
  return explanation;
}

MapPicture& Session::picture(const std::string& slot, const Json& options) {
  auto kept = pictures_.find(slot);
  if (kept == pictures_.end() || kept->second.options != options) {
    MapPicture made(world(),
                    {.region = options.at("region").get<Region>(),
                     .layer = options.at("layer"),
                     .pixels_per_cell = options.at("scale")},
                    options.at("text").get<bool>() ? PictureText::drawn : PictureText::left_out);
    kept = pictures_.insert_or_assign(slot, KeptPicture{options, std::move(made)}).first;
  }
  if (kept->second.stale) kept->second.picture.set_world(world());
  kept->second.stale = false;
  return kept->second.picture;
}

Json Session::draw(const Json& request) {
  MapPicture& map = picture(request.at("slot"), request.at("options"));
  const int band = request.at("band");
  const int bands = request.at("bands");
  const int top = map.size().height * band / bands;
  bytes_ = map.draw_rows(top, map.size().height * (band + 1) / bands);
  const std::optional<Legend> legend = map.legend();
  return {{"size", map.size()},
          {"corner", map.corner()},
          {"top", top},
          {"legend", legend ? describe(*legend) : Json()}};
}

Json Session::save(const Json& /*request*/) {
  const std::vector<std::byte> saved = save_to_bytes(world());
  bytes_.resize(saved.size());
  std::memcpy(bytes_.data(), saved.data(), saved.size());
  return {};
}

}  // namespace ecotone::web
