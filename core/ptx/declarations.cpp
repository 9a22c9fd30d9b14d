#include "core/ptx/declarations.h"

#include "core/base/text.h"
#include "core/layout/variable_order.h"
#include "core/model/line_marker.h"
#include "core/model/symbols.h"

#include <algorithm>
#include <filesystem>
#include <memory_resource>
#include <unordered_map>

namespace cuatlas {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::string_view identifierCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

/// Identifiers and the runs of other characters between them, in turn.
std::vector<std::string_view> piecesOf(std::string_view text)
{
    std::vector<std::string_view> pieces;
    while (!text.empty()) {
        const bool identifier = identifierCharacters.find(text.front()) != npos;
        pieces.push_back(text.substr(0, identifier ? text.find_first_not_of(identifierCharacters)
                                                   : text.find_first_of(identifierCharacters)));
        text.remove_prefix(pieces.back().size());
    }
    return pieces;
}

/// The declaration without its name: "struct _ZN4heat4GridE grid[2]" is "heat::Grid[2]".
std::string typeIn(const std::vector<std::string_view>& pieces, std::string_view name)
{
    std::string type;
    for (const std::string_view piece : pieces) {
        if (piece == name || piece == "struct" || piece == "union" || piece == "enum")
            type.erase(type.find_last_not_of(' ') + 1);
        else
            type += piece.starts_with("_Z") ? demangled(piece) : std::string(piece);
    }
    return std::string(trimmed(type));
}

} // namespace

VariablesByName variablesByName(Module& module)
{
    VariablesByName variables;
    const auto add = [&](std::vector<Region>& regions) {
        for (Region& region : regions)
            for (Allocation& allocation : region.allocations)
                if (allocation.kind == AllocationKind::Variable)
                    variables.emplace(undecorated(allocation.symbol), &allocation);
    };
    add(module.regions);
    for (Function& kernel : module.kernels)
        add(kernel.regions);
    return variables;
}

FunctionsByName functionsByName(Module& module)
{
    FunctionsByName functions;
    for (std::vector<Function>* list : {&module.kernels, &module.deviceFunctions})
        for (Function& function : *list)
            functions.emplace(undecorated(function.symbol), &function);
    return functions;
}

void addDeclarations(Module& module, std::string_view frontEndOutput, const std::string& directory)
{
    VariablesByName wanted = variablesByName(module);

    const FunctionsByName functions = functionsByName(module);
    const auto pathOf = [&](const LineMarker& marker) {
        return (std::filesystem::path(directory) / marker.file).lexically_normal();
    };

    constexpr std::string_view definition = "__var_used__";
    LineMarker place;
    for (const std::string_view line : linesOf(frontEndOutput)) {
        if (auto marker = parseLineMarker(line)) {
            place = std::move(*marker);
            continue;
        }
        const int lineNumber = place.line++;
        // A function's definition comes after its declaration, and so has the last word.
        if (contains(line, "__global__ ") || contains(line, "___device__(")) {
            for (const std::string_view piece : piecesOf(line)) {
                const auto function = functions.find(undecorated(piece));
                if (function == functions.end() || !line.substr(piece.end() - line.begin()).starts_with('('))
                    continue;
                function->second->editSource().file = pathOf(place);
                function->second->editSource().line = lineNumber;
            }
        }
        const std::size_t start = line.find(definition);
        if (start == npos || contains(line, "__global__ "))
            continue;
        const std::string_view declared = line.substr(start + definition.size());
        const std::string_view rest = declared.substr(0, declared.find("__attribute__", declared.find('[')));
        const std::vector<std::string_view> pieces = piecesOf(rest.substr(0, rest.find_first_of("=;")));
        const auto name = std::find_if(pieces.rbegin(), pieces.rend(),
                                       [&](std::string_view piece) { return wanted.contains(undecorated(piece)); });
        if (name == pieces.rend())
            continue;
        for (auto [entry, end] = wanted.equal_range(undecorated(*name)); entry != end; ++entry) {
            Provenance& provenance = entry->second->editProvenance();
            provenance.file = pathOf(place);
            provenance.line = lineNumber;
            provenance.type = typeIn(pieces, *name);
        }
        wanted.erase(undecorated(*name));
    }
}

void addDeclaredForms(Module& module, const SymbolGraph& ptxSymbols)
{
    std::pmr::monotonic_buffer_resource memory;
    std::pmr::unordered_map<std::string_view, const Symbol*> declared(ptxSymbols.size(), &memory);
    for (const Symbol& symbol : ptxSymbols)
        if (symbol.size != 0)
            declared.emplace(undecorated(symbol.name), &symbol);
    for (Region& region : module.regions) {
        for (Allocation& allocation : region.allocations) {
            const auto found = declared.find(undecorated(allocation.symbol));
            if (found == declared.end())
                continue;
            const Symbol& symbol = *found->second;
            allocation.alignment = symbol.alignment;
            Provenance& provenance = allocation.editProvenance();
            provenance.contents = symbol.contents;
            provenance.linkage = linkageOf(symbol.binding);
        }
    }
}

} // namespace cuatlas
