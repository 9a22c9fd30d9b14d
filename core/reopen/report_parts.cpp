#include "core/reopen/report_parts.h"

#include "core/base/input_error.h"
#include "core/base/text.h"

#include <fmt/core.h>

#include <utility>

namespace cuatlas {

void ReportParts::add(std::string_view text)
{
    std::size_t stored = 0;
    const auto storeUpTo = [&](std::size_t end) {
        (m_isInModule ? m_module : m_rest).append(text.substr(stored, end - stored));
        stored = end;
    };
    for (std::size_t at = pastString(text, 0); at < text.size(); at = pastString(text, at + 1)) {
        const char mark = text[at];
        if (mark == '"') {
            m_isInString = true;
        } else if (mark == ',' && ++(m_isInModule ? m_moduleValues : m_restValues) > mostReportValues) {
            throw InputError(
                fmt::format("a part of the saved report has more than {} values", grouped(mostReportValues)));
        } else if (mark == '{' || mark == '[') {
            if (++m_depth > deepestReportNesting)
                throw InputError(
                    fmt::format("the saved report is damaged: it is nested more than {} deep", deepestReportNesting));
            if (m_depth > 3)
                continue;
            storeUpTo(at);
            if (m_depth == 2)
                m_isInList = mark == '[' && followsModulesKey();
            m_isInModule = m_depth == 3 && m_isInList && mark == '{';
        } else if ((mark == '}' || mark == ']') && m_depth > 0 && --m_depth == 2 && m_isInModule) {
            storeUpTo(at + 1);
            m_modules.push_back(std::exchange(m_module, {}));
            m_rest += "{}";
            m_moduleValues = 0;
            m_isInModule = false;
        }
    }
    storeUpTo(text.size());
}

std::size_t ReportParts::pastString(std::string_view text, std::size_t at)
{
    bool isInString = m_isInString;
    bool isEscaped = m_isEscaped;
    for (; isInString && at < text.size(); ++at) {
        isInString = isEscaped || text[at] != '"';
        isEscaped = !isEscaped && text[at] == '\\';
    }
    m_isInString = isInString;
    m_isEscaped = isEscaped;
    return at;
}

bool ReportParts::followsModulesKey() const
{
    const std::size_t keyEnd = m_rest.find_last_not_of(" \t\r\n:");
    return std::string_view(m_rest).substr(0, keyEnd + 1).ends_with("\"modules\"");
}

} // namespace cuatlas
