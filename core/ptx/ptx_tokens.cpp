#include "core/ptx/ptx_tokens.h"

#include "core/base/input_error.h"
#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <filesystem>

namespace cuatlas {
namespace {

constexpr std::array<bool, 256> wordCharacters = [] {
    std::array<bool, 256> table{};
    for (const char c : std::string_view("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$%."))
        table[static_cast<unsigned char>(c)] = true;
    return table;
}();

bool inWord(char c)
{
    return wordCharacters[static_cast<unsigned char>(c)];
}

enum StartKind : std::uint8_t { Word = 1, Mark = 2 };

/// By a character, the kinds of token that can start right after it.
constexpr std::array<std::uint8_t, 256> kindsAfter = [] {
    std::array<std::uint8_t, 256> table{};
    for (std::size_t c = 0; c < table.size(); ++c)
        table[c] = wordCharacters[c] ? Mark : Word | Mark;
    return table;
}();

/// Bytes outside ASCII are written as three octal digits after a backslash.
std::string unescaped(std::string_view text)
{
    std::string bytes;
    for (std::size_t at = 0; at < text.size(); ++at) {
        unsigned char byte = text[at];
        if (byte == '\\' && at + 3 < text.size() &&
            std::from_chars(&text[at + 1], &text[at + 3] + 1, byte, 8).ec == std::errc())
            at += 3;
        bytes += char(byte);
    }
    return bytes;
}

std::uint16_t pairAt(const char* text)
{
    std::uint16_t pair = 0;
    std::memcpy(&pair, text, sizeof pair);
    return pair;
}

} // namespace

TokenStarts::TokenStarts() : m_kindOfPair(1 << 16)
{
    add("/");
    add("\"");
}

void TokenStarts::add(std::string_view token)
{
    const StartKind kind = inWord(token.front()) ? Word : Mark;
    if (token.size() > 1) {
        m_kindOfPair[pairAt(token.data())] = kind;
        return;
    }
    for (int second = 0; second < 256; ++second)
        m_kindOfPair[pairAt(std::array{token.front(), char(second)}.data())] = kind;
}

void PtxTokens::skipTo(const TokenStarts& wanted)
{
    const std::uint8_t* const kindOfPair = wanted.m_kindOfPair.data();
    const char* const text = m_text.data();
    const auto startsAt = [&](std::size_t at) {
        return kindOfPair[pairAt(text + at)] & kindsAfter[static_cast<unsigned char>(text[at - 1])];
    };
    if (m_position == 0)
        return;
    for (std::size_t at = m_position; at + 1 < m_text.size(); ++at) {
        while (at + 5 < m_text.size() && (startsAt(at) | startsAt(at + 1) | startsAt(at + 2) | startsAt(at + 3)) == 0)
            at += 4;
        // What follows "::" is the rest of a word.
        if (startsAt(at) != 0 && !(inWord(text[at]) && m_text.substr(0, at).ends_with("::"))) {
            m_position = at;
            return;
        }
    }
    m_position = std::max(m_position, m_text.size() - 1);
}

void PtxTokens::skipSpaceAndComments()
{
    while (m_position < m_text.size()) {
        const char c = m_text[m_position];
        if (static_cast<unsigned char>(c) <= ' ')
            ++m_position;
        else if (c == '/' && m_text.substr(m_position).starts_with("//"))
            skipLine();
        else if (c == '/' && m_text.substr(m_position).starts_with("/*"))
            m_position = std::min(m_text.find("*/", m_position + 2), m_text.size() - 2) + 2;
        else
            return;
    }
}

std::string_view PtxTokens::next()
{
    skipSpaceAndComments();
    const std::size_t start = m_position;
    if (start == m_text.size())
        return {};
    if (m_text[start] == '"') {
        m_position = std::min(m_text.find('"', start + 1), m_text.size() - 1) + 1;
    } else if (inWord(m_text[m_position++])) {
        for (; m_position < m_text.size(); ++m_position) {
            // "::" is part of a word, as in "ld.shared::cta.u32".
            if (m_text[m_position] == ':' && m_text.substr(m_position).starts_with("::"))
                ++m_position;
            else if (!inWord(m_text[m_position]))
                break;
        }
    }
    return m_text.substr(start, m_position - start);
}

std::string_view PtxTokens::require()
{
    const std::string_view token = next();
    if (token.empty())
        fail("it ends in the middle of a declaration");
    return token;
}

bool PtxTokens::accept(std::string_view token)
{
    const std::size_t before = m_position;
    if (next() == token)
        return true;
    m_position = before;
    return false;
}

void PtxTokens::skipLine()
{
    m_position = std::min(m_text.find('\n', m_position), m_text.size());
}

void PtxTokens::skipPast(char open, char close)
{
    for (int depth = 1; depth > 0;) {
        const char first = require().front();
        depth += int(first == open) - int(first == close);
    }
}

void PtxTokens::fail(std::string_view cause) const
{
    const auto line = std::count(m_text.begin(), m_text.begin() + std::ptrdiff_t(m_position), '\n') + 1;
    throw InputError(fmt::format("truncated or damaged PTX: {} (line {})", cause, line));
}

std::map<int, std::string> sourceFilesOf(std::string_view ptx)
{
    std::map<int, std::string> files;
    for (std::size_t at = ptx.find("\t.file"); at != std::string_view::npos; at = ptx.find("\t.file", at + 1)) {
        PtxTokens tokens(ptx.substr(at));
        const auto number = tokens.accept(".file") ? parseNumber(tokens.next()) : std::nullopt;
        std::filesystem::path path;
        // clang gives the folder apart.
        for (std::string_view part = tokens.next(); number && part.size() > 1 && part.starts_with('"');
             part = tokens.next())
            path /= unescaped(part.substr(1, part.size() - 2));
        if (!path.empty())
            files[int(*number)] = path.lexically_normal();
    }
    return files;
}

} // namespace cuatlas
