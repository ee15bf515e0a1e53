// For code that Highway compiles once for each instruction set. Include it after Highway's headers.
#if defined(EFFARCHIVE_VECTOR_MASKS) == defined(HWY_TARGET_TOGGLE)
#ifdef EFFARCHIVE_VECTOR_MASKS
#undef EFFARCHIVE_VECTOR_MASKS
#else
#define EFFARCHIVE_VECTOR_MASKS
#endif

HWY_BEFORE_NAMESPACE();
namespace effarchive::HWY_NAMESPACE {

// A bit for each lane, the first lowest.
HWY_INLINE std::uint64_t BitsOf(auto tag, auto mask) {
  std::uint64_t bits = 0;
  hwy::HWY_NAMESPACE::StoreMaskBits(tag, mask, reinterpret_cast<std::uint8_t*>(&bits));
  return bits;
}

}  // namespace effarchive::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
