#include "ui/render/theme.h"

#include <QGuiApplication>
#include <QPalette>

#include <cmath>

namespace cuatlas {
namespace {

Theme themeOf(const Palette& of)
{
    return {of.isDark, of.window, of.surface, of.sunken,     of.border, of.text,
            of.muted,  of.accent, of.fits,    of.nearlyFull, of.over};
}

} // namespace

const Theme& Theme::light()
{
    static const Theme theme = themeOf(Palette::light());
    return theme;
}

const Theme& Theme::dark()
{
    static const Theme theme = themeOf(Palette::dark());
    return theme;
}

const Theme& Theme::current()
{
    return QGuiApplication::palette().window().color().lightnessF() < 0.5F ? dark() : light();
}

QColor Theme::colorOf(Fit fit) const
{
    switch (fit) {
    case Fit::Fits:
        return fits;
    case Fit::NearlyFull:
        return nearlyFull;
    case Fit::Over:
        return over;
    case Fit::Unknown:
        break;
    }
    return muted;
}

QColor inkOn(const QColor& fill)
{
    return inkFor(fill.rgb() & RGB_MASK);
}

QColor mixed(const QColor& from, const QColor& to, float share)
{
    return QColor::fromRgbF(std::lerp(from.redF(), to.redF(), share), std::lerp(from.greenF(), to.greenF(), share),
                            std::lerp(from.blueF(), to.blueF(), share));
}

} // namespace cuatlas
