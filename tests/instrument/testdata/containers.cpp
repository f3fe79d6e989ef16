// The C++ library's containers, partly in headers and partly compiled without notes.
#include <algorithm>
#include <map>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

#include "scenes.h"

static void containers() {
    std::vector<double> numbers(1 << 18, 1);
    begin();
    CHECK(std::accumulate(numbers.begin(), numbers.end(), 0.0) == numbers.size()); // line: sum
    end("rows", numbers.size());

    std::map<std::string, int> counts;
    begin();
    for (int i = 0; i < 2000; i++)
        counts[std::string(i % 50, 'x').append(std::to_string(i * 37 % 500))]++;
    try {
        counts.at("none");
    } catch (const std::out_of_range &) {
        try {
            numbers.reserve(numbers.max_size());
        } catch (const std::bad_alloc &) {
            end("words", counts.size());
        }
    }
}

MAIN(SCENE(containers))
