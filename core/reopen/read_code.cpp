#include "core/model/known_errors.h"
#include "core/reopen/read_parts.h"
#include "core/saved/json_names.h"

namespace cuatlas {

Failure failureFrom(const Fields& fields)
{
    const auto error = std::ranges::find_if(knownErrors(), [id = fields.need<std::string>("id")](const KnownError& it) {
        return it.id == id && !it.cause.empty();
    });
    if (error == knownErrors().end())
        throw InputError("a failure's \"id\" is not a word that this release knows");
    return {.kind = error->kind,
            .module = fields.get<std::string>("module"),
            .arch = fields.maybe<Arch>("arch"),
            .symbol = fields.get<std::string>("symbol"),
            .callee = fields.get<std::string>("callee"),
            .objects = fields.list<std::string>("objects"),
            .targets = fields.list<std::string>("targets"),
            .size = fields.maybe<Bytes>("size"),
            .limit = fields.maybe<Bytes>("limit"),
            .isRounded = fields.get<bool>("rounded"),
            .isPredicted = fields.get<bool>("predicted"),
            .language = fields.get<Language>("language"),
            .file = fields.get<std::string>("file"),
            .line = fields.get<int>("line"),
            .text = fields.get<std::string>("text")};
}

Fatbins fatbinsFrom(const Fields& fields)
{
    Fatbins fatbins{.file = fields.need<std::string>("file"),
                    .isUnlinked = fields.get<bool>("unlinked"),
                    .isPlanned = fields.get<bool>("planned")};
    fatbins.compressible = fatbins.isPlanned ? 0 : fields.get<Bytes>("compressible");
    for (const JsonValue json : fields.items("objects")) {
        const Fields object(json);
        fatbins.objects.push_back(
            {.name = object.need<std::string>("name"), .use = object.get<CodeObject::Use>("use")});
        for (const JsonValue item : object.items("images")) {
            const Fields image(item);
            fatbins.objects.back().images.push_back({image.need<CodeImage::Kind>("kind"), image.need<Arch>("arch"),
                                                     fatbins.isPlanned ? 0 : image.need<Bytes>("packed"),
                                                     fatbins.isPlanned ? 0 : image.need<Bytes>("unpacked"),
                                                     image.maybe<Bytes>("code")});
        }
    }
    return fatbins;
}

} // namespace cuatlas
