#include "core/compiler/cache_entry.h"

#include <nlohmann/json.hpp>
#include <zstd.h>

namespace cuatlas {

// CBOR in one zstd frame, whose checksum finds any damage.

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CommandRecord, arguments, directory, output, exitCode)

std::string encodeEntry(const StepResult& result)
{
    nlohmann::json entry{{"commands", result.commands}, {"dependencies", result.dependencies}};
    for (const auto& [name, contents] : result.files)
        entry["files"][name] = nlohmann::json::binary({contents.begin(), contents.end()});
    const std::vector<std::uint8_t> plain = nlohmann::json::to_cbor(entry);

    const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), &ZSTD_freeCCtx);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    std::string packed(ZSTD_compressBound(plain.size()), '\0');
    packed.resize(ZSTD_compress2(context.get(), packed.data(), packed.size(), plain.data(), plain.size()));
    return packed;
}

std::optional<StepResult> decodeEntry(std::string_view bytes)
{
    constexpr Bytes largest = Bytes(2) << 30;
    const Bytes size = ZSTD_getFrameContentSize(bytes.data(), bytes.size());
    std::vector<std::uint8_t> plain(size <= largest ? size : 0);
    if (plain.empty() || ZSTD_decompress(plain.data(), size, bytes.data(), bytes.size()) != size)
        return std::nullopt;
    try {
        nlohmann::json entry = nlohmann::json::from_cbor(plain);
        StepResult result{.commands = entry.at("commands"), .dependencies = entry.at("dependencies")};
        for (const auto& [name, contents] : entry["files"].items())
            result.files[name].assign(contents.get_binary().begin(), contents.get_binary().end());
        return result;
    } catch (const nlohmann::json::exception&) {
        return std::nullopt;
    }
}

} // namespace cuatlas
