#include <gtest/gtest.h>

#include "kmiso/core/runtime.hpp"

int main(int argc, char** argv) {
  const kmiso::Runtime runtime;
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
