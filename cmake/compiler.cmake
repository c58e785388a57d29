set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# The hot loops are written as vector code, so -O3 would only lengthen the build.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

# A multiply-add that the compiler fuses on one machine and not on another would change the audio.
# GCC 12's -Wrestrict misfires on string concatenation, and -Wsubobject-linkage in unity builds.
set(badline_cxx_options -ffp-contract=off -fno-semantic-interposition
    -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${badline_cxx_options}>"
                    "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict;-Wno-subobject-linkage>")

if(BADLINE_SANITIZE)
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=${BADLINE_SANITIZE};-fno-sanitize-recover=all>")
  add_link_options(-fsanitize=${BADLINE_SANITIZE})
endif()
