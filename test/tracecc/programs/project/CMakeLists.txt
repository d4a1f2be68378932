cmake_minimum_required(VERSION 3.13)
project(app C CXX Fortran)
include(CheckCSourceRuns)
include(CheckFunctionExists)
check_c_source_runs("int main(void) { return 0; }" RUNS)
check_function_exists(tprof_caught HAS_RECORDER)
message(STATUS "answers: runs=${RUNS} recorder=${HAS_RECORDER} ${CMAKE_C_COMPILER_ID} "
  "${CMAKE_CXX_COMPILER_ID} ${CMAKE_Fortran_COMPILER_ID} ${CMAKE_C_IMPLICIT_LINK_LIBRARIES}")

add_library(sum SHARED sum.c)
add_executable(app app.c)
target_link_libraries(app sum)
add_executable(greet_cxx greet.cc)
add_executable(greet_fortran greet.f90)
