#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/float_mode.hpp"
#include "export/known_land.hpp"
#include "export/layer_values.hpp"
#include "export/plans.hpp"
#include "export/png_encoder.hpp"
#include "export/raster/raster.hpp"
#include "world/value_bounds.hpp"

namespace ecotone {
namespace detail::exporting::raster {
namespace {

/// The largest value in a 16-bit height map.
constexpr double largest_step = 65'535;
/// With this range, a biome's index is stored as it is.
constexpr ValueRange biome_range{0, largest_step};

/// The range for values from `least` to `most`. It is never empty.
ValueRange range_over(float least, float most) {
  return {least, most > least ? most : least + std::max<double>(1, std::abs(least))};
}

std::optional<ValueRange> range_of_world(const WorldView& world, const LayerValues& values,
                                         const Progress& progress) {
  if (values.is_choice()) return biome_range;
  if (world.grid().finite()) {
    const auto [least, most] = values.minmax(world, world.grid().bounds(), progress);
    return range_over(least, most);
  }
  // Bounds that are far wider than the actual values would leave those with few distinct steps.
  constexpr double most_slack = 256;
  const std::optional<formula::Interval> bounds = world::value_bounds(world, values.formula());
  if (!bounds) return std::nullopt;
  const double spread = world::sampled_spread(world, values.formula());
  if (spread > 0 && bounds->high - bounds->low > most_slack * spread) return std::nullopt;
  return range_over(bounds->low, bounds->high);
}

float blended(std::span<const float> cells, const Raster::Sample& sample) {
  double sum = 0;
  for (std::size_t i = 0; i < 4; ++i) sum += sample.shares[i] * cells[sample.cells[i]];
  return static_cast<float>(sum);
}

float nearest(std::span<const float> cells, const Raster::Sample& sample) {
  return cells[sample.cells[std::ranges::max_element(sample.shares) - sample.shares.begin()]];
}

std::vector<float> sample_values(const WorldView& world, const LayerValues& values,
                                 const Raster& raster) {
  std::vector<float> pixels(static_cast<std::size_t>(raster.width()) * raster.height());
  const bool blends = !values.is_choice();
  raster.for_each_band([&](const Raster::Band& band) {
    const std::vector<float> cells = values.read(world, band.cells);
    float* const out = &pixels[static_cast<std::size_t>(band.top) * raster.width()];
    raster.for_each_sample(*world.executor(), band, [&](std::size_t pixel, const auto& sample) {
      out[pixel] = blends ? blended(cells, sample) : nearest(cells, sample);
    });
  });
  return pixels;
}

/// Calls `take(bytes)` with each row as 16-bit numbers.
template <class Take>
void for_each_row(std::span<const float> pixels, std::size_t width, ValueRange range,
                  std::endian order, const Take& take) {
  const std::size_t high = order == std::endian::big ? 0 : 1;
  std::vector<std::byte> row(2 * width);
  for (std::size_t start = 0; start < pixels.size(); start += width) {
    for (std::size_t x = 0; x < width; ++x) {
      const double share = (pixels[start + x] - range.min) / (range.max - range.min);
      const auto step = std::lround(std::clamp(share, 0.0, 1.0) * largest_step);
      row[2 * x + high] = static_cast<std::byte>(step >> 8);
      row[2 * x + 1 - high] = static_cast<std::byte>(step & 0xff);
    }
    take(row);
  }
}

/// Three equal channels, since that is what Godot and image editors read without loss.
void encode_exr(std::span<float> pixels, const Raster& raster, AtomicFile& file) {
  Imf::Header header(raster.width(), raster.height());
  header.compression() = Imf::ZIP_COMPRESSION;
  Imf::FrameBuffer buffer;
  for (const char* name : {"R", "G", "B"}) {
    header.channels().insert(name, Imf::Channel(Imf::FLOAT));
    buffer.insert(name, Imf::Slice::Make(Imf::FLOAT, pixels.data(), header.dataWindow()));
  }
  // OpenEXR goes back to write its table of blocks when it closes, which a pipe would not allow.
  Imf::StdOSStream stream;
  {
    Imf::OutputFile exr(stream, header, 0);
    exr.setFrameBuffer(buffer);
    exr.writePixels(raster.height());
  }
  file.write(stream.str());
}

void write_height_map(const WorldView& world, const std::filesystem::path& file,
                      const ExportOptions& options, ExportFormat format) {
  const StandardFloats floats;
  const Snapshot moment = KnownLand(world, options).view();
  const Recipe recipe = moment.recipe();
  FileSet files(plan_height_map({recipe, file, options, &moment}));
  const Raster raster(moment.grid(), options);
  const LayerValues values(recipe, options.layer);

  std::optional<ValueRange> range = options.range;
  // An EXR holds the values themselves, and its range only describes them.
  if (!range && (format != ExportFormat::exr || values.is_choice())) {
    range = range_of_world(moment, values, options.progress);
  }
  std::vector<float> pixels = sample_values(moment, values, raster);
  if (!range) {
    const auto [least, most] = std::ranges::minmax(pixels);
    range = range_over(least, most);
  }

  if (format == ExportFormat::exr) {
    encode_exr(pixels, raster, files[0]);
  } else if (format == ExportFormat::r16) {
    for_each_row(pixels, raster.width(), *range, std::endian::little,
                 [&](const auto& row) { files[0].write(row); });
  } else {
    PngEncoder png(files[0], raster.width(), raster.height(), PngEncoder::Pixels::grey16);
    for_each_row(pixels, raster.width(), *range, std::endian::big,
                 [&](const auto& row) { png.add_rows(row); });
  }

  Json sidecar = raster.description();
  sidecar["value"] = values.name();
  sidecar["min"] = range->min;
  sidecar["max"] = range->max;
  if (values.is_choice())
    sidecar[values.is_biomes() ? "biomes" : "members"] = names_of(values.choices());
  files[1].write(json_text(sidecar, 2) + '\n');
  files.commit();
}

}  // namespace

Paths plan_height_map(const Request& request) {
  const auto& [recipe, file, options, world] = request;
  const Raster raster(recipe.grid(), options);
  const std::optional<ValueRange>& range = options.range;
  if (range && (range->min >= range->max || !std::isfinite(range->max - range->min))) {
    fail(ErrorKind::argument, "a range must run from a lower number to a higher, not {} to {}",
         range->min, range->max);
  }
  if (world != nullptr) LayerValues(recipe, options.layer).check(*world, raster.region());
  return {file, with_suffix(file, ".json")};
}

}  // namespace detail::exporting::raster

std::optional<ValueRange> shared_range(const WorldView& world, const std::string& layer,
                                       const Progress& progress) {
  const detail::StandardFloats floats;
  const Snapshot moment = world.snapshot();
  return detail::exporting::raster::range_of_world(moment, {moment.recipe(), layer}, progress);
}

void write_exr(const WorldView& world, const std::filesystem::path& file,
               const ExportOptions& options) {
  detail::exporting::raster::write_height_map(world, file, options, ExportFormat::exr);
}

void write_r16(const WorldView& world, const std::filesystem::path& file,
               const ExportOptions& options) {
  detail::exporting::raster::write_height_map(world, file, options, ExportFormat::r16);
}

void write_png16(const WorldView& world, const std::filesystem::path& file,
                 const ExportOptions& options) {
  detail::exporting::raster::write_height_map(world, file, options, ExportFormat::png16);
}

}  // namespace ecotone
