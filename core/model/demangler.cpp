#include "core/model/demangler.h"

#include "core/model/limits.h"

#include <csetjmp>

// It is GCC's own demangler. The standard library's copy cannot be stopped, and each few characters of a symbol can
// double what it spells out to.
#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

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
    if (setjmp(output.tooLong) != 0)
        return false;
    return cplus_demangle_v3_callback(symbol, DMGL_PARAMS | DMGL_TYPES, append, &output) != 0;
}

} // namespace

std::optional<std::string> runDemangler(const std::string& symbol)
{
    Output output;
    return demangleInto(output, symbol.c_str()) ? std::optional(std::move(output.text)) : std::nullopt;
}

} // namespace cuatlas
