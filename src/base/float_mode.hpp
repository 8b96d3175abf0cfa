#pragma once

#include <cfenv>

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>
#endif

namespace ecotone::detail::inline base {

/// Gives this thread IEEE 754's default arithmetic for a scope, whatever rounding or
/// flush-to-zero mode the host has set.
class StandardFloats {
 public:
  StandardFloats(const StandardFloats&) = delete;
  StandardFloats& operator=(const StandardFloats&) = delete;

#if defined(__x86_64__) || defined(_M_X64)
  StandardFloats() {
    if (rounding_ != FE_TONEAREST) std::fesetround(FE_TONEAREST);
    if (differs()) _mm_setcsr(standard);
  }
  ~StandardFloats() {
    if (rounding_ != FE_TONEAREST) std::fesetround(rounding_);
    if (rounding_ != FE_TONEAREST || differs()) _mm_setcsr(host_);
  }

 private:
  static constexpr unsigned standard = 0x1f80;
  static constexpr unsigned status_flags = 0x3f;
  [[nodiscard]] bool differs() const { return (host_ & ~status_flags) != standard; }

  unsigned host_ = _mm_getcsr();
  /// The x87 unit has its own rounding mode, which glibc uses when it parses numbers.
  int rounding_ = std::fegetround();
#else
  StandardFloats() {
    std::fegetenv(&host_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~StandardFloats() { std::fesetenv(&host_); }

 private:
  std::fenv_t host_{};
#endif
};

}  // namespace ecotone::detail::inline base
