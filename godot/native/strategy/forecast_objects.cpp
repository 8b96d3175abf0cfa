#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "describe.hpp"
#include "objects.hpp"
#include "strategy/forecasts.hpp"

namespace ecotone::godot {
namespace {

struct ForecastObject : Object {
  static constexpr const char* godot_name = "EcotoneForecast";

  ForecastObject() = default;
  explicit ForecastObject(ForecastResult value) : result(std::move(value)) {}

  [[nodiscard]] const ForecastResult& get() const {
    if (!result) refuse("this forecast is empty: get one from forecast()");
    return *result;
  }

  std::optional<ForecastResult> result;
};

/// Each has its own baseline, so that a call never waits for the background.
struct ForecasterObject : Object {
  static constexpr const char* godot_name = "EcotoneForecaster";

  std::unique_ptr<BlockingForecaster> blocking = std::make_unique<BlockingForecaster>();
  std::unique_ptr<BackgroundForecaster> background = std::make_unique<BackgroundForecaster>();
};

ForecastRequest checked_request(View view, const std::vector<Dictionary>& events,
                                std::uint64_t ticks) {
  ForecastRequest request{.ticks = ticks};
  for (const Dictionary& entries : events) {
    ScriptEvent read = read_event(entries);
    if (read.tick) {
      refuse(
          "a forecast's events apply at once, so they take no \"tick\"; for later ones, use "
          "EcotoneWorld.from_snapshot()");
    }
    request.events.push_back(std::move(read.event));
  }
  check_events(view.get(), request.events);
  return request;
}

std::optional<Region> unless_empty(Region region) {
  return region == Region{} ? std::nullopt : std::optional(region);
}

void declare_forecast() {
  using Result = const ForecastObject&;
  Class<ForecastObject> result(
      "What the land will be some ticks after some events.\n"
      "It comes from [method EcotoneStrategy.forecast], and can be read from any thread.");
  result.method("get_future()", "The world as it will be with the events.",
                [](Result self) { return SnapshotObject(self.get().effects.future); });
  result.method("get_baseline()", "The world at the same tick, without the events.",
                [](Result self) { return SnapshotObject(self.get().baseline); });
  result.method(
      "get_effects()", "What the events cause: the changes from the baseline to the future.",
      [](Result self) { return ChangesObject(self.get().effects.changes, self.get().baseline); });
  result.method("get_changes()",
                "The changes from the start of the forecast to the future, whatever their cause.",
                [](Result self) { return ChangesObject(self.get().changes, self.get().baseline); });
  result.method(
      "get_gained_cells(formula, within)",
      "The cells where the events make a formula true, such as [code]lake[/code], row by row. A "
      "region is needed only if they set a variable in an infinite world.",
      [](Result self, const std::string& formula, Region within) {
        return gained_cells(self.get().baseline, self.get().effects.future, formula,
                            unless_empty(within));
      },
      {Region{}});
  result.method("get_lost_cells(formula, within)",
                "As [method get_gained_cells], where they make it false.",
                [](Result self, const std::string& formula, Region within) {
                  return gained_cells(self.get().effects.future, self.get().baseline, formula,
                                      unless_empty(within));
                },
                {Region{}});
  result.method("get_events()", "The events that were asked about.",
                [](Result self) { return describe_each(self.get().request.events); });
  result.method("get_ticks()", "How far it looks ahead.",
                [](Result self) { return self.get().request.ticks; });
}

void declare_forecaster() {
  using Owner = const ForecasterObject&;
  using Events = const std::vector<Dictionary>&;
  Class<ForecasterObject> forecaster(
      "Makes forecasts from any [EcotoneSnapshot], on any thread.\n"
      "[EcotoneStrategy] keeps one. Make your own for an AI, so that it does not cancel the "
      "player's forecast. Keep it between calls: forecasts from one moment share their baseline.");
  forecaster.method(
      "forecast(view, events, ticks)", "See [method EcotoneStrategy.forecast].",
      [](Owner self, View view, Events events, std::uint64_t ticks) {
        return ForecastObject(self.blocking->run(view.get(), checked_request(view, events, ticks)));
      });
  forecaster.method("start(view, events, ticks)",
                    "As [method EcotoneStrategy.forecast_async]; [method poll] gives the result.",
                    [](Owner self, View view, Events events, std::uint64_t ticks) {
                      self.background->start(view.get(), checked_request(view, events, ticks));
                      return true;
                    });
  forecaster.method("poll()",
                    "Hands over an [EcotoneForecast] that has finished; else null. Where there are "
                    "no threads, it also does the work, so call it once a frame.",
                    [](Owner self) -> std::optional<ForecastObject> {
                      std::optional<ForecastResult> finished = self.background->poll();
                      if (!finished) return std::nullopt;
                      return ForecastObject(std::move(*finished));
                    });
  forecaster.method("is_busy()", "Whether [method poll] has a result to give, now or later.",
                    [](Owner self) { return self.background->busy(); });
  forecaster.method("cancel()", "Drops the requests of [method start].",
                    [](Owner self) { self.background->cancel(); });
}

const Declaration forecast_declaration([] {
  declare_forecast();
  declare_forecaster();
});

}  // namespace
}  // namespace ecotone::godot
