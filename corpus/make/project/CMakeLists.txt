cmake_minimum_required(VERSION 3.20)
project(tally C)
set(CMAKE_C_STANDARD 17)

include(CheckCCompilerFlag)
check_c_compiler_flag(-Wshadow TAKES_WARNING)
check_c_compiler_flag(-femulated-tls TAKES_EMULATED_TLS)
find_package(Threads REQUIRED)
string(TOLOWER "${CMAKE_C_COMPILER_ID}" DIALECT)

add_library(counter SHARED tally.c)
set_target_properties(counter PROPERTIES VERSION 1.0.0 C_VISIBILITY_PRESET hidden)

add_executable(tally main.c)
target_link_libraries(tally counter Threads::Threads)
target_compile_definitions(tally PRIVATE
  DIALECT="${DIALECT}"
  TAKES_WARNING=$<BOOL:${TAKES_WARNING}>
  TAKES_EMULATED_TLS=$<BOOL:${TAKES_EMULATED_TLS}>)
