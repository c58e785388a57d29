# For scripts/gpu-check: a `badline` package that holds only the features. It is made of the real
# bindings, Python modules and CPU code, with stand-ins for what needs the other dependencies.
find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

set(python ${root}/python_bindings_stub)
nanobind_add_module(_core NOMINSIZE NB_SUPPRESS_WARNINGS module.cpp stand_ins.cpp
                    ${python}/bindings/features.cpp ${python}/bindings/cuda.cpp
                    ${root}/src/core/features/log_mel.cpp ${root}/src/core/features/spec_augment.cpp)
target_compile_options(nanobind-static PRIVATE -w)
target_include_directories(_core PRIVATE ${root}/src/core)
target_link_libraries(_core PRIVATE ${BADLINE_GPU_CHECK})

set(package ${PROJECT_BINARY_DIR}/package/badline)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
file(WRITE ${package}/__init__.py "")
foreach(module features.py errors.py _checks.py _feature_batch.py _frameworks.py)
  configure_file(${python}/badline/${module} ${package}/${module} COPYONLY)
endforeach()
