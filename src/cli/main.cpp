#include "cli/command.hpp"

int main(int argc, char** argv) { return badline::cli::run({argv + 1, argv + argc}); }
