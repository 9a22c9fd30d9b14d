#pragma once

#include <map>
#include <string>
#include <vector>

namespace cuatlas::preload {

using Names = std::initializer_list<std::string_view>;

bool isOneOf(std::string_view word, Names names);
bool endsWithOneOf(std::string_view word, Names endings);
std::string nameOf(const std::string& path);
std::string absoluteOf(const std::string& path);

/// This process's command line, read only as far as standing in for it or keeping its files needs.
class Invocation {
public:
    Invocation(std::string theProgram, char** theArguments);

    /// Takes the words of its response files in, and keeps the files' texts.
    void readResponseFiles();

    bool has(Names options) const;
    /// Of the last "OPTION VALUE" or "OPTION=VALUE"; empty where there is none.
    std::string valueOf(Names options) const;
    /// The words with one of these endings that are neither an option nor the value of one that names a file.
    std::vector<std::string> operands(Names endings) const;

    std::vector<std::string> sources() const;
    bool compilesCuda() const;
    /// It makes no code: it prints a version, a plan or preprocessed text.
    bool isQuery() const;
    /// A build system is trying the compiler out, and its verdict is the point.
    bool isTrial() const;

    /// What really runs, with links followed.
    std::string program;
    std::vector<std::string> arguments;
    /// By absolute path.
    std::map<std::string, std::string> responseFiles;

private:
    std::vector<std::string> m_words;
};

} // namespace cuatlas::preload
