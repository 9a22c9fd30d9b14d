include("${CMAKE_CURRENT_LIST_DIR}/cuatlasTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/CuatlasCheck.cmake")
