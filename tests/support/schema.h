#pragma once

#include <string>

namespace cuatlas::test {

/// What Python's jsonschema finds wrong with the document. Empty where it is valid.
std::string schemaErrors(const std::string& schema, const std::string& document);

/// The text of the SARIF 2.1.0 schema, which packaging/bootstrap fetches for the tests tagged [sarif].
std::string sarifSchema();

} // namespace cuatlas::test
