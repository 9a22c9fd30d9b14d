#include "ui/render/theme.h"

#include <QGuiApplication>
#include <QPalette>

#include <cmath>

namespace cuatlas {

const Theme& Theme::light()
{
    static const Theme theme{.isDark = false,
                             .window = 0xf4f6f9,
                             .surface = 0xffffff,
                             .sunken = 0xe6eaf0,
                             .border = 0xd3d9e2,
                             .text = 0x19212e,
                             .muted = 0x596579,
                             .accent = 0x1c69c4,
                             .fits = 0x0b7f6b,
                             .nearlyFull = 0xa86a00,
                             .over = 0xc9301c};
    return theme;
}

const Theme& Theme::dark()
{
    static const Theme theme{.isDark = true,
                             .window = 0x1b2029,
                             .surface = 0x13171e,
                             .sunken = 0x28303c,
                             .border = 0x343d4b,
                             .text = 0xe6eaf1,
                             .muted = 0x9aa6b8,
                             .accent = 0x62a8f5,
                             .fits = 0x3fc7ab,
                             .nearlyFull = 0xf0b63e,
                             .over = 0xff6f57};
    return theme;
}

const Theme& Theme::current()
{
    return QGuiApplication::palette().window().color().lightnessF() < 0.5F ? dark() : light();
}

QColor Theme::colorOf(Category category) const
{
    switch (category) {
    case Category::ConstantVariable:
        return isDark ? 0x2c6cb8 : 0x2f74c6;
    case Category::GlobalVariable:
        return isDark ? 0x13786a : 0x12826f;
    case Category::ManagedVariable:
        return 0x86cdf0;
    case Category::SharedVariable:
        return isDark ? 0x6a52b5 : 0x7058c0;
    case Category::Parameter:
        return 0xeda93b;
    case Category::LibraryTable:
        return 0xdc96bd;
    case Category::Strings:
        return 0xeadf7a;
    case Category::Compiler:
        return 0x80603f;
    case Category::KernelCode:
        return isDark ? 0x3f6e8c : 0x44779a;
    case Category::FunctionCode:
        return 0xa5cf9a;
    case Category::Reserved:
        return isDark ? 0x566175 : 0xa9b3c2;
    case Category::Padding:
    case Category::Unknown:
        return isDark ? 0x39424f : 0xd5dae2;
    case Category::Free:
        break;
    }
    return mixed(surface, sunken, 0.35F);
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
    return qGray(fill.rgb()) < 135 ? QColor(Qt::white) : Theme::light().text;
}

QColor mixed(const QColor& from, const QColor& to, float share)
{
    return QColor::fromRgbF(std::lerp(from.redF(), to.redF(), share), std::lerp(from.greenF(), to.greenF(), share),
                            std::lerp(from.blueF(), to.blueF(), share));
}

} // namespace cuatlas
