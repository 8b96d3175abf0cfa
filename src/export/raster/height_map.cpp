#include <tinyexr.h>

#include <bit>
#include <cstdlib>

#include "base/float_mode.hpp"
#include "export/plans.hpp"
#include "export/png_encoder.hpp"
#include "export/raster/height_source.hpp"
#include "export/raster/raster.hpp"

namespace ecotone {
namespace detail::exporting::raster {
namespace {

/// One value of the world at each pixel of a raster.
class HeightMap {
 public:
  /// Checks the options, and does no long work.
  HeightMap(const WorldView& world, const ExportOptions& options)
      : world_(world.snapshot()),
        raster_(world_.grid(), options),
        source_(world_, options.layer),
        range_(options.range) {
    static_cast<void>(source_.read({raster_.region().x, raster_.region().y, 1, 1}));
  }

  /// Unless the options give a range, uses the one that all of the world's tiles share.
  void share_range(const Progress& progress) {
    if (!range_) range_ = source_.shared_range(progress);
  }

  [[nodiscard]] const Raster& raster() const { return raster_; }

  /// Fixes the range. Call it once, before the methods below.
  void sample() {
    pixels_.resize(static_cast<std::size_t>(raster_.width()) * raster_.height());
    raster_.for_each_band([&](const Raster::Band& band) {
      const std::vector<float> cells = source_.read(band.cells);
      float* const out = &pixels_[static_cast<std::size_t>(band.top) * raster_.width()];
      const bool blends = !source_.holds_biomes();
      raster_.for_each_sample(*world_.executor(), band, [&](std::size_t pixel, const auto& sample) {
        out[pixel] = blends ? blended(cells, sample) : nearest(cells, sample);
      });
    });
    if (range_) return;
    const auto [least, most] = std::ranges::minmax(pixels_);
    range_ = source_.range_over(least, most);
  }

  [[nodiscard]] std::span<float> pixels() { return pixels_; }

  /// Calls `take(bytes)` with each row as 16-bit numbers.
  template <class Take>
  void for_each_row(std::endian order, const Take& take) const {
    const auto width = static_cast<std::size_t>(raster_.width());
    const std::size_t high = order == std::endian::big ? 0 : 1;
    std::vector<std::uint8_t> row(2 * width);
    for (std::size_t start = 0; start < pixels_.size(); start += width) {
      for (std::size_t x = 0; x < width; ++x) {
        const double share = (pixels_[start + x] - range_->min) / (range_->max - range_->min);
        const auto step = std::lround(std::clamp(share, 0.0, 1.0) * largest_step);
        row[2 * x + high] = static_cast<std::uint8_t>(step >> 8);
        row[2 * x + 1 - high] = static_cast<std::uint8_t>(step);
      }
      take(std::span<const std::uint8_t>(row));
    }
  }

  [[nodiscard]] Json description() const {
    Json json = raster_.description();
    json["value"] = source_.name();
    json["min"] = range_->min;
    json["max"] = range_->max;
    if (source_.holds_biomes()) json["biomes"] = names_of(world_.recipe().biomes());
    return json;
  }

 private:
  static float blended(std::span<const float> cells, const Raster::Sample& sample) {
    double sum = 0;
    for (std::size_t i = 0; i < 4; ++i) sum += sample.shares[i] * cells[sample.cells[i]];
    return static_cast<float>(sum);
  }

  static float nearest(std::span<const float> cells, const Raster::Sample& sample) {
    return cells[sample.cells[std::ranges::max_element(sample.shares) - sample.shares.begin()]];
  }

  Snapshot world_;
  Raster raster_;
  HeightSource source_;
  std::optional<ValueRange> range_;
  std::vector<float> pixels_;
};

/// Three equal channels, since that is what Godot and image editors read without loss.
void encode_exr(HeightMap& map, AtomicFile& file) {
  constexpr int count = 3;
  std::array<EXRChannelInfo, count> channels{};
  std::array<int, count> types{};
  std::array<unsigned char*, count> planes{};
  for (std::size_t i = 0; i < count; ++i) {
    channels[i].name[0] = "BGR"[i];
    types[i] = TINYEXR_PIXELTYPE_FLOAT;
    planes[i] = reinterpret_cast<unsigned char*>(map.pixels().data());
  }
  EXRHeader header;
  InitEXRHeader(&header);
  header.num_channels = count;
  header.channels = channels.data();
  header.pixel_types = header.requested_pixel_types = types.data();
  header.compression_type = TINYEXR_COMPRESSIONTYPE_ZIP;
  EXRImage image;
  InitEXRImage(&image);
  image.num_channels = count;
  image.images = planes.data();
  image.width = map.raster().width();
  image.height = map.raster().height();

  unsigned char* bytes = nullptr;
  const std::size_t size = SaveEXRImageToMemory(&image, &header, &bytes, nullptr);
  const std::unique_ptr<unsigned char, decltype([](void* owned) { std::free(owned); })> owner(
      bytes);
  if (size == 0) fail(ErrorKind::file, "tinyexr could not encode the image");
  file.write(std::as_bytes(std::span(bytes, size)));
}

void encode_r16(HeightMap& map, AtomicFile& file) {
  map.for_each_row(std::endian::little, [&](auto row) { file.write(std::as_bytes(row)); });
}

void encode_png16(HeightMap& map, AtomicFile& file) {
  PngEncoder png(file, map.raster().width(), map.raster().height(), PngEncoder::Pixels::grey16);
  map.for_each_row(std::endian::big, [&](auto row) { png.add_rows(row); });
}

void write_height_map(const WorldView& world, const std::filesystem::path& file,
                      const ExportOptions& options, void (*encode)(HeightMap&, AtomicFile&)) {
  const StandardFloats floats;
  const Paths paths = plan_height_map(world.recipe(), file, options);
  HeightMap map(world, options);
  FileSet files(paths);
  // An EXR holds the values themselves, and its range only describes them.
  if (encode != encode_exr) map.share_range(options.progress);
  map.sample();
  encode(map, files[0]);
  files[1].write(json_text(map.description(), 2) + '\n');
  files.commit();
}

}  // namespace
}  // namespace detail::exporting::raster

namespace detail::exporting {

using namespace raster;

Paths plan_height_map(const Recipe& recipe, const std::filesystem::path& file,
                      const ExportOptions& options) {
  static_cast<void>(Raster(recipe.grid(), options));
  const std::optional<ValueRange>& range = options.range;
  if (range && (range->min >= range->max || !std::isfinite(range->max - range->min))) {
    fail(ErrorKind::argument, "a range must run from a lower number to a higher, not {} to {}",
         range->min, range->max);
  }
  return {file, with_suffix(file, ".json")};
}

void check_height_map(const WorldView& world, const ExportOptions& options) {
  static_cast<void>(HeightMap(world, options));
}

}  // namespace detail::exporting

using namespace detail::exporting;

std::optional<ValueRange> shared_range(const WorldView& world, const std::string& layer,
                                       const Progress& progress) {
  const detail::StandardFloats floats;
  return raster::HeightSource(world, layer).shared_range(progress);
}

void write_exr(const WorldView& world, const std::filesystem::path& file,
               const ExportOptions& options) {
  raster::write_height_map(world, file, options, raster::encode_exr);
}

void write_r16(const WorldView& world, const std::filesystem::path& file,
               const ExportOptions& options) {
  raster::write_height_map(world, file, options, raster::encode_r16);
}

void write_png16(const WorldView& world, const std::filesystem::path& file,
                 const ExportOptions& options) {
  raster::write_height_map(world, file, options, raster::encode_png16);
}

}  // namespace ecotone
