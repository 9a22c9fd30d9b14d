#include "core/saved/json_code.h"

#include "core/analysis/code_sizes.h"
#include "core/model/gpu_support.h"
#include "core/model/known_errors.h"
#include "core/saved/json_names.h"

namespace cuatlas {
namespace {

void writeShare(JsonWriter& json, const CodeShare& share)
{
    json.object([&] {
        json.member("name", share.name);
        json.member("count", share.count);
        json.member("packed", share.packed);
        json.member("unpacked", share.unpacked);
        json.member("code", share.code);
    });
}

void writeSupport(JsonWriter& json, const GpuSupport& support, bool hasSizes)
{
    const bool loads = support.native + support.compiled > 0;
    json.object([&] {
        json.member("gpu", support.gpu.name());
        json.member("runs", std::string_view(!loads                     ? "no"
                                             : !support.lacking.empty() ? "partly"
                                             : support.compiled > 0     ? "ptx"
                                                                        : "native"));
        json.member("targets", support.targets);
        json.member("objects_without_code", support.lacking.size());
        json.member("unpacked", loads && hasSizes ? std::optional(support.unpacked) : std::nullopt);
        json.member("code", loads && hasSizes ? support.code : std::nullopt);
    });
}

void writeImage(JsonWriter& json, const CodeImage& image, bool hasSizes)
{
    json.object([&] {
        json.member("kind", image.kind);
        json.member("arch", image.arch.name());
        json.member("packed", hasSizes ? std::optional(image.packed) : std::nullopt);
        json.member("unpacked", hasSizes ? std::optional(image.unpacked) : std::nullopt);
        json.member("code", image.code);
    });
}

} // namespace

void writeFailure(JsonWriter& json, const Failure& failure)
{
    const KnownError& error = knownError(failure.kind);
    json.object([&] {
        json.member("id", error.id);
        json.member("module", failure.module);
        json.textOrNull("arch", failure.arch ? failure.arch->name() : "");
        json.textOrNull("symbol", failure.symbol);
        json.ifSet("callee", failure.callee);
        json.member("objects", failure.objects);
        json.ifSet("targets", failure.targets);
        json.member("size", failure.size);
        json.member("limit", failure.limit);
        json.member("unit", error.unit);
        json.ifSet("rounded", failure.isRounded);
        json.member("predicted", failure.isPredicted);
        json.member("language", failure.language);
        json.ifSet("file", failure.file);
        json.ifSet("line", failure.line);
        json.textOrNull("text", failure.text);
        json.member("manual", error.section);
    });
}

void writeFatbins(JsonWriter& json, const Fatbins& fatbins)
{
    json.object([&] {
        json.member("file", fatbins.file);
        json.ifSet("unlinked", fatbins.isUnlinked);
        json.ifSet("planned", fatbins.isPlanned);
        json.ifSet("compressible", fatbins.compressible);
        json.key("objects").array(fatbins.objects, [&](const CodeObject& object) {
            json.object([&] {
                json.member("name", object.name);
                json.member("use", object.use);
                json.key("images").array(object.images,
                                         [&](const CodeImage& image) { writeImage(json, image, !fatbins.isPlanned); });
            });
        });
    });
}

void writeDeviceCode(JsonWriter& json, const Snapshot& snapshot)
{
    const std::optional<CodeSizes> sizes = codeSizesOf(snapshot);
    const auto writeShares = [&](std::string_view key, const std::vector<CodeShare>& shares) {
        json.key(key).array(shares, [&](const CodeShare& share) { writeShare(json, share); });
    };
    json.object([&] {
        json.key("gpus").array(gpusFor(snapshot.fatbins), [&](Arch gpu) {
            writeSupport(json, supportOf(snapshot.fatbins, gpu), sizes.has_value());
        });
        if (!sizes)
            return;
        json.member("packed", sizes->total.packed);
        json.member("unpacked", sizes->total.unpacked);
        json.member("found_by_scan", sizes->foundByScan.packed);
        json.member("compressible", sizes->compressible);
        writeShares("by_target", sizes->byTarget);
        writeShares("by_object", sizes->byObject);
        writeShares("by_template", codeByTemplate(snapshot));
    });
}

} // namespace cuatlas
