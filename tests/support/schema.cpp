#include "support/schema.h"

#include "support/files.h"
#include "support/toolkits.h"

#include <QDir>

#include <stdexcept>

namespace cuatlas::test {

std::string schemaErrors(const std::string& schema, const std::string& document)
{
    const TempFolder folder;
    const Ran ran = run({"/usr/bin/python3", "-W", "ignore", "-m", "jsonschema", "--instance",
                         folder.write("document.json", document), folder.write("schema.json", schema)});
    return ran.status == 0 ? "" : "not valid: " + ran.err.substr(0, 2000);
}

std::string sarifSchema()
{
    const QString path = qEnvironmentVariable("CUATLAS_TEST_SARIF_SCHEMA",
                                              QDir::homePath() + "/.cache/cuatlas-bootstrap/sarif-2.1.0.json");
    if (!QFileInfo::exists(path))
        throw std::runtime_error("there is no " + path.toStdString() + "; packaging/bootstrap test fetches it");
    return contentsOf(path.toStdString());
}

} // namespace cuatlas::test
