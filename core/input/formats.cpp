#include "core/input/formats.h"

#include "core/binary/file_slice.h"
#include "core/build/msbuild_log.h"
#include "core/build/visual_studio_project.h"
#include "core/ptx/ptx.h"
#include "core/reopen/json_reader.h"
#include "core/system/compression.h"
#include "core/system/text_file.h"

namespace cuatlas {
namespace {

struct InputFormat {
    bool (*recognises)(std::string_view text);
    /// Null for a format that is not text.
    TextMapper* fromText = nullptr;
    /// Where it is not null, the format is recognised by a file's first bytes and reads the rest itself.
    FileMapper* fromFile = nullptr;
};

/// The first that recognises an input maps it. What none does is read as a build log.
constexpr InputFormat inputFormats[]{
    {looksLikeJsonReport, mapReportText, mapReportFile},
    {isCompressed, nullptr, mapCompressedReport},
    {isPtx, mapPtxText},
    {isVisualStudioFile, mapVisualStudioFile},
    {isMsBuildLog, mapMsBuildLog},
};

} // namespace

Snapshot mapFile(Job& job, const InputFile& file)
{
    const std::string head = FileSlice(file.path).head(64);
    for (const InputFormat& format : inputFormats)
        if (format.fromFile != nullptr && format.recognises(head))
            return format.fromFile(job, file);
    return mapText(job, file, readTextFile(file.path));
}

Snapshot mapText(Job& job, const InputFile& file, const std::string& text)
{
    for (const InputFormat& format : inputFormats)
        if (format.fromText != nullptr && format.recognises(text))
            return format.fromText(job, file, text);
    return mapLog(job, file, text);
}

} // namespace cuatlas
