#include "invocation.h"

#include "journal.h"

#include <fcntl.h>

#include <algorithm>

namespace cuatlas::preload {
namespace {

std::vector<std::string> wordsOf(std::string_view text, std::string_view separators)
{
    std::vector<std::string> words(1);
    char quote = '\0';
    for (const char character : text) {
        if (character == quote || (quote == '\0' && (character == '"' || character == '\'')))
            quote = character == quote ? '\0' : character;
        else if (quote != '\0' || separators.find(character) == separators.npos)
            words.back() += character;
        else
            words.emplace_back();
    }
    std::erase(words, "");
    return words;
}

} // namespace

bool isOneOf(std::string_view word, Names names)
{
    return std::ranges::find(names, word) != names.end();
}

bool endsWithOneOf(std::string_view word, Names endings)
{
    return std::ranges::any_of(endings, [&](std::string_view ending) { return word.ends_with(ending); });
}

std::string nameOf(const std::string& path)
{
    return path.substr(path.rfind('/') + 1);
}

std::string absoluteOf(const std::string& path)
{
    PathBuffer absolute;
    return makeAbsolute(AT_FDCWD, path.c_str(), absolute) ? absolute : path;
}

Invocation::Invocation(std::string theProgram, char** theArguments) : program(std::move(theProgram))
{
    for (; *theArguments != nullptr; ++theArguments)
        arguments.emplace_back(*theArguments);
    m_words.assign(arguments.begin() + 1, arguments.end());
}

void Invocation::readResponseFiles()
{
    for (std::size_t index = 0; index < m_words.size(); ++index) {
        const std::string word = m_words[index];
        std::vector<std::string> names;
        if (word.starts_with('@'))
            names = {word.substr(1)};
        else if (isOneOf(word, {"-optf", "--options-file"}) && index + 1 < m_words.size())
            names = wordsOf(m_words[++index], ",");
        else if (word.starts_with("-optf=") || word.starts_with("--options-file="))
            names = wordsOf(word.substr(word.find('=') + 1), ",");
        for (const std::string& name : names) {
            const auto [file, isNew] = responseFiles.try_emplace(absoluteOf(name), contentsOf(name));
            const std::vector<std::string> words = wordsOf(isNew ? file->second : "", " \t\r\n");
            m_words.insert(m_words.begin() + std::ptrdiff_t(index) + 1, words.begin(), words.end());
        }
    }
}

bool Invocation::has(Names options) const
{
    return std::ranges::any_of(m_words, [&](const std::string& word) { return isOneOf(word, options); });
}

std::string Invocation::valueOf(Names options) const
{
    std::string value;
    for (std::size_t index = 0; index < m_words.size(); ++index) {
        const std::string& word = m_words[index];
        const std::size_t equals = word.find('=');
        if (!isOneOf(std::string_view(word).substr(0, equals), options))
            continue;
        if (equals != word.npos)
            value = word.substr(equals + 1);
        else if (index + 1 < m_words.size())
            value = m_words[++index];
    }
    return value;
}

std::vector<std::string> Invocation::operands(Names endings) const
{
    std::vector<std::string> found;
    for (std::size_t index = 0; index < m_words.size(); ++index) {
        if (isOneOf(m_words[index], {"-o", "--output-file", "-MT", "-MQ", "-MF", "-include", "--pre-include"}))
            ++index;
        else if (!m_words[index].starts_with('-') && endsWithOneOf(m_words[index], endings))
            found.push_back(m_words[index]);
    }
    return found;
}

std::vector<std::string> Invocation::sources() const
{
    return operands({".cu", ".c", ".cc", ".cpp", ".cxx", ".C", ".c++", ".cuh", ".hip", ".ptx"});
}

bool Invocation::compilesCuda() const
{
    return !operands({".cu", ".ptx"}).empty() || isOneOf(valueOf({"-x", "--x"}), {"cu", "cuda"}) || has({"-xcuda"});
}

bool Invocation::isQuery() const
{
    return has({"--version", "-V", "-h", "--help", "-dryrun", "--dryrun", "-###", "-E", "--preprocess", "-cuda",
                "--cuda", "-fsyntax-only", "-cc1", "-MG"}) ||
           (sources().empty() && !compilesCuda() && operands({".o", ".obj", ".a", ".cubin", ".fatbin"}).empty());
}

bool Invocation::isTrial() const
{
    const std::string output = valueOf({"-o", "--output-file"});
    const std::string directory = absoluteOf(".") + "/";
    const auto isIn = [&](std::string_view folder) {
        return directory.find(folder) != directory.npos || output.find(folder) != output.npos;
    };
    return output == "/dev/null" || has({"-", "/dev/null"}) ||
           std::ranges::any_of(sources(),
                               [](const std::string& path) { return nameOf(path).starts_with("conftest."); }) ||
           isIn("/CMakeScratch/") || isIn("/CMakeTmp/") || isIn("/CompilerId") || isIn("/meson-private/") ||
           isIn("/.sconf_temp/");
}

} // namespace cuatlas::preload
