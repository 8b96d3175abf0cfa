#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>

namespace ecotone {

/// Where a world gets its threads. Implement it to use a game's own job system.
class Executor {
 public:
  Executor() = default;
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  virtual ~Executor() = default;

  /// Calls `task(0)` to `task(count - 1)`, in any order and on any threads, and returns when all
  /// have. Tasks neither throw nor call `run`. Several threads may call `run` at once.
  virtual void run(std::size_t count, const std::function<void(std::size_t)>& task) = 0;
};

/// A pool of that many threads, the caller's included; 0 means one per core. Worlds may share one.
[[nodiscard]] std::shared_ptr<Executor> make_thread_pool(unsigned threads = 0);

/// Instruction sets, narrowest first. All give the same bits.
enum class Simd { scalar, wasm, neon, sse4, avx2, avx512 };

[[nodiscard]] std::string_view to_string(Simd simd);

/// Receives the progress of a long operation, from 0 to 1. Never called from two threads at once.
using Progress = std::function<void(std::string_view work, double done)>;

/// How a world runs. Nothing here changes a result.
struct Runtime {
  /// 0 means one per core. Unused if `executor` is set.
  unsigned threads = 0;
  std::shared_ptr<Executor> executor{};
  /// The widest instruction set to use. The environment variable `ECOTONE_SIMD` caps it too.
  std::optional<Simd> simd{};
  /// The most memory kept for chunks that could be computed again.
  std::size_t cache_bytes = std::size_t{256} << 20;
  /// Reports whole-map work while a world is created.
  Progress progress{};
};

}  // namespace ecotone
