#include "fastnoise2.hpp"

#include <dlfcn.h>

#include <filesystem>
#include <stdexcept>
#include <string_view>

namespace ecotone::bench {
namespace {

/// Values of `FastSIMD::FeatureSet`.
constexpr unsigned avx2_features = 0x3fe;
constexpr unsigned avx512_features = 0x3ffe;

void require(bool holds, const std::string& problem) {
  if (!holds) throw std::runtime_error("FastNoise2 " + problem);
}

}  // namespace

FastNoise2::FastNoise2(const std::string& path, Simd simd)
    : features_(simd == Simd::avx512 ? avx512_features : avx2_features) {
  void* const library = dlopen(std::filesystem::absolute(path).c_str(), RTLD_NOW);
  if (library == nullptr) throw std::runtime_error(dlerror());
  library_.reset(library, dlclose);
}

template <class Result, class... Arguments>
Result FastNoise2::call(const char* name, Arguments... arguments) const {
  void* const function = dlsym(library_.get(), name);
  require(function != nullptr, std::string("has no function ") + name);
  return reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...);
}

FastNoise2::Node FastNoise2::make(const std::string& type) const {
  const int types = call<int>("fnGetMetadataCount");
  int id = 0;
  while (id < types && call<const char*>("fnGetMetadataName", id) != type) ++id;
  require(id < types, "has no node " + type);
  Node node(call<void*>("fnNewFromMetadata", id, features_),
            [self = *this](void* made) { self.call<void>("fnDeleteNodeRef", made); });
  require(node && call<unsigned>("fnGetActiveFeatureSet", node.get()) == features_,
          "was not built for every instruction set of this processor");
  return node;
}

FastNoise2::Node FastNoise2::make(const std::string& type, const Node& source) const {
  Node node = make(type);
  require(call<bool>("fnSetNodeLookup", node.get(), 0, source.get()), "refused a source");
  return node;
}

FastNoise2::Node FastNoise2::fbm(const std::string& generator) const {
  Node node = make("FractalFBm", make(generator));
  const int id = call<int>("fnGetMetadataID", node.get());
  require(call<const char*>("fnGetMetadataVariableName", id, 0) == std::string_view("Octaves") &&
              call<bool>("fnSetVariableIntEnum", node.get(), 0, 5),
          "refused the number of octaves");
  return node;
}

FastNoise2::Node FastNoise2::warped(const Node& source) const {
  return make("DomainWarpGradient", source);
}

void FastNoise2::fill(const Node& node, Size size, Point spacing, std::span<float> out) const {
  float* const no_range = nullptr;
  call<void>("fnGenUniformGrid2D", node.get(), out.data(), 0.0F, 0.0F, size.width, size.height,
             static_cast<float>(spacing.x), static_cast<float>(spacing.y), 1, no_range);
}

}  // namespace ecotone::bench
