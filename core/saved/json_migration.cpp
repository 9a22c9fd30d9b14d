#include "core/saved/json_migration.h"

#include "core/base/text.h"

namespace cuatlas {
namespace {

/// 4 for "3 of 4 variables".
std::size_t askedIn(const std::string& message, std::string_view noun)
{
    const std::string_view head = std::string_view(message).substr(0, message.find(noun));
    const std::vector<std::string_view> words = split(head, " ");
    return words.empty() ? 0 : parseNumber(replaced(std::string(words.back()), ",", "")).value_or(0);
}

} // namespace

void recoverFromDescription(Provenance& provenance)
{
    const auto recover = [&](std::string& field, std::string_view start) {
        if (field.empty() && provenance.description.starts_with(start))
            field = provenance.description.substr(start.size());
    };
    recover(provenance.spareOf, "spare copy of ");
    recover(provenance.addressOf, "address of ");
}

SavedConfirmation recoverFromMessage(const std::string& message, bool hasDisagreements)
{
    if (message.starts_with("Not confirmed: "))
        return {.otherBuild = contains(message, "another build")};
    return {.seen = true,
            .loaded = message.starts_with("Confirmed") || hasDisagreements,
            .askedVariables = askedIn(message, " variable"),
            .askedKernels = askedIn(message, " kernel")};
}

} // namespace cuatlas
