#include "core/compiler/cache_entry.h"

#include <QCborArray>
#include <QCborValue>

#include <zstd.h>

// CBOR in one zstd frame, whose checksum finds any damage. All text is kept as bytes, since a path need not be UTF-8.

namespace cuatlas {
namespace {

QCborValue cborOf(const std::string& text)
{
    return QByteArray::fromStdString(text);
}

QCborValue cborOf(const std::vector<std::string>& texts)
{
    QCborArray array;
    for (const std::string& text : texts)
        array.append(cborOf(text));
    return array;
}

std::string textIn(const QCborValue& value)
{
    return value.toByteArray().toStdString();
}

std::vector<std::string> textsIn(const QCborValue& value)
{
    const QCborArray array = value.toArray();
    std::vector<std::string> texts;
    texts.reserve(array.size());
    for (const QCborValue text : array)
        texts.push_back(textIn(text));
    return texts;
}

} // namespace

std::string encodeEntry(const StepResult& result)
{
    QCborArray files;
    for (const auto& [name, contents] : result.files)
        files.append(QCborArray{cborOf(name), cborOf(contents)});
    QCborArray commands;
    for (const CommandRecord& it : result.commands)
        commands.append(QCborArray{cborOf(it.arguments), cborOf(it.directory), cborOf(it.output), it.exitCode});
    const QByteArray plain = QCborArray{files, commands, cborOf(result.dependencies)}.toCborValue().toCbor();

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
    QByteArray plain(size <= largest ? qsizetype(size) : 0, Qt::Uninitialized);
    if (plain.isEmpty() || ZSTD_decompress(plain.data(), size, bytes.data(), bytes.size()) != size)
        return std::nullopt;
    const QCborArray entry = QCborValue::fromCbor(plain).toArray();
    if (entry.size() != 3)
        return std::nullopt;
    StepResult result{.dependencies = textsIn(entry[2])};
    const QCborArray files = entry[0].toArray();
    for (const QCborValue file : files)
        result.files[textIn(file[0])] = textIn(file[1]);
    const QCborArray commands = entry[1].toArray();
    for (const QCborValue it : commands)
        result.commands.push_back({textsIn(it[0]), textIn(it[1]), textIn(it[2]), int(it[3].toInteger())});
    return result;
}

} // namespace cuatlas
