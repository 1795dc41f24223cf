#include "gpu/cpu/scratch.h"

namespace warpshop::test {
namespace {

[[gnu::noinline]] void fetch_ahead(const std::byte* row, ptrdiff_t bytes) { cpu::prefetch(row, bytes); }

}  // namespace

/// Its machine code has no prefetch if the compiler takes `fetch_ahead` to do nothing.
void probe(const std::byte* row, ptrdiff_t bytes) { fetch_ahead(row, bytes); }

}  // namespace warpshop::test
