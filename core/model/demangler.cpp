#include "core/model/demangler.h"

#include "core/base/limits.h"

#include <csetjmp>

// GCC's own demangler, from libiberty, whose header some toolchains leave out. The standard library's copy cannot be
// stopped, and each few characters of a symbol can double what it spells out to.
extern "C" int cplus_demangle_v3_callback(const char* symbol, int options,
                                          void (*append)(const char*, std::size_t, void*), void* context);

namespace cuatlas {
namespace {

struct Output {
    std::string text;
    std::jmp_buf tooLong{};
};

void append(const char* part, std::size_t size, void* context)
{
    Output& output = *static_cast<Output*>(context);
    if (output.text.size() + size > longestName)
        std::longjmp(output.tooLong, 1);
    output.text.append(part, size);
}

/// The demangler keeps everything on the stack, so jumping out of it loses nothing.
bool demangleInto(Output& output, const char* symbol)
{
    constexpr int withParametersAndTypes = 1 | 16;
    if (setjmp(output.tooLong) != 0)
        return false;
    return cplus_demangle_v3_callback(symbol, withParametersAndTypes, append, &output) != 0;
}

} // namespace

std::optional<std::string> runDemangler(const std::string& symbol)
{
    Output output;
    return demangleInto(output, symbol.c_str()) ? std::optional(std::move(output.text)) : std::nullopt;
}

} // namespace cuatlas
