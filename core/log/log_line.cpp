#include "core/log/log_line.h"

#include "core/base/limits.h"
#include "core/base/text.h"

#include <algorithm>

namespace cuatlas {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::string_view digits = "0123456789";

std::optional<Bytes> parseSize(std::string_view word)
{
    const std::optional<Bytes> number = parseNumber(word);
    return number <= largestSize ? number : std::nullopt;
}

/// Very old toolkits print a sum: "8+16".
std::optional<Bytes> parseSum(std::string_view word)
{
    std::optional<Bytes> sum;
    for (const std::string_view term : split(word, "+")) {
        const auto number = parseSize(term);
        if (!number)
            return std::nullopt;
        sum = sum.value_or(0) + *number;
    }
    return sum <= largestSize ? sum : std::nullopt;
}

/// The size and the limit in "(0x11170 bytes, 0x10000 max)", or in "(0x4010 bytes + 0x10 bytes system, 0x4000 max)".
void readSizeAndLimit(std::string_view text, Refusal& refusal)
{
    const std::string_view inside = after(text, "(");
    std::vector<Bytes> numbers;
    for (const std::string_view word : split(inside.substr(0, inside.find(')')), " ,"))
        if (const auto number = parseSize(word))
            numbers.push_back(*number);
    if (numbers.size() < 2)
        return;
    refusal.size = numbers.size() == 2 ? numbers[0] : numbers[0] + numbers[1];
    refusal.limit = numbers.back();
}

std::optional<std::string> sourceNamed(std::string_view line)
{
    for (const std::string_view word : split(line, " \t\"'")) {
        const std::string_view name = word.substr(word.find_last_of("/\\>") + 1);
        const std::size_t extension = name.rfind(".cu");
        if (extension != npos && (extension + 3 == name.size() || name[extension + 3] == '.'))
            return std::string(name.substr(0, extension + 3));
    }
    return std::nullopt;
}

/// What follows "uses too much".
constexpr std::pair<std::string_view, Role> refusalPhrases[] = {
    {"global constant data", Role::User},
    {"shared data", Role::StaticShared},
    {"parameter space", Role::Parameters},
    {"data for compiler-generated constants", Role::Literals},
    {"local constant data", Role::Literals}};

} // namespace

std::string plainLine(std::string_view line)
{
    std::string plain;
    for (std::size_t escape = line.find("\x1b["); escape != npos; escape = line.find("\x1b[")) {
        plain += line.substr(0, escape);
        line.remove_prefix(std::min(line.find_first_not_of("0123456789;", escape + 2), line.size() - 1) + 1);
    }
    plain += line;
    // A paste from a web page has no-break spaces and curled quotes.
    for (const auto& [fancy, simple] : {std::pair("\u00A0", " "), {"\u2018", "'"}, {"\u2019", "'"}})
        plain = replaced(std::move(plain), fancy, simple);
    return plain;
}

int streamOf(std::string_view line)
{
    const std::string_view before = line.substr(0, line.find('>'));
    if (before.size() == line.size() || before.size() > 48)
        return 0;
    return int(parseNumber(before.substr(before.find_last_of(" \t") + 1)).value_or(0));
}

std::optional<ToolMessage> parseToolMessage(std::string_view line)
{
    for (const std::string_view tool : {"ptxas", "nvlink"}) {
        for (std::string_view rest = after(line, tool); !rest.empty(); rest = after(rest, tool)) {
            // "ptxas f.ptx, line 4; error : ..." has a place before the severity, and MSBuild can add a colon.
            const std::string_view near = rest.substr(0, longestPath);
            std::string_view head = contains(near, ", line ") ? after(near, ";") : near;
            head.remove_prefix(std::min(head.find_first_not_of(" \t:"), head.size()));
            const std::string_view severity = trimmed(head.substr(0, head.find(':')));
            if (severity != "info" && severity != "error" && severity != "warning" && severity != "fatal")
                continue;
            head = rest.substr(std::size_t(head.data() - rest.data()));
            ToolMessage message{.tool = tool, .text = trimmed(after(head, ":"))};
            if (const std::string_view target = after(message.text, "(target:"); !target.empty())
                message.arch = Arch::parse(trimmed(target.substr(0, target.find(')'))));
            return message;
        }
    }
    return std::nullopt;
}

std::optional<Refusal> parseRefusal(std::string_view line)
{
    if (const std::string_view rest = after(line, "Formal parameter space overflowed"); !rest.empty()) {
        const std::vector<std::string_view> words = split(after(rest, "in function"), " ");
        Refusal refusal{.tool = "nvcc",
                        .role = Role::Parameters,
                        .kernel = words.empty() ? "unnamed kernel" : std::string(words.front()),
                        .text = std::string(trimmed(line))};
        readSizeAndLimit(rest, refusal);
        return refusal;
    }
    const std::string_view what = after(line, "uses too much ");
    for (const auto& [words, role] : refusalPhrases) {
        if (!what.starts_with(words))
            continue;
        const auto message = parseToolMessage(line);
        Refusal refusal{.tool = message ? std::string(message->tool) : "the toolchain",
                        .role = role,
                        .kernel = std::string(quotedText(after(line, "Entry function"))),
                        .text = std::string(trimmed(message ? line.substr(line.find(message->tool)) : line))};
        // With -G, nvlink also takes the tail of the section name ".nv_debug.shared" for a kernel.
        if (refusal.kernel == "hared")
            return std::nullopt;
        if (role != Role::User && refusal.kernel.empty())
            refusal.kernel = "unnamed kernel";
        readSizeAndLimit(what, refusal);
        return refusal;
    }
    return std::nullopt;
}

Figures parseFigures(std::string_view text)
{
    Figures figures;
    for (const std::string_view item : split(text, ",(")) {
        const std::vector<std::string_view> words = split(item, " \t");
        // From the right, since a time stamp or another prefix can stand on the left.
        const auto number = std::find_if(words.rbegin(), words.rend(), parseSum);
        if (number == words.rend())
            continue;
        std::string name;
        for (auto word = number.base(); word != words.end(); ++word)
            if (*word != "bytes")
                name.append(name.empty() ? "" : " ").append(*word);
        figures[name] = *parseSum(*number);
    }
    return figures;
}

Figures parseCuobjdumpFigures(std::string_view line)
{
    Figures figures;
    for (std::string_view word : split(line, " \t")) {
        word.remove_prefix(word.find('>') + 1);
        const std::size_t colon = word.find(':');
        if (const auto number = colon == npos ? std::nullopt : parseSize(word.substr(colon + 1)))
            figures[std::string(word.substr(0, colon))] = *number;
    }
    return figures;
}

std::string_view quotedText(std::string_view text, int index)
{
    for (int quote = 0; quote <= 2 * index; ++quote)
        text = after(text, "'");
    return text.substr(0, text.find('\''));
}

std::optional<std::string> sourceAnnounced(std::string_view line)
{
    const bool announces = contains(line, "Building ") || contains(line, "Compiling ") || contains(line, "nvcc") ||
                           contains(line, "FAILED: ");
    return announces ? sourceNamed(line) : std::nullopt;
}

std::vector<Arch> architecturesNamed(std::string_view line)
{
    std::vector<Arch> named;
    for (std::string_view rest = after(line, "sm_"); !rest.empty(); rest = after(rest, "sm_")) {
        const std::size_t end = std::min(rest.find_first_not_of(digits), rest.size());
        const bool suffixed = end < rest.size() && (rest[end] == 'a' || rest[end] == 'f');
        const auto arch = Arch::parse(rest.substr(0, end + std::size_t(suffixed)));
        if (arch && std::ranges::find(named, *arch) == named.end())
            named.push_back(*arch);
    }
    return named;
}

bool isCutShort(std::string_view line)
{
    const auto message = parseToolMessage(line);
    return message && message->text.starts_with("Entry function '") && !contains(line, " max)") &&
           !contains(line, "constants");
}

std::string rejoined(std::string_view start, std::string_view rest)
{
    // Wrapping drops the space where it breaks between words, and adds none where it breaks inside one.
    std::string glued = std::string(start).append(rest);
    const std::size_t nameEnd = glued.find('\'', glued.find("function '") + 10);
    if (nameEnd == npos)
        return glued;
    const std::string words = replaced(glued.substr(nameEnd), " ", "");
    for (const auto& [phrase, role] : refusalPhrases)
        if (const std::string squeezed = replaced("'usestoomuch" + std::string(phrase), " ", "");
            words.starts_with(squeezed))
            return glued.substr(0, nameEnd) + "' uses too much " + std::string(phrase) + " " +
                   replaced(replaced(words.substr(squeezed.size()), "bytes,", " bytes, "), "max)", " max)");
    return glued;
}

std::optional<std::string> sourceThatFailed(std::string_view line)
{
    return contains(line, "*** [") ? sourceNamed(after(line, "*** [", "]")) : std::nullopt;
}

} // namespace cuatlas
