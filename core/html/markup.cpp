#include "core/html/markup.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/present/diff_words.h"
#include "core/present/palette.h"

#include <QCryptographicHash>
#include <QFile>
#include <QRegularExpression>

#include <libdeflate.h>

#include <ostream>
#include <sstream>

namespace cuatlas {
namespace {

QByteArray resource(const std::string& name)
{
    QFile file(QString::fromStdString(":/" + name));
    if (!file.open(QIODevice::ReadOnly))
        throw std::logic_error("this build lacks its resource " + name);
    return file.readAll();
}

/// The window's own colours, so that the two cannot drift apart.
std::string colorsOf(const Palette& theme)
{
    const auto name = [](Rgb color) { return fmt::format("#{:06x}", color); };
    std::string css = fmt::format(":root{{color-scheme:{};", theme.isDark ? "dark" : "light");
    for (const auto& [variable, color] : {std::pair("window", theme.window),
                                          {"surface", theme.surface},
                                          {"sunken", theme.sunken},
                                          {"border", theme.border},
                                          {"text", theme.text},
                                          {"muted", theme.muted},
                                          {"accent", theme.accent},
                                          {"fits", theme.fits},
                                          {"nearly-full", theme.nearlyFull},
                                          {"over", theme.over},
                                          {"alarm", Palette::light().over},
                                          {"reserved", theme.colorOf(Category::Reserved)}})
        css += fmt::format("--{}:{};", variable, name(color));
    css += "}\n";
    const auto addKind = [&](std::string_view kind, Rgb fill) {
        css += fmt::format("[data-kind=\"{}\"]{{--fill:{};--ink:{}}}\n", kind, name(fill), name(inkFor(fill)));
    };
    for (int index = 0; index <= int(Category::Free); ++index)
        addKind(categoryLabel(Category(index)), theme.colorOf(Category(index)));
    for (const Change change :
         {Change::Grew, Change::Came, Change::Shrank, Change::Went, Change::Changed, Change::Same})
        addKind(changeLabel(change), theme.colorOf(change));
    return css;
}

std::string styleSheet()
{
    std::string css = colorsOf(Palette::light()) + "@media screen and (prefers-color-scheme:dark){\n" +
                      colorsOf(Palette::dark()) + "}\n";
    for (const char* name : {"page", "verdict", "map", "workspace", "overview", "sections", "diff", "media"})
        css += resource(fmt::format("html/style/{}.css", name)).toStdString();
    return css;
}

/// The files are modules for their linters' sake. Joined into one, they need no imports.
QByteArray scriptOf(const std::vector<std::string>& names)
{
    QString script;
    for (const std::string& name : names)
        script += resource("html/script/" + name);
    return script.remove(QRegularExpression("^import [^;]*;\n", QRegularExpression::MultilineOption)).toUtf8();
}

/// zlib streams with spaces between them, for the browser's DecompressionStream. In Base64 no name can end its element.
Html packed(std::string_view data)
{
    constexpr std::size_t pieceSize = 1 << 20;
    // Higher levels save little more for their time.
    constexpr int level = 4;
    std::ostringstream text;
    writeInParallel(text, (data.size() + pieceSize - 1) / pieceSize, [&](std::size_t index) {
        const std::string_view piece = data.substr(index * pieceSize, pieceSize);
        const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
            libdeflate_alloc_compressor(level), &libdeflate_free_compressor);
        if (!compressor)
            throw std::bad_alloc();
        QByteArray compressed(qsizetype(libdeflate_zlib_compress_bound(compressor.get(), piece.size())), '\0');
        compressed.resize(qsizetype(libdeflate_zlib_compress(compressor.get(), piece.data(), piece.size(),
                                                             compressed.data(), compressed.size())));
        return (index == 0 ? "" : " ") + compressed.toBase64().toStdString();
    });
    return {std::move(text).str()};
}

/// In one pass, so that braces in what is filled in mean nothing.
void fill(std::ostream& out, const std::string& name, const std::function<void(std::string_view)>& writeSlot)
{
    const std::string text = resource("html/" + name).toStdString();
    std::string_view rest = text;
    while (contains(rest, "{{")) {
        out << rest.substr(0, rest.find("{{"));
        writeSlot(after(rest, "{{", "}}"));
        rest = after(after(rest, "{{"), "}}");
    }
    out << rest;
}

} // namespace

Html htmlText(std::string_view text)
{
    return {QString::fromStdString(printable(std::string(text))).toHtmlEscaped().toStdString()};
}

Html tableHtml(const std::vector<std::string>& names, const std::vector<std::string>& figures, const Html& rows)
{
    Html headings;
    for (const std::string& name : names)
        headings += html(R"(<th scope="col">{}</th>)", name);
    for (const std::string& figure : figures)
        headings += html(R"(<th scope="col" class="figure">{}</th>)", figure);
    return html(R"(<div class="scroller"><table><thead><tr>{}</tr></thead><tbody>{}</tbody></table></div>)", headings,
                rows);
}

Html paragraphsHtml(const std::vector<std::string>& lines, std::string_view className)
{
    Html paragraphs;
    for (const std::string& line : lines)
        if (!line.empty())
            paragraphs += html(R"(<p class="{}">{}</p>)", className, line);
    return paragraphs;
}

Html sectionHtml(std::string_view id, std::string_view title, const Html& body)
{
    if (body.markup.empty())
        return {};
    return html("<section class=\"part\" id=\"{}\"><h2>{}</h2>\n{}</section>\n", id, title, body);
}

void writePage(std::ostream& out, const Page& page)
{
    const QByteArray script = scriptOf(page.scripts);
    const std::map<std::string_view, Html> frame{
        {"title", htmlText(page.title)},
        {"version", {CUATLAS_VERSION}},
        {"icon", {resource("cuatlas.svg").toBase64().toStdString()}},
        {"style", {styleSheet()}},
        {"script", {script.toStdString()}},
        {"digest", {QCryptographicHash::hash(script, QCryptographicHash::Sha256).toBase64().toStdString()}},
        {"data", packed(page.data)}};
    fill(out, "page.html", [&](std::string_view name) {
        if (name == "body")
            fill(out, page.body, [&](std::string_view slot) { out << page.parts.at(slot).markup; });
        else
            out << frame.at(name).markup;
    });
}

} // namespace cuatlas
