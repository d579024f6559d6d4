cmake_minimum_required(VERSION 3.18)
project(count_gpus C)

add_executable(count_gpus count_gpus.c)
target_link_libraries(count_gpus PRIVATE ${CMAKE_DL_LIBS})

enable_testing()
find_program(GPUFAULT gpufault REQUIRED)

# Any test, on one machine.
add_test(NAME eight_gpus COMMAND ${GPUFAULT} run --gpu h100:count=8 -- $<TARGET_FILE:count_gpus>)
set_tests_properties(eight_gpus PROPERTIES PASS_REGULAR_EXPRESSION "^8 GPUs")

# Every GPU call failed in turn.
add_test(NAME sweep COMMAND ${GPUFAULT} sweep --gpu thor -- $<TARGET_FILE:count_gpus>)

# Scenarios, which find the program through the environment.
add_test(NAME scenarios COMMAND ${GPUFAULT} test --report report ${CMAKE_CURRENT_SOURCE_DIR}/count_gpus.yaml)
set_tests_properties(scenarios PROPERTIES ENVIRONMENT "COUNT_GPUS=$<TARGET_FILE:count_gpus>")
