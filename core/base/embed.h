#pragma once

/// Puts a file's bytes into the program, between `symbol` and `symbol`End.
#define CUATLAS_EMBED(symbol, path)                                                                                    \
    asm(".pushsection .rodata\n.balign 16\n" #symbol ":\n.incbin \"" path "\"\n" #symbol "End:\n.popsection");         \
    extern "C" [[gnu::visibility("hidden")]] const char(symbol)[], symbol##End[]
