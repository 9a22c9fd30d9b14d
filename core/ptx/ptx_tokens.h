#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace cuatlas {

/// A set of tokens, known only by their first two characters.
class TokenStarts {
public:
    /// It always holds what opens a comment or a string, since nothing inside those is a token.
    TokenStarts();

    void add(std::string_view token);

private:
    friend class PtxTokens;

    /// By two characters as they lie in memory: whether they start a word of the set, or one of its marks.
    std::vector<std::uint8_t> m_kindOfPair;
};

/// Splits PTX into words ("ld.shared.f32", ".align", "%r1", "16"), strings and single punctuation marks.
class PtxTokens {
public:
    explicit PtxTokens(std::string_view text) : m_text(text) {}

    /// Empty at the end of the text.
    std::string_view next();
    /// Throws InputError at the end of the text.
    std::string_view require();
    /// Takes the next token if it is `token`.
    bool accept(std::string_view token);
    /// Passes over tokens that are surely not in `wanted`, several times as fast as `next` would.
    void skipTo(const TokenStarts& wanted);
    void skipLine();
    /// Past the bracket that closes one which has just been taken.
    void skipPast(char open, char close);

    /// The offset just after the last token.
    std::size_t position() const { return m_position; }
    std::string_view textSince(std::size_t begin) const { return m_text.substr(begin, m_position - begin); }
    [[noreturn]] void fail(std::string_view cause) const;

private:
    void skipSpaceAndComments();

    std::string_view m_text;
    std::size_t m_position = 0;
};

/// What the `.file` lines of a PTX text name, by their numbers.
std::map<int, std::string> sourceFilesOf(std::string_view ptx);

} // namespace cuatlas
