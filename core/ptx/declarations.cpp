#include "core/ptx/declarations.h"

#include "core/base/text.h"
#include "core/layout/variable_order.h"
#include "core/model/line_marker.h"
#include "core/model/symbols.h"

#include <algorithm>
#include <filesystem>
#include <memory_resource>
#include <unordered_map>
#include <utility>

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

/// The front end gives each parameter of a definition as "TYPE name", or "TYPE __val_param(name)".
std::string declaredNameIn(const std::vector<std::string_view>& pieces)
{
    std::string_view name;
    for (std::size_t index = 0; index < pieces.size(); ++index) {
        if (identifierCharacters.find(pieces[index].front()) == npos || pieces[index].starts_with("__restrict"))
            continue;
        name = pieces[index];
        // A pointer to a function or an array has its name in the middle.
        if (index + 1 < pieces.size() && pieces[index + 1].starts_with(')'))
            break;
    }
    return std::string(name.starts_with("__T") ? "" : name);
}

/// `text` starts after the bracket that opens the kernel's parameters.
void nameParameters(Function& kernel, std::string_view text)
{
    std::vector<std::string> names;
    std::string parameter;
    for (int depth = 1; depth > 0 && !text.empty(); text.remove_prefix(1)) {
        if (text.starts_with("\n#"))
            text.remove_prefix(std::min(text.find('\n', 1), text.size()) - 1);
        else if (depth == 1 && (text[0] == ',' || text[0] == ')'))
            names.push_back(declaredNameIn(piecesOf(std::exchange(parameter, {}))));
        else
            parameter += text[0];
        depth += int(text.starts_with('(')) - int(text.starts_with(')'));
    }
    Region* bank = findRegion(kernel.regions, Role::Parameters);
    if (bank == nullptr || !text.starts_with('{') ||
        std::ranges::count(bank->allocations, AllocationKind::Parameter, &Allocation::kind) != std::ssize(names))
        return;
    auto name = names.begin();
    for (Allocation& allocation : bank->allocations)
        if (allocation.kind == AllocationKind::Parameter)
            allocation.editProvenance().declaredName = *name++;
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
                nameParameters(*function->second, frontEndOutput.substr(piece.end() + 1 - frontEndOutput.begin()));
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
