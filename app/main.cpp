#include <kmiso/kmiso.hpp>

int main(int argc, char** argv) {
  return kmiso::run_program(argc, argv, kmiso::built_in_problems());
}
