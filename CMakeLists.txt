cmake_minimum_required(VERSION 3.21)

file(STRINGS include/fanjet.h version REGEX "^#define FJ_VERSION_")
string(REGEX MATCHALL "[0-9]+" version "${version}")
list(JOIN version . version)
project(fanjet VERSION ${version} LANGUAGES C
        DESCRIPTION "Small JavaScript engine with an optimizing compiler")

option(FANJET_WERROR "Treat compiler warnings as errors" OFF)
option(FANJET_JIT "Build the optimizing compiler, if it has a target for this processor" ON)
option(FANJET_SHELL "Build the fanjet command" ${PROJECT_IS_TOP_LEVEL})
option(FANJET_INSTALL "Add the rules for installing and packaging" ${PROJECT_IS_TOP_LEVEL})
option(FANJET_TESTS "Register the tests with CTest" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release or Debug" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_C_FLAGS_DEBUG "-O1 -g")
set(CMAKE_C_EXTENSIONS ON)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
# A parent project that names no build type still gets a fast engine.
add_compile_options("$<$<CONFIG:>:-O2;-DNDEBUG>")

# Cells are viewed through several struct types, and JavaScript rounds after every operation.
add_compile_options(-fno-strict-aliasing -ffp-contract=off -fno-math-errno)
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wundef
                    -Wno-unused-parameter -Wno-missing-field-initializers)
if(FANJET_WERROR)
  add_compile_options(-Werror)
endif()
add_compile_definitions(_GNU_SOURCE)

include(cmake/JitTarget.cmake)
include(cmake/Dependencies.cmake)

file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS src/*.c)
fanjet_drop_other_targets(engine_sources)
add_library(fanjet-objects OBJECT ${engine_sources})
set_target_properties(fanjet-objects PROPERTIES POSITION_INDEPENDENT_CODE ON
                      C_VISIBILITY_PRESET hidden INTERPROCEDURAL_OPTIMIZATION OFF)
target_compile_options(fanjet-objects PRIVATE -fno-semantic-interposition)
target_include_directories(fanjet-objects PUBLIC include src)
target_compile_definitions(fanjet-objects PUBLIC FANJET_JIT=$<BOOL:${FANJET_JIT_TARGET}>)
target_link_libraries(fanjet-objects PUBLIC fanjet::dependencies)
set_source_files_properties(src/builtins/atomics.c PROPERTIES COMPILE_DEFINITIONS
  SPIN_HINT="${fanjet_${FANJET_JIT_TARGET}_spin_hint}")

# Leaving compiled code skips or changes return addresses, which a shadow stack forbids. Some
# compilers mark every object as fit for one, and the linker keeps that mark only if all have it.
if(FANJET_JIT_TARGET)
  set_source_files_properties(src/jit/${FANJET_JIT_TARGET}/stubs.c PROPERTIES COMPILE_OPTIONS
    ${fanjet_${FANJET_JIT_TARGET}_no_shadow_stack})
endif()

# Left to itself, gcc merges the interpreter's indirect jumps and copies arguments with memcpy.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  set_source_files_properties(src/interp/interpreter.c PROPERTIES COMPILE_OPTIONS
    "-fno-gcse;-fno-crossjumping;-fno-tree-loop-distribute-patterns;-fno-tree-slp-vectorize")
endif()

# For the command and the tests, which see more than fanjet.h.
add_library(fanjet-engine STATIC EXCLUDE_FROM_ALL)
target_link_libraries(fanjet-engine PUBLIC fanjet-objects)

include(cmake/Libraries.cmake)

if(FANJET_SHELL)
  add_subdirectory(shell)
endif()
if(FANJET_INSTALL)
  include(cmake/Install.cmake)
endif()
if(FANJET_TESTS AND FANJET_SHELL)
  enable_testing()
  add_subdirectory(tests)
endif()
