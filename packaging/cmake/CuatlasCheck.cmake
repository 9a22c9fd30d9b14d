# cuatlas_check(<target> [BUDGET <file>] [BASELINE <file>] [SARIF <file>] [MANUAL] [OPTIONS <option>...])
#
# Adds the target <target>-cuatlas, which builds <target> and then runs `cuatlas check` on it. It is part of the
# default build unless MANUAL is given. With no BUDGET, the nearest cuatlas.toml from the current source folder up to
# the top-level one applies. Relative paths start at the current source folder, and SARIF's at the current build folder.
#
# The program is the imported target cuatlas::cuatlas where there is one, and else CUATLAS_EXECUTABLE.

include_guard(GLOBAL)

function(cuatlas_check target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "MANUAL" "BUDGET;BASELINE;SARIF" "OPTIONS")
    if(arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
        message(FATAL_ERROR "cuatlas_check: cannot make sense of ${arg_UNPARSED_ARGUMENTS} ${arg_KEYWORDS_MISSING_VALUES}")
    endif()
    if(NOT TARGET ${target})
        message(FATAL_ERROR "cuatlas_check: there is no target ${target}")
    endif()

    if(TARGET cuatlas::cuatlas)
        set(program "$<TARGET_FILE:cuatlas::cuatlas>")
    else()
        find_program(CUATLAS_EXECUTABLE cuatlas REQUIRED)
        set(program "${CUATLAS_EXECUTABLE}")
    endif()

    get_target_property(type ${target} TYPE)
    if(type STREQUAL "OBJECT_LIBRARY")
        set(inputs "$<FILTER:$<TARGET_OBJECTS:${target}>,INCLUDE,\\.cu\\.o$>")
    else()
        set(inputs "$<TARGET_FILE:${target}>")
    endif()

    set(folder "${CMAKE_CURRENT_SOURCE_DIR}")
    while(NOT arg_BUDGET)
        get_filename_component(parent "${folder}" DIRECTORY)
        if(EXISTS "${folder}/cuatlas.toml")
            set(arg_BUDGET "${folder}/cuatlas.toml")
        elseif(folder STREQUAL CMAKE_SOURCE_DIR OR folder STREQUAL parent)
            break()
        endif()
        set(folder "${parent}")
    endwhile()

    # With no file yet, cuatlas looks for one from the top-level folder each time it runs.
    set(options ${arg_OPTIONS})
    if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
        # Such a library's objects share one bank in the program that links them.
        list(APPEND options "$<$<BOOL:$<TARGET_PROPERTY:${target},CUDA_SEPARABLE_COMPILATION>>:--link>")
    endif()
    if(arg_BUDGET)
        get_filename_component(budget "${arg_BUDGET}" ABSOLUTE)
        list(APPEND options --budget "${budget}")
    endif()
    if(arg_BASELINE)
        get_filename_component(baseline "${arg_BASELINE}" ABSOLUTE)
        list(APPEND options --baseline "${baseline}")
    endif()
    if(arg_SARIF)
        get_filename_component(sarif "${arg_SARIF}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
        list(APPEND options --format sarif --output "${sarif}")
    endif()

    # A target of its own, since make would delete what a failed POST_BUILD step has just built.
    set(all ALL)
    if(arg_MANUAL)
        set(all "")
    endif()
    add_custom_target(${target}-cuatlas ${all}
        COMMAND "${program}" check "${inputs}" "${options}"
        WORKING_DIRECTORY "${CMAKE_SOURCE_DIR}"
        COMMENT "Checking the device memory of ${target}"
        COMMAND_EXPAND_LISTS VERBATIM)
    add_dependencies(${target}-cuatlas ${target})
endfunction()
