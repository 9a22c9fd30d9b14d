#include "ui/render/canvas.h"

#include <QBuffer>
#include <QSvgGenerator>

#include <ostream>

namespace cuatlas {
namespace {

void paintOn(QPaintDevice& device, const Painting& painting, const PictureOptions& options, qreal scale)
{
    constexpr qreal margin = 24;
    // Not the desktop's font or its hinting, so that the window and a server make the same picture.
    QFont font("DejaVu Sans");
    font.setPixelSize(14);
    font.setHintingPreference(QFont::PreferNoHinting);
    font.setStyleStrategy(QFont::StyleStrategy(QFont::PreferAntialias | QFont::NoSubpixelAntialias));
    const Theme& theme = options.dark ? Theme::dark() : Theme::light();
    const QRectF whole({}, options.size);

    QPainter painter(&device);
    painter.scale(scale, scale);
    painter.fillRect(whole, theme.surface);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(font);
    painting(painter, whole.adjusted(margin, margin, -margin, -margin), theme);
}

} // namespace

QImage imageOf(const Painting& painting, const PictureOptions& options)
{
    checkPicture(options);
    QImage image(options.size * options.scale, QImage::Format_RGB32);
    if (image.isNull())
        throw std::runtime_error("there is too little memory for a picture of that size");
    // A new image takes the screen's resolution, which a PNG file records.
    constexpr int dotsPerMeter = 3780;
    image.setDotsPerMeterX(dotsPerMeter);
    image.setDotsPerMeterY(dotsPerMeter);
    image.fill((options.dark ? Theme::dark() : Theme::light()).surface);
    paintOn(image, painting, options, options.scale);
    return image;
}

void writePng(std::ostream& out, const Painting& painting, const PictureOptions& options)
{
    QBuffer png;
    if (!imageOf(painting, options).save(&png, "PNG"))
        throw std::runtime_error("the picture cannot be encoded as a PNG");
    out.write(png.data().data(), png.size());
}

void writeSvg(std::ostream& out, const Painting& painting, const PictureOptions& options, const std::string& title)
{
    checkPicture(options);
    QBuffer svg;
    QSvgGenerator generator;
    generator.setOutputDevice(&svg);
    generator.setResolution(96);
    generator.setSize(options.size * options.scale);
    generator.setViewBox(QRect({}, options.size));
    generator.setTitle("@title@");
    generator.setDescription("A memory map by cuatlas");
    paintOn(generator, painting, options, 1);

    // Only later releases of Qt escape the title. Verdana is as wide as DejaVu Sans, for viewers that lack that.
    QByteArray text = svg.data();
    text.replace("font-family=\"DejaVu Sans\"", "font-family=\"DejaVu Sans, Verdana, sans-serif\"");
    text.replace("<title>@title@", "<title>" + drawable(qs(title)).toHtmlEscaped().toUtf8());
    out.write(text.data(), text.size());
}

QRectF takeTop(QRectF& rest, qreal height, qreal gap)
{
    const QRectF part(rest.topLeft(), QSizeF(rest.width(), height));
    rest.setTop(part.bottom() + gap);
    return part;
}

QRectF takeBottom(QRectF& rest, qreal height, qreal gap)
{
    const QRectF part(rest.left(), rest.bottom() - height, rest.width(), height);
    rest.setBottom(part.top() - gap);
    return part;
}

QRectF takeLeft(QRectF& rest, qreal width, qreal gap)
{
    const QRectF part(rest.topLeft(), QSizeF(width, rest.height()));
    rest.setLeft(part.right() + gap);
    return part;
}

} // namespace cuatlas
