#include "core/system/shell_words.h"

#include "core/base/text.h"

#include <filesystem>
#include <utility>

namespace cuatlas {
namespace {

struct Token {
    std::string text;
    bool isOperator = false;
};

/// Takes one word off the front of `text`.
std::string takeWord(std::string_view& text, std::string_view stops)
{
    std::string word;
    char quote = '\0';
    std::size_t i = 0;
    for (; i < text.size() && (quote != '\0' || !contains(stops, text.substr(i, 1))); ++i) {
        const char c = text[i];
        const bool escapes = c == '\\' && i + 1 < text.size() &&
                             (quote == '\0' || (quote == '"' && contains("\"\\$`", text.substr(i + 1, 1))));
        if (escapes)
            word += text[++i];
        else if (c == quote || (quote == '\0' && (c == '"' || c == '\'')))
            quote = c == quote ? '\0' : c;
        else
            word += c;
    }
    text.remove_prefix(i);
    return word;
}

std::vector<Token> tokensOf(std::string_view text, std::string_view operators)
{
    const std::string stops = std::string(" \t\r\n").append(operators);
    std::vector<Token> tokens;
    for (text = trimmed(text); !text.empty(); text = trimmed(text)) {
        if (contains(operators, text.substr(0, 1))) {
            tokens.push_back({std::string(text.substr(0, 1)), true});
            text.remove_prefix(1);
            continue;
        }
        std::string word = takeWord(text, stops);
        // The 2 of "2>" belongs to the redirection.
        if (!(text.starts_with('>') && parseNumber(word)))
            tokens.push_back({std::move(word)});
    }
    return tokens;
}

} // namespace

Words operator+(Words first, const Words& second)
{
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

bool isSystemPath(std::string_view path)
{
    for (const char* folder : {"/usr/include/", "/usr/lib/", "/usr/lib64/", "/usr/share/", "/usr/bin/", "/usr/sbin/",
                               "/usr/local/cuda", "/lib/", "/lib64/", "/bin/", "/sbin/", "/etc/"})
        if (path.starts_with(folder))
            return true;
    return contains(path, "-linux/include/");
}

std::vector<ShellCommand> splitShellLine(std::string_view line, const std::string& directory)
{
    std::vector<ShellCommand> commands;
    std::vector<std::string> directories{directory};
    Words words;
    const auto endCommand = [&] {
        if (words.size() == 2 && words[0] == "cd")
            directories.back() = resolvedPath(directories.back(), words[1]);
        else if (!words.empty())
            commands.push_back({directories.back(), words});
        words.clear();
    };
    bool redirects = false;
    for (Token& token : tokensOf(line, ";&|()<>")) {
        if (!token.isOperator) {
            if (!std::exchange(redirects, false))
                words.push_back(std::move(token.text));
        } else if (token.text == "<" || token.text == ">") {
            redirects = true;
        } else if (!redirects) {
            endCommand();
            if (token.text == "(")
                directories.push_back(directories.back());
            else if (token.text == ")" && directories.size() > 1)
                directories.pop_back();
        }
    }
    endCommand();
    return commands;
}

Words splitWords(std::string_view text)
{
    Words words;
    for (Token& token : tokensOf(text, {}))
        words.push_back(std::move(token.text));
    return words;
}

std::string resolvedPath(const std::string& directory, const std::string& path)
{
    const std::filesystem::path resolved = (std::filesystem::path(directory) / path).lexically_normal();
    return resolved.has_filename() ? resolved : resolved.parent_path();
}

} // namespace cuatlas
