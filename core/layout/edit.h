#pragma once

#include "core/model/region.h"

namespace cuatlas {

/// A change to a variable that is only imagined. Only a __constant__ one can be moved, added or reordered.
struct Edit {
    enum class Kind : std::uint8_t { MoveToGlobal, Remove, Resize, Retype, Add, Reorder };

    Kind kind = Kind::Remove;
    /// Its whole C++ name. The edit holds for every copy, in every module.
    std::string variable;
    /// Where it is declared, to tell variables of one name apart. Empty for any.
    std::string file;
    /// For Resize and Add the new size, and for Retype that of one element.
    Bytes size = 0;
    /// For Retype and Add.
    std::uint32_t alignment = 4;
    std::string type;
    /// For Add and Reorder, the module's name.
    std::string module;
    Space space = Space::Constant;
    /// It lets a move or a removal take every instance of a template, as the real edit would.
    std::string identifier;

    /// "move lut to global memory".
    std::string text() const;
    /// `name` is the variable's whole C++ name.
    bool appliesTo(const std::string& name, const Allocation& candidate) const;
    /// One that is moved or removed is left with a size of 0.
    void change(Allocation& target) const;
};

constexpr Bytes largestImagined = Bytes(1) << 30;

Edit editOf(Edit::Kind kind, const Allocation& variable, Space space = Space::Constant);

/// Its name as the source spells it, without scope or template arguments.
std::string identifierOf(const Allocation& variable);

struct ElementType {
    std::string_view name;
    Bytes size = 0;
    std::uint32_t alignment = 0;
};

/// What a table can be retyped to.
const std::vector<ElementType>& elementTypes();
/// 1 for what is no array; empty where its type is not known.
std::optional<Bytes> elementCount(const Allocation& variable);

} // namespace cuatlas
