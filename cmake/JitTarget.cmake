# Sets FANJET_JIT_TARGET to the folder of src/jit that generates code for the processor being built
# for. It is empty when there is none, and the engine is then the interpreter alone.

set(fanjet_all_targets x64 arm64)
set(fanjet_x64_processors x86_64 amd64 AMD64)
set(fanjet_x64_capstone CAPSTONE_ARCHITECTURE=CS_ARCH_X86 CAPSTONE_MODE=CS_MODE_64)
set(fanjet_x64_spin_hint pause)
set(fanjet_x64_no_shadow_stack -fcf-protection=none)
set(fanjet_arm64_processors aarch64 arm64)
set(fanjet_arm64_capstone CAPSTONE_ARCHITECTURE=CS_ARCH_ARM64 CAPSTONE_MODE=CS_MODE_ARM)
set(fanjet_arm64_spin_hint yield)
set(fanjet_arm64_no_shadow_stack -mbranch-protection=bti+pac-ret)

set(FANJET_JIT_TARGET "")
foreach(target IN LISTS fanjet_all_targets)
  if(FANJET_JIT AND CMAKE_SYSTEM_PROCESSOR IN_LIST fanjet_${target}_processors)
    set(FANJET_JIT_TARGET ${target})
  endif()
endforeach()

# Removes from a list of sources those that this build has no use for.
function(fanjet_drop_other_targets list_name)
  set(others ${fanjet_all_targets})
  if(FANJET_JIT_TARGET)
    list(REMOVE_ITEM others ${FANJET_JIT_TARGET})
    list(JOIN others "|" others)
    list(FILTER ${list_name} EXCLUDE REGEX "/src/(jit|regexp/native)/(${others})/")
  else()
    list(FILTER ${list_name} EXCLUDE REGEX "/src/(jit|regexp/native)/")
  endif()
  set(${list_name} ${${list_name}} PARENT_SCOPE)
endfunction()
