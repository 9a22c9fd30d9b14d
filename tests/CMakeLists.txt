find_package(Catch2 REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Test)

# Optimising the tests themselves takes longer than it saves.
add_library(cuatlas_test_options INTERFACE)
target_compile_options(cuatlas_test_options INTERFACE -O0)
# GCC 13 takes each lookup by a temporary name for a reference to that name.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    target_compile_options(cuatlas_test_options INTERFACE -Wno-dangling-reference)
endif()
target_compile_definitions(cuatlas_test_options INTERFACE CUATLAS_CATCH_VERSION=${Catch2_VERSION_MAJOR})
target_link_libraries(cuatlas_test_options INTERFACE Catch2::Catch2 nlohmann_json::nlohmann_json Qt6::Core)
set(catch "${CMAKE_CURRENT_SOURCE_DIR}/support/catch.h")
cuatlas_header_set(test USES cuatlas_test_options HEADERS "${catch}" <QCoreApplication> <nlohmann/json.hpp> <random>)
cuatlas_header_set(ui_test USES cuatlas_test_options Qt6::Charts Qt6::Test HEADERS "${catch}" <QtWidgets> <QTest>)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(cuatlas_test_support STATIC ${support_sources})
set_source_files_properties(support/default_main.cpp support/session.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(support/session.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
target_include_directories(cuatlas_test_support PUBLIC .)
target_link_libraries(cuatlas_test_support PUBLIC cuatlas_model Qt6::Core PRIVATE cuatlas_test_options)
cuatlas_use_headers(cuatlas_test_support test)
target_compile_definitions(cuatlas_test_support PUBLIC
    CUATLAS_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    CUATLAS_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

set(CUATLAS_TEST_SPEC "" CACHE STRING "Which Catch2 tests ctest runs; ~[toolkit] leaves out those that need nvcc")

# One ctest test for each *_test.cpp, so that no core waits for a long program, and one for any cases elsewhere.
function(cuatlas_shards name)
    set(command test-${name} --filenames-as-tags)
    if(Catch2_VERSION_MAJOR GREATER_EQUAL 3)
        list(APPEND command --allow-running-no-tests)
    endif()
    list(FILTER ARGN INCLUDE REGEX "_test\\.cpp$")
    list(TRANSFORM ARGN REPLACE "^.*/|\\.cpp$" "" OUTPUT_VARIABLE files)
    list(REMOVE_DUPLICATES files)
    set(others "")
    foreach(file IN LISTS files)
        add_test(NAME ${name}/${file} COMMAND ${command} "[#${file}]${CUATLAS_TEST_SPEC}")
        string(APPEND others "~[#${file}]")
    endforeach()
    add_test(NAME ${name} COMMAND ${command} "${others}${CUATLAS_TEST_SPEC}")
    add_test(NAME quick/${name} CONFIGURATIONS Quick COMMAND ${command} "~[toolkit]~[cuobjdump]~[releases]~[ssh]~[sarif]~[heavy]")
endfunction()

# cuatlas_test(NAME FOLDER target...) makes the Catch2 program test-NAME from the sources under FOLDER.
function(cuatlas_test name folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp")
    add_executable(test-${name} ${sources})
    set_target_properties(test-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
    target_link_libraries(test-${name} PRIVATE cuatlas_test_options cuatlas_test_support ${ARGN})
    cuatlas_use_headers(test-${name} test)
    cuatlas_shards(${name} ${sources})
endfunction()

cuatlas_test(pipeline pipeline cuatlas_cure cuatlas_source cuatlas_report cuatlas_saved PkgConfig::zstd)
cuatlas_test(core core cuatlas_budget cuatlas_present cuatlas_log cuatlas_ptx cuatlas_build)
add_subdirectory(fuzz)
cuatlas_test(robust robust cuatlas_fuzz_targets cuatlas_binary cuatlas_log cuatlas_ptx cuatlas_pipeline cuatlas_report
    cuatlas_reopen)
add_subdirectory(probe)
cuatlas_test(ui ui cuatlas_stand_in cuatlas_widgets Qt6::Test)
cuatlas_use_headers(test-ui ui_test)
target_sources(test-ui PRIVATE robust/tsan_clone.cpp)
add_dependencies(test-ui cuatlas)
cuatlas_test(app app)
add_dependencies(test-app product)
cuatlas_test(builds builds)
add_dependencies(test-builds cuatlas)

add_custom_target(benchmarks)
add_dependencies(benchmarks cuatlas)

# cuatlas_benchmark(NAME target...) makes the program benchmark-NAME from benchmark/NAME.cpp.
function(cuatlas_benchmark name)
    add_executable(benchmark-${name} benchmark/${name}.cpp)
    set_target_properties(benchmark-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
    target_link_libraries(benchmark-${name} PRIVATE ${ARGN})
    add_dependencies(benchmarks benchmark-${name})
endfunction()

add_library(cuatlas_measure STATIC benchmark/measure.cpp)
target_include_directories(cuatlas_measure PUBLIC .)
target_link_libraries(cuatlas_measure PUBLIC cuatlas_model)

cuatlas_benchmark(live cuatlas_test_support cuatlas_build)
cuatlas_benchmark(build cuatlas_test_support cuatlas_measure)
cuatlas_benchmark(growth cuatlas_test_support cuatlas_measure)
cuatlas_benchmark(exports cuatlas_render cuatlas_system cuatlas_measure)
cuatlas_benchmark(window cuatlas_widgets Qt6::Test)
target_include_directories(benchmark-window PRIVATE .)
cuatlas_use_headers(benchmark-window widgets)
cuatlas_benchmark(libraries cuatlas_binary cuatlas_measure Threads::Threads)
cuatlas_stand_alone(benchmark-libraries)

# The HTML report in Chromium and Firefox. packaging/bootstrap installs those and the packages of tests/html.
if(NOT CUATLAS_TEST_SPEC MATCHES "~\\[browser\\]")
    file(GLOB page_tests CONFIGURE_DEPENDS html/*.test.js)
    add_test(NAME html COMMAND node --test ${page_tests})
    set_tests_properties(html PROPERTIES ENVIRONMENT "CUATLAS=$<TARGET_FILE:cuatlas>;CUATLAS_TEST_SPEC=${CUATLAS_TEST_SPEC}")
endif()
