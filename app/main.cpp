#include "app/cli/commands.h"

int main(int argc, char** argv)
{
    return cuatlas::runCommandLine(argc, argv, nullptr);
}
