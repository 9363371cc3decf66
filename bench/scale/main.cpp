// The scale suite's program.
#include "scale/growth.h"

int main(int argc, char **argv) {
    using namespace bench;
    size_t percent = 100;
    Suite suite;
    suite.detail_columns = growth_columns();
    suite.has_peers = false;
    suite.options.push_back({"percent", "N", "Run at N percent of each case's sizes.",
                             [&](auto &text) { percent = parse_count(text); }});
    for (const auto list :
         {world_growths, mesh_growths, collision_growths, pipeline_growths, index_growths, view_growths})
        for (const Growth &growth : list())
            suite.cases.push_back({growth.name, 0, [growth, &percent] {
                                       return compare_sizes(growth, growth.size * percent / 100);
                                   }});
    return run_suite(suite, argc, argv);
}
