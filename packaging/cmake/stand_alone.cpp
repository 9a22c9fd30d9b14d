// Compiles the formatting library in, so that a program can be copied to a machine that lacks it.
#define FMT_HEADER_ONLY
#include <fmt/format.h>

namespace {

[[gnu::used]] std::string (*const keptFormatter)(fmt::string_view, fmt::format_args) = &fmt::vformat;

} // namespace
