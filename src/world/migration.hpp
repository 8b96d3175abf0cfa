#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "ecotone/patch.hpp"
#include "state/event_queue.hpp"
#include "state/state.hpp"
#include "world/resources.hpp"

namespace ecotone::detail::world {

/// A patch, with the overrides and inputs that were chosen for the world that it is applied to.
struct PatchSettings {
  Recipe recipe;
  Inputs inputs{};
  /// As `PatchPreview::kept_overrides`.
  std::vector<std::string> kept_overrides{};
};

[[nodiscard]] PatchSettings carry_settings(const state::Generator& generator, const Recipe& patch,
                                           Inputs inputs, const PatchOptions& options,
                                           const recipe::Renaming& renamed, state::Losses& losses);

/// Carries a world over to a changed recipe, by name.
class Migration {
 public:
  /// Finds the losses, which is quick: it does not generate the new world.
  Migration(const Snapshot& world, const Recipe& patch, Inputs inputs, const PatchOptions& options);

  [[nodiscard]] std::vector<Loss> losses() const { return losses_.list(); }
  /// Whether there is a loss that the caller has not accepted.
  [[nodiscard]] bool refused() const;
  void throw_if_refused() const;
  /// A message for each discarded source and event, and for each other loss.
  [[nodiscard]] std::vector<std::string> dropped() const;
  [[nodiscard]] const recipe::Renaming& renamed() const { return renamed_; }
  [[nodiscard]] const std::vector<std::string>& kept_overrides() const {
    return settings_.kept_overrides;
  }

  /// Call it once.
  [[nodiscard]] state::State new_state();
  /// Call it after `new_state`. The queue may have grown meanwhile, so this updates the losses.
  [[nodiscard]] std::shared_ptr<state::EventQueue> new_queue(const state::EventQueue& queue);

 private:
  void carry_sources();

  std::shared_ptr<const state::State> from_;
  bool allow_loss_;
  /// The kinds of source that the caller removes by name, with an override.
  std::set<std::string> removed_kinds_;
  recipe::Renaming renamed_;
  state::Losses losses_;
  PatchSettings settings_;
  const recipe::CompiledRecipe& after_;
  ResourceMigration resources_;
  /// It has no generator or plan yet.
  state::State carried_;
  state::VariableValues variables_;
  /// The patch changes nothing but the record of overrides.
  bool unchanged_ = false;
  std::vector<AddSource> resource_sources_;
  std::vector<std::string> dropped_sources_;
  std::vector<std::string> dropped_events_;
};

/// Computes what a state does not store: its driven variables, its plan and its followed maps.
void complete_state(state::State& state);

}  // namespace ecotone::detail::world
