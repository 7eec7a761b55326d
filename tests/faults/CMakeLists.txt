# Most tests are a sample of 25 places. all.sh tries every one.

add_executable(inject inject.c system.c)
target_compile_definitions(inject PRIVATE AUDIT_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/audit.js")
target_link_libraries(inject PRIVATE fanjet-engine)
foreach(name malloc calloc realloc free mmap munmap mprotect pthread_create pthread_join)
  target_link_options(inject PRIVATE LINKER:--wrap=${name})
endforeach()

function(add_fault_tests workload)
  foreach(fault IN LISTS ARGN)
    add_script_test(faults/${workload}:${fault} inject ${fault} workloads/${workload}.js 25)
  endforeach()
endfunction()

foreach(workload objects reshaping library source jobs compiler)
  add_fault_tests(${workload} cells interrupt limit stack malloc drought)
endforeach()
# These are short enough to try at every place.
foreach(workload halfway fetching)
  add_script_test(faults/${workload}:cells inject cells workloads/${workload}.js)
endforeach()
if(FANJET_JIT_TARGET)
  add_fault_tests(compiler mprotect no-exec)
endif()
# Under qemu, a child of a process that has had threads cannot start one.
if(FANJET_JIT_TARGET AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  add_fault_tests(hot helper no-thread)
endif()
