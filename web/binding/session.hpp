#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ecotone/world.hpp"
#include "to_json.hpp"

namespace ecotone::web {

/// One worker's world, and the calls that the page makes on it.
class Session {
 public:
  /// `request` names the call in its member `call`.
  [[nodiscard]] Json answer(const Json& request);
  /// The pixels or the save that the last call made.
  [[nodiscard]] const std::vector<std::uint8_t>& bytes() const { return bytes_; }

 private:
  struct KeptPicture {
    Json options;
    MapPicture picture;
    bool stale = false;
  };

  Json generate(const Json& request);
  Json rewind(const Json& request);
  Json queue(const Json& request);
  Json step(const Json& request);
  Json locate(const Json& request);
  Json explain_cell(const Json& request);
  Json draw(const Json& request);
  Json save(const Json& request);

  [[nodiscard]] World& world();
  [[nodiscard]] MapPicture& picture(const std::string& slot, const Json& options);
  [[nodiscard]] Json changed();

  std::optional<World> world_;
  std::optional<Snapshot> generated_;
  /// By slot. A picture that is drawn again with the same options reuses its textures.
  std::map<std::string, KeptPicture> pictures_;
  std::vector<std::uint8_t> bytes_;
};

}  // namespace ecotone::web
