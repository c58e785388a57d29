// The CUDA library itself, compiled against the emulator's headers.
#include "../src/features.cu"
