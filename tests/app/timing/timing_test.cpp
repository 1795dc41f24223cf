#include <gtest/gtest.h>

#include <QScopeGuard>

#include "app/timing/text_table.h"
#include "app/timing/timing_csv.h"
#include "app/timing/wording.h"
#include "gpu/filters/registry.h"

namespace warpshop {
namespace {

Measurement example_measurement(const char* variant = "rolling", double milliseconds = 1234.5) {
    const Timing run{Processor::cuda, milliseconds, {{"box_rows", 0.25, 128, 30, 32, 0, 0.625}}};
    Step step = parse_step("box:radius=3,threads=128");
    step.variant = variant;
    Measurement measurement = summarize_runs(step, {20000, 10000}, "A Card", std::vector(10, run));
    measurement.cache = CacheState::cold;
    measurement.copy_milliseconds = 0.5;
    measurement.status = CheckStatus::ok;
    measurement.max_difference = 0.5;
    measurement.clocks = {1200, 2619, true};
    return measurement;
}

TEST(TimingCsv, HasTheseBytesAlsoInAGermanLocale) {
    QLocale::setDefault(QLocale(QLocale::German, QLocale::Germany));
    const auto restore = qScopeGuard([] { QLocale::setDefault(QLocale::system()); });
    const std::string start =
        R"("'=a,""b"".png",box,radius=3;iterations=1;border=clamp,rolling,A Card,rgba8,20000,10000,cold,10,)";
    EXPECT_EQ(
        timing_csv({{R"(=a,"b".png)", example_measurement()}}, LaunchRows::include).toStdString(),
        "image,filter,parameters,variant,device,format,width,height,cache,samples,median_ms,min_ms,p95_ms,"
        "noise_percent,gigabytes_per_second,times_copy,max_difference,megapixels_per_second,threads,blocks,status,"
        "kernel,registers,shared_bytes,occupancy_percent,alpha,sm_clock_mhz,memory_clock_mhz,throttled,local_"
        "bytes,code\r\n" +
            start +
            "1234.500000,1234.500000,1234.500000,0.00,1.296,2469.000,0.5,162.009,128,,ok,,,,,no,1200,2619,yes,,\r\n" +
            start + "0.250000,0.250000,0.250000,0.00,,,0.5,,128,30,ok,box_rows,32,0,62.5,no,1200,2619,yes,0,\r\n");
}

TEST(TimingCsv, KeepsNamesAsText) {
    for (const auto& [name, cell] :
         {std::pair("+1.png", "'+1.png,"), std::pair("-x.png", "'-x.png,"), std::pair("@x", "'@x,"),
          std::pair("\t=1", "'\t=1,"), std::pair("a\nb", "\"a\nb\","), std::pair("写真 %1.png", "写真 %1.png,")}) {
        const QByteArray csv = timing_csv({{name, example_measurement()}}, LaunchRows::omit);
        EXPECT_TRUE(csv.mid(csv.indexOf("\r\n") + 2).startsWith(cell)) << name;
        EXPECT_EQ(csv.count("\r\n"), 2);
    }
}

TEST(TimingWords, TimesKeepThreeDigitsAndVerdictsNeedAClearGap) {
    EXPECT_EQ(time_text(0.04123), "41.2 µs");
    EXPECT_EQ(time_text(412.3), "412 ms");
    EXPECT_EQ(time_text(1300, QLocale(QLocale::German)), "1,30 s");
    Race race;
    race.measurements = {example_measurement("naive", 5), example_measurement("tuned", 2)};
    EXPECT_EQ(verdict_text(race, CacheState::cold), "tuned wins, 2.50 times as fast as naive");
    EXPECT_EQ(verdict_text(race, CacheState::hot), "");
    race.measurements.push_back(example_measurement("rolling", 2.01));
    EXPECT_EQ(verdict_text(race, CacheState::cold), "no clear difference between tuned and rolling");
}

TEST(TimingWords, TablesAlign) {
    EXPECT_EQ(aligned_table({{"", "name", "ms"}, {"", "a", "12.5"}, {"", "longer"}}, QLatin1String("rlr")),
              "name      ms\na       12.5\nlonger\n");
}

}  // namespace
}  // namespace warpshop
