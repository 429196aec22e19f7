// Studies, plans and their statistics, with made-up results and no simulation.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <cmath>

#include "hw/base/random.h"
#include "tb/io/names.h"
#include "tb/output/sweep/analysis/choice.h"
#include "tb/output/sweep/analysis/finding.h"
#include "tb/output/sweep/study/study_file.h"
#include "tb/tests/support/scratch.h"

namespace nandscope::tb {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

Study study_of(const std::string& text) { return load_study(Scratch::write("s.toml", text)); }

Study varying(const std::vector<std::string>& arguments) {
  Study study;
  for (const std::string& argument : arguments) study.vary(argument);
  return study;
}

/// Points with these IOPS. A negative one fails.
Outcome with_iops(const Plan& plan, const std::vector<double>& values) {
  Outcome outcome(plan);
  for (const double iops : values) {
    iops < 0 ? outcome.add_failure("lost")
             : outcome.add({{"notes", Json::array()}, {"host", {{"iops", iops}}}});
  }
  return outcome;
}

TEST(Vary, TakesListsRangesAndValuesThatAreLists) {
  const auto values = [](const std::string& argument) {
    return names_of(varying({argument}).axes[1].values);
  };
  EXPECT_THAT(values("bus.rate = 400, 800,"), ElementsAre("400", "800"));
  EXPECT_THAT(values("drive.dies=1..3,8"), ElementsAre("1", "2", "3", "8"));
  EXPECT_THAT(values("nand.t_read=[1us,2us,3us],4us"), ElementsAre("[1us,2us,3us]", "4us"));
  EXPECT_THAT(values("config=../a.toml"), ElementsAre("../a.toml"));
  EXPECT_THAT(refusal([&] { values("drive.dies=8..1"); }), HasSubstr("must rise"));
  EXPECT_THAT(refusal([&] { values("drive.dies=0..99999999999"); }), HasSubstr("100000"));
}

TEST(Plans, HoldEachCombinationOnceWithTheLastAxisFastest) {
  Random random(7);
  for (int trial = 0; trial < 10; ++trial) {
    const std::size_t ways = 1 + random.below(3), dies = 1 + random.below(3), seeds = 1 + random.below(3);
    Study study = varying({"drive.ways=1.." + std::to_string(ways), "drive.dies=1.." + std::to_string(dies)});
    study.seeds = seeds;
    const Plan plan(study);
    ASSERT_EQ(plan.points(), ways * dies * seeds);
    std::set<std::string> ids;
    for (std::size_t point = 0; point < plan.points(); ++point) {
      const Config config = plan.config(point);
      EXPECT_EQ(config.hardware.geometry.ways, 1 + point / seeds / dies);
      EXPECT_EQ(config.hardware.geometry.dies, 1 + point / seeds % dies);
      EXPECT_EQ(config.workload.seed, 1 + point % seeds);
      ids.insert(plan.id(point));
    }
    EXPECT_EQ(ids.size(), plan.points());
  }
}

TEST(Plans, ApplyKeysFromTheGeneralToTheParticular) {
  const Scratch scratch;
  Study study = study_of(R"(
    config = "busy"
    seeds = 2
    set = { bus.rate = 100, drive.ways = 1, drive.dies = 1, drive.planes = 1 }
    [[workload]]
    name = "w"
    drive = { ways = 2, dies = 2, planes = 2 }
    stream.own.seed = 50
    [[axis]]
    key = "drive.planes"
    values = [4]
    [[axis]]
    name = "policy"
    value = [{ name = "p", drive = { dies = 3, planes = 3, channels = 3 } }]
  )");
  study.set("drive.channels=5");
  const Config config = Plan(study).config(1);
  const hw::Geometry& drive = config.hardware.geometry;
  EXPECT_THAT((std::vector{config.host.queue_depth, config.hardware.bus.rate, drive.ways, drive.dies,
                           drive.planes, drive.channels}),
              ElementsAre(1024, 100, 2, 3, 4, 5));
  EXPECT_EQ(streams_of(config)[0].workload.seed, 51);
}

TEST(Plans, AdvanceEveryStreamsSeedOnce) {
  Study study;
  study.seeds = 2;
  for (const char* setting : {"workload.seed=1", "stream.a.seed=1", "stream.b.seed=5", "stream.c.reads=0"})
    study.set(setting);
  std::vector<std::uint64_t> seeds;
  for (const StreamOptions& stream : streams_of(Plan(study).config(1))) seeds.push_back(stream.workload.seed);
  EXPECT_THAT(seeds, ElementsAre(2, 6, 2));
}

TEST(Studies, TheBundledOnesAreValidFromAnyFolder) {
  const Scratch scratch;
  ASSERT_FALSE(studies().empty());
  for (const EmbeddedFile& file : studies()) {
    const Plan plan(load_study(std::string(file.stem())));
    EXPECT_GT(plan.points(), 1) << file.name;
  }
}

TEST(Studies, TheManualsExampleIsValidAndFindsItsTraceBesideIt) {
  const Scratch scratch;
  const std::string manual = contents(NANDSCOPE_SOURCE_DIR "/docs/sweeps.md");
  const std::size_t begin = manual.find("```toml") + 7;
  std::filesystem::create_directory("far");
  Scratch::write("far/s.toml", manual.substr(begin, manual.find("```", begin) - begin));
  Scratch::write("far/disk.csv", "128166372003061629,hm,0,Read,4096,4096,100\n");
  EXPECT_EQ(Plan(load_study("far/s.toml")).points(), 2 * 3 * 2 * 3);
}

TEST(Studies, TheCommandLineNarrowsTheirAxes) {
  Study study = load_study("ics");
  study.vary("workload=OLTP,boot");
  study.vary("dies=1,16");
  study.set("bus.rate=1200");
  const Plan plan(study);
  EXPECT_EQ(plan.points(), 2 * 2 * 4);
  EXPECT_EQ(plan.label(15), "workload=boot, dies=16, MT/s=1200, scheme=pcs");
}

TEST(Studies, MistakesAreNamedWithTheirPlace) {
  const Scratch scratch;
  const std::string axis = "[[axis]]\nkey = 'bus.rate'\nvalues = [400, 800]\n";
  const std::pair<std::string, const char*> cases[] = {
      {"seed = 3", "'seeds'"},
      {"metrics = ['iop']", "'iops'"},
      {"axis = 3", "[[axis]]"},
      {"[set]\nbus.rat = 3", "s.toml:2: unknown key"},
      {"\n[[workload]]\ngroup = 'g'", "s.toml:2: name"},
      {"[[workload]]\nname = 'a'\nworkload.size = 'big'", "s.toml:3: workload.size"},
      {"[[workload]]\nname = 'a'\n[[workload]]\nname = 'a'", "'a' twice"},
      {"[[workload]]\nname = 'a'\nfile = 'absent.csv'", "cannot read absent.csv"},
      {"[[axis]]\nkey = 'bus.rate'", "no values"},
      {"[[axis]]\nname = 'rate'\nvalues = [1]", "key ="},
      {axis + "baseline = 666", "400, 800"},
      {axis + axis, "s.toml:4: bus.rate is an axis already"},
      {axis + "[[figure]]\ntitle = 't'\nx = 'rate'", "s.toml:4: unknown axis"},
      {axis + "[[figure]]\ntitle = 't'\nx = 'workload'\nat = { bus.rate = 5 }", "400, 800"},
      {"seeds = 100001", "over 100,000 points"},
  };
  for (const auto& each : cases)
    EXPECT_THAT(refusal([&] { Plan(study_of(each.first)); }), HasSubstr(each.second)) << each.first;
}

TEST(Estimates, MatchTheTablesOfStudentsT) {
  EXPECT_EQ(estimate({5}).margin, 0);
  EXPECT_NEAR(estimate({1, 3}).margin, 12.706, 0.001);  // The standard error is 1.
  const Estimate five = estimate({1, 2, 3, 4, 5});
  EXPECT_DOUBLE_EQ(five.mean, 3);
  EXPECT_NEAR(five.margin, 2.776 * std::sqrt(2.5 / 5), 0.001);
}

TEST(Outcomes, PairEachSeedWithItsOwnBaseline) {
  Study study = varying({"bus.rate=400,800"});
  study.seeds = 2;
  study.set_baseline({"bus.rate=800"});
  const Plan plan(study);
  const Estimate slow = with_iops(plan, {50, 200, 100, 400}).measure({0}, metric_called("iops"), true);
  EXPECT_DOUBLE_EQ(slow.mean, 0.5);
  EXPECT_EQ(slow.margin, 0);
}

TEST(Outcomes, AnAxisIsInertOnlyIfItChangesNothingAnywhere) {
  const Plan plan(varying({"drive.ways=1,2", "drive.dies=1,2"}));
  EXPECT_TRUE(with_iops(plan, {1, 1, 2, 2}).is_inert(2));
  EXPECT_FALSE(with_iops(plan, {1, 1, 2, 2}).is_inert(1));
  EXPECT_FALSE(with_iops(plan, {1, 1, 2, 3}).is_inert(2));
  EXPECT_FALSE(with_iops(plan, {-1, -1, -1, -1}).is_inert(2));
}

TEST(Panels, AverageRatiosWithinEachGroupAndNeverOverAGap) {
  const Scratch scratch;
  const Plan plan(study_of(R"(
    workload = [{ name = "a", group = "G" }, { name = "c", group = "H" }, { name = "b", group = "G" }]
    axis = [{ name = "dies", key = "drive.dies", values = [1, 2] },
            { name = "scheme", key = "controller.scheme", values = ["dcs", "ics"], baseline = "dcs" }]
  )"));
  const Outcome outcome = with_iops(plan, {100, 90, 100, 80, 10, 5, 10, -1, 1000, 700, 1000, 400});
  const auto ics = [](const Panel& panel) {
    std::vector<double> means;
    for (const Estimate& value : panel.values[1]) means.push_back(std::round(100 * value.mean));
    return means;
  };
  const std::vector<Panel> by_workload =
      panels_of({"", "workload", "scheme", {}, true, {{"dies", "1"}}}, outcome);
  ASSERT_EQ(by_workload.size(), 2);
  EXPECT_EQ(by_workload[0].title() + ", " + by_workload[0].scope,
            "G: IOPS relative to scheme=dcs, at dies=1");
  EXPECT_THAT(by_workload[0].xs, ElementsAre("a", "b", "average"));
  EXPECT_THAT(ics(by_workload[0]), ElementsAre(90, 70, 80));

  const std::vector<Panel> by_dies = panels_of({"", "dies", "scheme"}, outcome);
  EXPECT_EQ(by_dies[0].scope, "mean over workload");
  EXPECT_THAT(ics(by_dies[0]), ElementsAre(80, 60));
  EXPECT_THAT(ics(by_dies[1]), ElementsAre(50, testing::IsNan()));

  const Figure nowhere{"", "workload", "scheme", {}, true, {{"dies", "1"}, {"drive.dies", "2"}}};
  EXPECT_THAT(panels_of(nowhere, outcome), testing::IsEmpty());
}

TEST(Panels, OfTheChosenGroupsJoinInOneTable) {
  const Scratch scratch;
  const std::string workloads = R"(
    workload = [{ name = "a", group = "G" }, { name = "b", group = "H" }, { name = "c", group = "I" }]
    [[figure]]
    title = "T"
    x = "workload"
  )";
  const Plan plan(study_of(workloads + R"(group = ["g", "I"]
    metric = ["iops", "waf"]
    style = "table")"));
  const Figure& figure = plan.study().figures[0];
  EXPECT_EQ(figure.style, Figure::Style::table);
  EXPECT_EQ(joined(panels_of(figure, with_iops(plan, {1, 2, 3}))),
            (TextRows{{"workload", "IOPS", "write amplification"}, {"a", "1", "-"}, {"c", "3", "-"}}));
  EXPECT_THROW(study_of(workloads + "group = 'J'"), InputError);
  EXPECT_THROW(study_of(workloads + "style = 'pie'"), InputError);
}

TEST(Panels, FollowAKeyToItsNewValuesButEndWithTheirNamedValue) {
  const Scratch scratch;
  const auto panels = [](const std::string& argument) {
    Study study = study_of(R"(
      axis = [{ name = "load", value = [{ name = "light" }, { name = "heavy" }] },
              { name = "dies", key = "drive.dies", values = [1, 2] }]
      figure = [{ title = "T", x = "workload", at = { load = "light", dies = 1 } }]
    )");
    study.vary(argument);
    const Plan plan(study);
    return panels_of(plan.study().figures[0], with_iops(plan, {1, 2})).size();
  };
  EXPECT_EQ(panels("dies=4"), 1);
  EXPECT_EQ(panels("load=light"), 1);
  EXPECT_EQ(panels("load=heavy"), 0);
}

TEST(Panels, SortQuantitiesAndKeepNamesInTheirOrder) {
  const auto xs = [](const std::string& argument) {
    const Plan plan(varying({argument}));
    const Panel panel = panels_of({"", plan.study().axes[1].name}, with_iops(plan, {1, 2, 3}))[0];
    std::string text;
    for (std::size_t i = 0; i < 3; ++i)
      text += panel.xs[i] + ':' + panel.metric.text(panel.values[0][i].mean) + ' ';
    return text;
  };
  EXPECT_EQ(xs("bus.rate=800,1200,400"), "400:3 800:1 1200:2 ");
  EXPECT_EQ(xs("nand.t_erase=1ms,900us,2s"), "900us:2 1ms:1 2s:3 ");
  EXPECT_EQ(xs("workload.size=1M,512B,4k"), "512B:2 4k:3 1M:1 ");
  EXPECT_EQ(xs("controller.scheme=wocs,dcs,ics"), "wocs:1 dcs:2 ics:3 ");
}

TEST(Choices, AreTheBestWithinTheLimitsAndNeverAFailedPoint) {
  const auto verdict = [](const std::vector<std::string>& limits, const std::string& best) {
    Study study = varying({"drive.ways=1..5"});
    study.set_goal(limits, best);
    const Plan plan(study);
    return choices(with_iops(plan, {200, -1, 400, 100, 400})).at(0).verdict;
  };
  EXPECT_EQ(verdict({}, "iops"), "Best of 5: drive.ways=3, with IOPS 400. As good: 1 more.");
  EXPECT_EQ(verdict({"iops<400"}, ""), "Best of the 2 of 5 with iops<400: drive.ways=1, with IOPS 200.");
  EXPECT_THAT(verdict({"iops>=0.2k"}, "min:iops"), HasSubstr("drive.ways=1"));
  EXPECT_EQ(verdict({"iops>1k", "iops=100", "P99.9<1ms"}, ""),
            "None of 5 meets the limits: the nearest to iops>1k is 400; iops=100 holds for 1; p99.9 latency "
            "was not measured.");
}

TEST(Limits, TakeTheUnitsOfKeysAndResults) {
  const std::pair<const char*, double> cases[] = {{"capacity<=3.5TB", 3.5e12},
                                                  {"capacity<1TiB", 0x1p40},
                                                  {"power<5W", 5},
                                                  {"power<800 mW", 0.8},
                                                  {"power<5", 5},
                                                  {"power_cap.reserved_w<2W", 2},
                                                  {"energy<1.5J", 1500},
                                                  {"energy_mj.read<20mJ", 20},
                                                  {"mb_per_s>=3GB/s", 3000},
                                                  {"mb_per_s>3k", 3000},
                                                  {"streams.log.mb_per_s>1MiB/s", 1.048576},
                                                  {"iops>=1.5M IOPS", 1.5e6},
                                                  {"bus_data>80%", 0.8},
                                                  {"host.bytes_read>1KiB", 1024},
                                                  {"a:b=c: p99 < 1ms", 1000}};
  for (const auto& [text, bound] : cases) EXPECT_DOUBLE_EQ(Limit(text).bound, bound) << text;
  EXPECT_FALSE(Limit("capacity<=3.5TB").admits(3.84e12));
  EXPECT_EQ(Limit("a:b=c: p99 < 1ms").load, "a:b=c");
  EXPECT_THAT(refusal([] { Limit("power<5ms"); }), HasSubstr("such as 5W"));
  EXPECT_THAT(refusal([] { Limit("mb_per_s>3GB"); }), HasSubstr("such as 600MB/s"));
}

/// Two loads on each of several designs, which have as many dies as ways.
class Sizing : public testing::Test {
 protected:
  std::vector<Choice> choose(const std::vector<double>& reads, const std::vector<double>& writes,
                             const std::vector<std::string>& limits, const std::string& best = "") {
    Study study = study_of("workload = [{ name = 'reads' }, { name = 'writes.fio' }]");
    study.vary("drive.ways=1.." + std::to_string(reads.size()));
    study.set_goal(limits, best);
    const Plan plan(study);
    Outcome outcome(plan);
    for (const std::vector<double>& load : {reads, writes}) {
      for (std::size_t i = 0; i < load.size(); ++i) {
        load[i] < 0 ? outcome.add_failure("lost")
                    : outcome.add({{"notes", Json::array()},
                                   {"total_dies", i + 1},
                                   {"host", {{"iops", load[i]}}},
                                   {"steady_state", {{"verdict", load[i] == 666 ? "fresh" : "steady"}}}});
      }
    }
    meets = meets_limits(outcome);
    return choices(outcome);
  }

  Scratch scratch;
  std::vector<bool> meets;
};

TEST_F(Sizing, NamesOneDesignOnceALimitNamesALoad) {
  const auto verdict = [this](const std::vector<std::string>& limits, const std::string& best = "") {
    return choose({100, 300, 300, 900}, {90, 10, 60, 50}, limits, best).at(0).verdict;
  };
  EXPECT_EQ(
      verdict({"reads:iops>=200", "writes:iops>=50"}),
      "Best of the 2 of 4 designs with reads:iops>=200 and writes:iops>=50: drive.ways=3, with total dies 3, "
      "IOPS under reads 300, IOPS under writes.fio 60.");
  EXPECT_THAT(meets, ElementsAre(false, false, true, true, false, false, true, true));
  EXPECT_THAT(verdict({"iops>=50"}, "reads:iops"), HasSubstr("3 of 4 designs with iops>=50: drive.ways=4"));
  EXPECT_THAT(verdict({"reads:iops>=200"}, "iops"), HasSubstr("drive.ways=3, with IOPS 60"));  // Its worst.
  EXPECT_THAT(verdict({}, "writes:min:iops"), HasSubstr("drive.ways=2"));
  EXPECT_EQ(verdict({"reads:iops>500", "writes:iops>55"}),
            "None of 4 designs meets the limits: reads:iops>500 holds for 1; writes:iops>55 holds for 2.");
  EXPECT_THAT(refusal([&] { verdict({"raeds:iops>1"}); }), HasSubstr("Did you mean 'reads'?"));
  EXPECT_EQ(choose({100, 300}, {90, 10}, {"iops>=50"}).size(), 2);
  EXPECT_THAT(choose({1}, {666}, {"writes:iops>1"})[0].verdict,
              HasSubstr("under writes.fio is fresh, not steady"));
}

TEST_F(Sizing, AgreesWithASearchOfEveryDesign) {
  Random random(11);
  for (int trial = 0; trial < 20; ++trial) {
    std::vector<double> reads(5), writes(5);
    for (double& iops : reads) iops = static_cast<double>(random.below(10)) - 1;  // Some fail.
    for (double& iops : writes) iops = static_cast<double>(random.below(10)) - 1;
    CellList expected;
    for (std::size_t i = 5; i-- > 0;) {
      if (reads[i] >= 4 && writes[i] >= 0 && writes[i] < 6) expected = {i, 5 + i};
    }
    EXPECT_EQ(choose(reads, writes, {"reads:iops>=4", "writes:iops<6"}).at(0).best, expected);
  }
}

TEST(Plans, KeepConditionsApartFromDesigns) {
  const Scratch scratch;
  const Plan plan(study_of(R"(axis = [
    { key = "drive.dies", values = [1, 2] },
    { name = "load", condition = true, value = [{ name = "light" }, { name = "heavy" }] },
    { key = "bus.rate", values = [400, 800] }])"));
  EXPECT_THAT(plan.loads(), ElementsAre(CellList{0, 1, 4, 5}, CellList{2, 3, 6, 7}));
  EXPECT_THAT(plan.designs(), ElementsAre(CellList{0, 2}, CellList{1, 3}, CellList{4, 6}, CellList{5, 7}));
  EXPECT_EQ(plan.load_name(6), "heavy");
}

TEST(Findings, FollowTheNumbersTheirDirectionAndTheirIntervals) {
  const auto finding = [](const std::vector<double>& iops, std::uint64_t seeds,
                          bool lower_is_better = false) {
    Study study = varying({"drive.dies=1,2", "controller.scheme=wocs,ics,sca"});
    study.seeds = seeds;
    study.set_baseline({"controller.scheme=wocs"});
    const Plan plan(study);
    Panel panel = panels_of({"", "drive.dies", "controller.scheme"}, with_iops(plan, iops)).at(0);
    if (lower_is_better) panel.metric.better = Metric::Better::less;
    return finding_of(panel);
  };
  EXPECT_EQ(
      finding({100, 110, 90, 200, 260, 200}, 1),
      "On average over drive.dies, ics is best, at 120.0%; wocs is next, at 100.0%; sca is worst, at 95.0%. "
      "Furthest from the baseline is ics at drive.dies=2, with 130.0%.");
  EXPECT_THAT(finding({100, 110, 90, 200, 260, 200}, 1, true), HasSubstr("sca is best"));
  EXPECT_THAT(finding({100, 100, 90, 200, 200, 180}, 1), HasSubstr("wocs and ics are best"));
  EXPECT_EQ(finding({5, 5, 5, 7, 7, 7}, 1), "On average over drive.dies, all are alike, at 100.0%.");
  // Two seeds that lie 10% apart give an interval of 12.7 times 5%.
  EXPECT_THAT(finding({100, 100, 108, 118, 95, 105, 100, 100, 95, 105, 95, 105}, 2),
              AllOf(HasSubstr("no difference is shown"), HasSubstr("113.0% +/- 63.5%, which may be noise")));
}

TEST(Panels, OfGroupsWithTheSameNumbersAreOne) {
  const Scratch scratch;
  const Plan plan(study_of(R"(
    workload = [{ name = "a", group = "G" }, { name = "b", group = "G" },
                { name = "c", group = "H" }, { name = "d", group = "H" }]
    axis = [{ key = "drive.dies", values = [1, 2] }])"));
  const Figure figure{"", "drive.dies"};
  const std::vector<Panel> same = panels_of(figure, with_iops(plan, {1, 2, 1, 2, 1, 2, 1, 2}));
  ASSERT_EQ(same.size(), 1);
  EXPECT_EQ(same[0].title(), "G and H: IOPS");
  EXPECT_EQ(panels_of(figure, with_iops(plan, {1, 2, 1, 2, 1, 2, 1, 3})).size(), 2);
}

TEST(TraceFolders, GiveEachFileItsFormatAndKeys) {
  const Scratch scratch;
  std::filesystem::create_directories("d/sub");
  std::filesystem::create_directories("d/out");
  for (const char* name :
       {"d/b.csv", "d/sub/a.trace", "d/notes.txt", "d/README", "d/.hidden", "d/out/sweep.json"})
    Scratch::write(name, "");
  Scratch::write(
      "d/traces.toml",
      "['sub/a.trace']\nname = 'A'\nformat = 'mqsim'\ntrace.first = 9\n['notes.txt']\nskip = true");
  const std::vector<AxisValue> workloads = trace_workloads({"x/t", "y/t", "y/u"}, {"d"}, "msr");
  ASSERT_THAT(names_of(workloads), ElementsAre("x/t", "y/t", "u", "b.csv", "A"));
  Config a, b;
  workloads[4].apply(a);
  workloads[3].apply(b);
  EXPECT_EQ(a.workload.trace + ' ' + a.workload.format + ' ' + b.workload.format, "d/sub/a.trace mqsim msr");
  EXPECT_EQ(a.trace.first, 9);

  Scratch::write("d/traces.toml", "[b.csv]\nformat = 'msr'");
  EXPECT_THAT(refusal([] { trace_workloads({}, {"d"}, ""); }),
              AllOf(HasSubstr("no trace 'b'"), HasSubstr("quotes")));
}

}  // namespace
}  // namespace nandscope::tb
