// Prints each question that the test has written, a tab, and the answer.
#include <cstdio>

#include "checker/transformer.h"

#define SAY(expression) std::printf("%s\t%d\n", #expression, static_cast<int>(expression))

template <typename Map>
void SayAll(const char* name, const Map& map) {
  for (int number = 0; number < 256; ++number) {
    std::printf("%s[%d]\t", name, number);
    try {
      std::printf("%d\n", static_cast<int>(map[static_cast<typename Map::key_type>(number)]));
    } catch (const std::out_of_range& error) {
      std::puts(error.what());
    }
  }
}

using namespace hccl;

int main() {
#include "questions.inc"
}
